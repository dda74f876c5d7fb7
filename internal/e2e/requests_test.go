//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// lastResult is what the model last heard from a tool.
func (s *scene) lastResult() string {
	requests := s.model.Requests()
	return strings.Join(requests[len(requests)-1].Results, "\n")
}

// finished waits for the end of a turn that was scripted with on.
func (w *window) finished(message string) {
	w.s.Helper()
	w.until(func(screen string) bool {
		_, after, sent := strings.Cut(screen, "❯ "+message)
		return sent && strings.Contains(after, "Done.")
	})
	w.status("Completed")
}

func TestApprovalsAndOneSetOfGrants(t *testing.T) {
	s := newScene(t)
	s.write("a.txt", "one\ntwo\n")
	s.repository()
	s.on("edit", standin.Reply{Call: standin.Edit{Path: s.path("a.txt"), Old: "two", New: "TWO"}})
	s.script("run ", func(r standin.Request) standin.Reply {
		if len(r.Results) > 0 {
			return standin.Reply{Text: "Done."}
		}
		return standin.Reply{Call: standin.Run{Command: strings.TrimPrefix(message(r), "run "), Ask: true}}
	})
	w := s.open()

	w.enter("edit")
	w.see("Claude wants to change files", "2 − two", "2 + TWO", "❯ Allow once")
	w.status("Permission")
	w.escape("Allow once")
	w.finished("edit")
	s.equal("the file after a denial", s.file("a.txt"), "one\ntwo\n")

	w.enter("run git tag v1")
	w.see("git tag v1", "in "+s.Dir)
	w.choose("Deny with a message")
	w.see("what to do instead")
	w.enter("use v2")
	w.finished("run git tag v1")
	s.contains("the denial", s.lastResult(), "use v2")

	w.enter("run git tag v2")
	w.choose("Always allow in this project: git tag …")
	w.finished("run git tag v2")
	for _, agent := range []string{"codex", "grok"} {
		w.enter("/agent " + agent)
		w.enter("run git tag " + agent)
		w.finished("run git tag " + agent)
	}
	s.equal("the tags", s.git("tag"), "codex\ngrok\nv2\n")

	w.enter("run git tag v3 && rm a.txt")
	w.see("❯ Allow once")
	w.escape("Allow once")
	w.status("Completed")
	w.enter("/permissions")
	w.choose("git tag …")
	w.gone("git tag …")
	w.escape("╭─ Permissions")
	w.enter("run git tag v4")
	w.choose("Allow once")
	w.finished("run git tag v4")
	s.equal("the tags at the end", s.git("tag"), "codex\ngrok\nv2\nv4\n")
}

func TestARequestNeverTakesTheKeyboardFromText(t *testing.T) {
	s := newScene(t)
	held, release := s.hold()
	s.on("go", standin.Reply{Text: "Soon.", Hold: held, Call: standin.Run{Command: "touch made", Ask: true}})
	w := s.open()
	w.enter("go")
	w.see("Soon.")
	w.Type("yes and")
	release()
	w.see("touch made", "  Allow once", "tab answer")
	time.Sleep(1200 * time.Millisecond) // A pause for thought, longer than the one that a request waits for.
	w.enter(" no")
	w.see("queued ❯ yes and no", "❯ Allow once")

	w.enter("はい")
	w.see("queued ❯ はい")
	w.status("Permission")
	s.equal("the file before any answer", s.file("made"), "(missing)")

	w.Type("a draft")
	w.Press("tab")
	w.see("❯ Allow once")
	w.Press("enter")
	w.see("Claude heard yes and no.", "Claude heard はい.", "│ a draft")
	s.equal("the file after the answer", s.file("made"), "")
}

func TestQuestionsPlansAndModes(t *testing.T) {
	s := newScene(t)
	options := []chat.Option{{Label: "Red", Detail: "warm"}, {Label: "Green", Detail: "calm"}, {Label: "Blue", Detail: "cold"}}
	s.on("ask me", standin.Reply{Call: standin.Question{Questions: []chat.Question{
		{Text: "Which one?", Options: options}, {Text: "Which ones?", Options: options, Multiple: true}, {Text: "Why?", Options: options},
	}}})
	s.on("plan it", standin.Reply{Call: standin.Plan{Text: "1. Write **b.txt**"}})
	s.on("The user has approved", standin.Reply{Call: standin.Write{Path: s.path("b.txt"), Content: "planned\n"}})
	w := s.open("--mode", "full")
	w.see("· full ─╯")

	w.enter("ask me")
	w.status("Question")
	w.choose("Green")
	w.see("Which ones?")
	w.Press("space", "down", "down", "enter")
	w.see("[x] Red", "[x] Blue")
	w.choose("Send these")
	w.see("Why?")
	w.choose("Type an answer")
	w.gone("Type an answer")
	w.enter("no reason")
	w.finished("ask me")
	s.contains("the answers", s.lastResult(), "Green", "Red, Blue", "no reason")

	for _, mode := range []string{"ask", "edits", "plan", "ask", "edits", "plan"} {
		w.Press("shift+tab")
		w.see("· " + mode + " ─╯")
	}
	w.enter("plan it")
	w.see("Claude's plan", "1. Write b.txt")
	w.choose("Approve for another agent")
	w.see("Who carries it out?")
	w.choose("Codex")
	w.see("Codex wants to change files", "· ask ─╯")
	w.choose("Allow once")
	w.status("Completed")
	s.equal("the planned file", s.file("b.txt"), "planned\n")

	w.enter("/model")
	w.choose("GPT-5.5")
	w.choose("low")
	w.see("gpt-5.5 low")
	w.enter("/mode edits")
	w.enter("/agent claude")
	w.see("Claude · ", "· edits ─╯")
	w.exit()
	w = s.open("--continue", "--agent", "codex")
	w.say("again")
	s.equal("the effort after a switch and a reopen", s.lastTurn().Effort, "low")
}

func TestTheQueueAndSteering(t *testing.T) {
	s := newScene(t)
	held, _ := s.hold()
	s.on("slow", standin.Reply{Text: "Working.", Hold: held})
	s.on("tool", standin.Reply{Call: standin.Run{Command: "touch started; while [ ! -e go ]; do sleep 0.05; done"}})
	w := s.open("--mode", "full")
	w.enter("slow")
	w.see("Working.")
	w.enter("first")
	w.Paste("a\nb")
	w.enter(" second")
	w.enter("third")
	w.see("queued ❯ first", "queued ❯ [Clipboard #1 | 3 chars, 2 lines] second", "queued ❯ third")
	w.Press("esc")
	w.status("Interrupted")
	w.see("held ❯ first", "held ❯ [Clipboard #1", "held ❯ third")

	w.Press("ctrl+q", "ctrl+d")
	w.gone("❯ first")
	w.Press("enter")
	w.see("│ [Clipboard #1 | 3 chars, 2 lines] second")
	w.Type(", edited")
	s.equal("the edited message", w.send(), "a\nb second, edited")
	w.see("held ❯ third")
	s.equal("the held message", w.send(), "third")
	s.equal("the turns", len(s.turns()), 3)

	w.enter("tool")
	s.eventually("the tool runs", func() bool { return s.file("started") == "" })
	w.Type("turn left")
	w.Press("ctrl+s")
	w.see(" ❯ turn left", "│ Message ")
	s.write("go", "")
	w.status("Completed")
	requests := s.model.Requests()
	s.contains("the last request", fmt.Sprint(requests[len(requests)-1]), "turn left")
	w.once("❯ turn left")
}

func TestSeeingTheWork(t *testing.T) {
	s := newScene(t)
	held, release := s.hold()
	s.on("work",
		standin.Reply{Reasoning: "First this.\n\nThen the hidden part.", Call: standin.Todos{Items: []chat.Todo{
			{Text: "Look", State: chat.TodoDone}, {Text: "Test", State: chat.TodoActive}, {Text: "Ship", State: chat.TodoPending},
		}}},
		standin.Reply{Text: "Testing.", Hold: held, Call: standin.Run{Command: "echo $((6*7)) failures; exit 3"}},
		standin.Reply{Call: standin.Run{Command: "sleep 600", Background: true}})
	s.must(s.WriteHome(".claude/commands/greet.md", "Say hello to $ARGUMENTS"))
	w := s.open("--mode", "full")
	w.enter("work")
	w.status("Step 2/3")
	w.see("To do 1/3", "▸ Test", "○ Ship")
	release()
	w.see("✗ Run", "exit 3", "1 task (/tasks)", "% context")
	w.status("Completed")
	w.see("42 failures")
	card, _ := w.Find("✗ Run")
	w.Click(card.X, card.Y)
	w.gone("42 failures")

	w.Type("/greet")
	w.see("❯ /greet")
	w.Press("tab")
	w.enter("the team")
	w.see("❯ /greet the team")
	s.eventually("the command has run", func() bool { return strings.Contains(s.lastTurn().History, "Say hello to the team") })
	w.status("Completed")

	w.enter("/agent codex")
	w.see("Switching ends these background tasks", "sleep 600")
	w.choose("Cancel")
	w.enter("/tasks")
	w.choose("sleep 600")
	w.see("None is running.", "interrupted")
	s.lacks("the stopped task's row", w.Text(), "exit 600")
}

func TestTheTranscriptCanBeReadBeforeAnAnswer(t *testing.T) {
	s := newScene(t)
	s.write("notes", "first\nthe evidence\n")
	s.on("go", standin.Reply{Call: standin.Run{Command: "cat notes"}}, standin.Reply{Call: standin.Run{Command: "touch made", Ask: true}})
	w := s.open()
	w.enter("go")
	w.see("❯ Allow once")
	w.Press("ctrl+t", "up", "enter")
	w.see("the evidence", "  Allow once")
	w.escape("enter open")
	w.see("❯ Allow once")
	s.equal("the file before any answer", s.file("made"), "(missing)")
	w.Press("enter")
	w.finished("go")
	s.equal("the file after the answer", s.file("made"), "")
}

// Codex deletes its login as soon as its sign-in starts.
func TestLoginAsksBeforeItReplacesALogin(t *testing.T) {
	s := newScene(t)
	w := s.open("--agent", "codex")
	w.enter("/login")
	w.escape("Codex seems to be signed in")
	w.say("still here")
}

func TestLoginNeededAndOneKeyToGoOn(t *testing.T) {
	s := newScene(t)
	s.write("grok-login", `#!/bin/sh
if [ "$1" = login ]; then
  echo "Open https://login.invalid/device and enter ABCD-1234" >&2
  while [ ! -e "$HOME/approved" ]; do sleep 0.05; done
  exit
fi
[ -e "$HOME/approved" ] || unset XAI_API_KEY
exec grok "$@"
`)
	s.settings("[agents.grok]\ncommand = \"sh\"\nargs = [\"" + s.path("grok-login") + "\"]\n")
	w := s.open()
	w.say("before")
	w.enter("/agent grok")
	w.status("Login needed")
	w.enter("after")
	w.see("held ❯ after", "/login")

	w.enter("/login")
	w.see("https://login.invalid/device", "ABCD-1234", "esc cancel")
	w.escape("ABCD-1234")
	s.eventually("the sign-in has ended", func() bool { return len(s.processes("login")) == 0 })
	w.enter("/login")
	w.see("ABCD-1234")
	s.must(s.WriteHome("approved", ""))
	w.see("Signed in to Grok.")
	s.equal("the held message", w.send(), "after")
	s.contains("its handoff", s.lastTurn().Prompt, "Claude heard before.")
}
