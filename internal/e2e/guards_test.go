//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"tasuki/internal/e2e/standin"
)

// heard is all that has reached an agent's model.
func (s *scene) heard(agent string) string {
	var all strings.Builder
	for _, r := range s.model.Requests() {
		if r.Agent == agent {
			all.WriteString(r.Body)
		}
	}
	return all.String()
}

func TestADenialHoldsAcrossASwitchAndInASecondOpinion(t *testing.T) {
	s := newScene(t)
	s.write("private/notes.txt", "the-private-words\n")
	s.must(s.WriteHome(".claude/settings.json", fmt.Sprintf(`{"permissions":{"deny":["Read(/%s/private/**)"]}}`, s.Dir)))
	s.repository()
	s.write("private/notes.txt", "the-private-words, changed\n")
	s.on("", standin.Reply{Call: standin.Read{Path: s.path("private/notes.txt")}}, standin.Reply{Call: standin.Run{Command: "cat private/notes.txt"}})
	w := s.open("--mode", "full", "--agent", "codex")
	for _, agent := range []string{"codex", "grok"} {
		w.switchTo(agent)
		w.enter("look " + agent)
		w.answered("look " + agent)
		s.contains("what "+agent+" was told", s.heard(agent), "denies this")
	}
	w.enter("/ask codex")
	w.see("pass it on")
	s.contains("the review", s.lastTurn().Prompt, "private/notes.txt")
	s.lacks("what the models have had", s.heard("codex")+s.heard("grok"), "the-private-words")
	w.enter("/permissions")
	w.see("private/**", "settings.json")
}

func TestSecretsStayWithTheVendorThatSawThem(t *testing.T) {
	s := newScene(t)
	typed, value := "sk-ant-api03-"+strings.Repeat("Qw3rTy9z", 6), "Zx8Kq2Lm9Vb4Nt7Rp1Hs"
	s.write(".gitignore", ".env\n")
	s.write(".gitattributes", "vault.txt filter=crypt\n")
	s.write("vault.txt", "old\n")
	s.repository()
	s.write(".env", "PORT=3000\nSIGNING="+value+"\n")
	s.write(".env.production", "PIN=short-pin\n")
	s.write("vault.txt", "plain-under-a-filter\n")
	s.write("main.go", "const commit = \"9fceb02d0ae598e95dc970b74767f19372d61af8\"\n")
	s.on("use", standin.Reply{Call: standin.Run{Command: "sh -c 'cat .env; exit 1'"}}, standin.Reply{Call: standin.Read{Path: s.path("vault.txt")}})
	s.tasuki("run", "--trust", "--mode", "full", "--agent", "claude", "use "+typed)
	s.contains("what run says", s.pipe("", "run", "--continue", "--agent", "codex", "go on").stderr, "secrets masked: ")
	s.contains("the handoff", s.lastTurn().Prompt, "use [masked]", "PORT=3000\nSIGNING=[masked]")

	w := s.open("--continue")
	w.enter("/ask grok")
	w.see("Grok heard")
	s.contains("the review", s.lastTurn().Prompt, ".env.production", "vault.txt", "9fceb02d0ae598e95dc970b74767f19372d61af8")
	s.lacks("what the others have had", s.heard("codex")+s.heard("grok")+s.record(), typed, value, "short-pin", "plain-under-a-filter")
	s.contains("the export", s.tasuki("export", s.latest().ID, "--format", "json"), typed, value)
}

func TestAMessageThatAHookBlocksGoesNowhere(t *testing.T) {
	s := newScene(t)
	s.must(s.WriteHome(".claude/settings.json",
		`{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"! grep -q forbidden || { echo not-that-word >&2; exit 2; }"}]}]}}`))
	w := s.open("--agent", "claude")
	w.say("first")
	w.enter("a forbidden word")
	w.see("not-that-word", "│ a forbidden word")
	w.Press("ctrl+c")
	w.say("second")
	w.switchTo("codex")
	w.say("third")
	s.lacks("what the models have had", s.heard("claude")+s.heard("codex")+s.record(), "a forbidden word")
}

func TestEditsBuildsInCodexsSandboxAndNamesWhatRunsLater(t *testing.T) {
	s := newScene(t)
	s.write(".gitignore", ".envrc\n")
	s.write(".npmrc", "mine\n")
	s.repository()
	s.on("build", standin.Reply{Call: standin.Run{Command: "sh -c 'echo built >out; echo x >.envrc; echo y >lefthook.yml; echo z >.npmrc'"}})
	r := s.pipe("", "run", "--trust", "--mode", "edits", "--agent", "codex", "build")
	s.equal("the files", s.file("out")+s.file(".npmrc"), "built\nmine\n")
	s.contains("what run says", r.stderr, "can run later: lefthook.yml, .envrc")
	s.equal("git's status", s.git("status", "--porcelain", "--ignored"), "?? lefthook.yml\n?? out\n!! .envrc\n")
}
