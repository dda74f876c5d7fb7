//go:build linux

package e2e

import (
	"testing"

	"tasuki/internal/e2e/standin"
)

func TestTwoWindowsOnOneSession(t *testing.T) {
	s := newScene(t)
	const following = "open in another window"
	held, release := s.hold()
	s.on("slow", standin.Reply{Text: "Streaming.\n\n", Hold: held})
	office := s.open("--agent", "codex")
	office.say("one")

	home := s.open("--continue")
	home.see(following, "Codex heard one.")
	refused := s.pipe("", "run", "--continue", "third wheel")
	s.contains("the error of run", refused.stderr, "in use in another window")
	office.enter("slow")
	home.see("Streaming.")
	home.status("Running")
	s.lacks("the follower's hints", home.Text(), "interrupt")
	home.enter("/sessions")
	home.see("Running      one")
	home.Press("ctrl+d")
	home.see("in use in another window")
	home.escape("Sessions in this folder")
	release()
	home.status("Completed")

	office.Type("half a thought")
	office.see("│ half a thought")
	home.Press("ctrl+x")
	home.see("│ half a thought")
	home.gone(following)
	office.see(following, "Message Codex…")
	home.enter(", finished")
	office.see("Codex heard half a thought, finished.")
	home.status("Completed")

	office.enter("typed while following")
	office.see("in use in another window", "│ typed while following")
	home.kill()
	office.gone(following)
	office.Press("enter")
	s.contains("what Codex has", office.answered("typed while following").History, "Streaming.", "half a thought, finished")

	other := s.open()
	other.say("a session of its own")
	other.exit()
	office.exit()
	list := s.sessions()
	s.equal("the number of sessions", len(list), 2)
	s.open("--resume", list[1].ID).once("❯ one", "❯ slow", "❯ half a thought, finished", "❯ typed while following", "Message Codex…")
}
