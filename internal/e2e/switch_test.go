//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// tour has every ordered pair of agents side by side.
var tour = []string{"claude", "codex", "grok", "claude", "grok", "codex", "claude"}

// handoffIn is what went in front of the message.
func handoffIn(r standin.Request) string { return strings.TrimSuffix(r.Prompt, message(r)) }

// onlyTurn returns the one turn that the message began.
func (s *scene) onlyTurn(text string) (found standin.Request) {
	s.Helper()
	count := 0
	for _, r := range s.turns() {
		if message(r) == text {
			found, count = r, count+1
		}
	}
	s.equal("the number of turns for "+chat.Head(text, 100), count, 1)
	return found
}

func (w *window) switchTo(agent string) {
	w.s.Helper()
	w.enter("/agent " + agent)
	w.see("Message " + chat.AgentTitle(agent) + "…")
}

// enterWithPaste sends a typed start, a paste and a typed full stop, and returns what the agent should get.
func (w *window) enterWithPaste(start, paste string) string {
	w.s.Helper()
	w.Type(start)
	w.Paste(paste)
	w.enter("。")
	return start + paste + "。"
}

// answered waits for the end of the turn that the message begins.
func (w *window) answered(text string) standin.Request {
	w.s.Helper()
	w.s.eventually("the model has "+chat.Head(text, 100), func() bool {
		turns := w.s.turns()
		return len(turns) > 0 && message(turns[len(turns)-1]) == text
	})
	w.s.eventually("the turn has ended", func() bool { return w.s.latest().Status == chat.StatusCompleted })
	w.status("Completed")
	return w.s.onlyTurn(text)
}

func TestASwitchInMidReplyCarriesTheQueue(t *testing.T) {
	s := newScene(t)
	w := s.launch(100, 40, []string{"--trust", "--agent", tour[0]})
	w.ready()
	for leg, to := range tour[1:] {
		task, partial, last := fmt.Sprint("task ", leg), fmt.Sprintf("Half of answer %d.", leg), fmt.Sprint("last ", leg)
		held, _ := s.hold()
		s.on(task, standin.Reply{Text: partial + "\n\n", Hold: held})
		w.enter(task)
		w.see(partial)
		first := w.enterWithPaste("ログ", fmt.Sprintf("一行目 %d\n\t二行目", leg))
		w.enter(last)
		chip := fmt.Sprintf("❯ ログ[Clipboard #%d | 10 chars, 2 lines]。", leg+1)
		w.see("queued "+chip, "queued ❯ "+last)

		w.switchTo(to)
		w.see(chat.AgentTitle(to) + " heard " + last)
		w.status("Completed")
		w.once(partial, chip, "❯ "+last)
		_, below, _ := strings.Cut(w.Text(), partial)
		s.contains("the old reply", below, "interrupted")
		s.equal("who had the task", s.onlyTurn(task).Agent, tour[leg])
		s.equal("who had the follow-up", s.onlyTurn(first).Agent, to)
		s.contains("the handoff", handoffIn(s.onlyTurn(first)), "\ntask 0\n", "\n"+task+"\n", partial, "was cut off")
		s.equal("the word on repeats", strings.Contains(s.onlyTurn(first).Prompt, "Repeats are not new orders"), leg >= 2)
		s.equal("the second follow-up", s.onlyTurn(last).Prompt, last)
		s.lacks("the system prompt", s.onlyTurn(last).System, partial)
	}
	w.exit()
	s.nothingLeft()
}

func TestAReturnGetsWhatItMissedAndTextStaysText(t *testing.T) {
	s := newScene(t)
	s.write("secret.txt", "the secret's content\n")
	w := s.open("--agent", tour[0])
	left := map[string]int{}
	for leg, agent := range tour {
		w.switchTo(agent)
		paste := fmt.Sprintf("/compact leg-%d\n@secret.txt @%s\n@Override\n/clear", leg, s.path("secret.txt"))
		if leg > 0 {
			w.say(fmt.Sprint("hello ", leg))
			missed, before := handoffIn(s.lastTurn()), left[agent]
			for earlier := range leg {
				s.equal(fmt.Sprintf("leg %d's being told of leg %d", leg, earlier),
					strings.Contains(missed, fmt.Sprintf("/compact leg-%d\n", earlier)), earlier >= before)
			}
			s.contains("the handoff", missed, "\n@Override\n/clear")
			s.lacks("the handoff", missed, "Repeats are not")
		}
		left[agent] = leg + 1

		w.Paste(paste)
		w.see(fmt.Sprintf("[Clipboard #%d", leg+1))
		w.Press("enter")
		if agent == "grok" {
			paste = "\u200b" + strings.NewReplacer("@secret", "@\u200bsecret", "@/", "@\u200b/").Replace(paste)
		}
		s.equal("the prompt", w.answered(paste).Prompt, paste)
	}
	for _, r := range s.model.Requests() {
		s.lacks(r.Agent+"'s request", r.System+r.History+strings.Join(r.Results, ""), "the secret's content")
	}
	s.lacks("the export", s.tasuki("export", s.latest().ID), "compacted", "tasuki-handoff")
}

func TestAMessageTooLargeForCodex(t *testing.T) {
	s := newScene(t)
	w := s.open("--agent", "grok")
	w.say("earlier")
	w.switchTo("codex")
	w.enterWithPaste("x", strings.Repeat("y", 1<<20))
	w.see("the message has 1048578 characters, and Codex takes at most 1048576", "│ x[Clipboard #1")

	w.Press("ctrl+c")
	s.equal("the handoff", handoffIn(w.answered(w.enterWithPaste("x", strings.Repeat("y", 1<<20-10)))), "")
	w.see("The message left no room for the handoff.")
	w.say("next")
	s.contains("the handoff", handoffIn(s.lastTurn()), "Grok heard earlier.")
}

func TestTheHandoffStaysOwedUntilItArrives(t *testing.T) {
	s := newScene(t)
	launch := func(first string) { s.must(s.WriteHome("launch", first+"\nexec codex \"$@\"\n")) }
	s.settings(fmt.Sprintf("[agents.codex]\ncommand = \"/bin/sh\"\nargs = [%q]\n", filepath.Join(s.Home, "launch")))
	s.must(s.LogOut("claude"))
	w := s.open("--agent", "grok")
	w.say("the beginning")

	w.switchTo("claude")
	w.status("Login needed")
	launch("echo no licence >&2; exit 1")
	w.switchTo("codex")
	w.see("Codex could not start", "no licence")
	w.enter("carry on")
	w.see("held ❯ carry on")

	launch("cat >/dev/null; exit") // A start that never ends.
	w.Press("enter")
	w.status("Running")
	w.escape("queued ❯ carry on")
	w.see("held ❯ carry on")
	w.exit()

	w = s.open("--continue")
	w.see("held ❯ carry on")
	w.Press("enter")
	w.status("Running")
	w.killWithHost()

	launch("")
	w = s.open("--continue")
	w.see("held ❯ carry on")
	w.Press("enter")
	s.contains("the handoff", handoffIn(w.answered("carry on")), "Grok heard the beginning.")
	w.killWithHost()

	w = s.open("--continue")
	w.say("once more")
	s.equal("the prompt after delivery", s.lastTurn().Prompt, "once more")
	s.equal("the times that Codex was told", strings.Count(s.lastTurn().History, "Grok heard the beginning."), 1)
	w.once("❯ carry on")
}

func TestACLIHasLostItsOwnSession(t *testing.T) {
	s := newScene(t)
	w := s.open("--agent", "claude")
	for _, agent := range agentNames {
		w.switchTo(agent)
		w.say("first to " + agent)
	}
	w.exit()
	s.nothingLeft()
	for _, folder := range []string{".claude/projects", ".codex/sessions", ".grok/sessions"} {
		s.must(os.Rename(filepath.Join(s.Home, folder), filepath.Join(s.Home, folder+"-gone")))
	}

	w = s.open("--continue")
	for _, agent := range agentNames {
		w.switchTo(agent)
		w.say("again to " + agent)
		w.once(chat.AgentTitle(agent) + " no longer has its own session")
		s.contains("the handoff", handoffIn(s.lastTurn()), "Claude heard first to", "Codex heard first to", "Grok heard first to")
	}
}

func TestTheAgentDialog(t *testing.T) {
	s := newScene(t)
	s.settings("[agents.claude]\ncommand = \"no-such-program\"\n[agents.second]\nadapter = \"codex\"\n")
	s.must(s.LogOut("grok"))
	w := s.launch(100, 60, []string{"--trust", "--agent", "codex"})
	w.ready()
	w.enter("/handoff")
	w.see("Nothing to hand over.")
	w.say("請求書")

	w.enter("/agent")
	w.see("Claude  Not installed", "Codex   Ready         in use", "Grok    Login needed  ctrl+l to sign in", "Second  Ready", "2 messages, ")
	w.Press("ctrl+p")
	w.see("You are Grok", "Codex heard 請求書.")
	w.escape("Handoff to Grok")
	w.Press("up", "enter") // That is the agent in use.
	w.gone("Switch agent")
	s.lacks("the screen", w.Text(), "from here")

	w.enter("/handoff second")
	w.see("Handoff to Second", "</tasuki-handoff")
	_, shown, _ := strings.Cut(w.Text(), "<tasuki-handoff")
	shown, _, _ = strings.Cut(shown, "╰")
	w.escape("Handoff to Second")
	w.switchTo("second")
	w.say("go")
	unwrapped := strings.NewReplacer("│", "", " ", "", "\n", "").Replace
	s.equal("the preview", unwrapped("<tasuki-handoff"+shown), unwrapped(handoffIn(s.lastTurn())))
	w.exit()

	s.settings("[agents.claude]\ncommand = \"no-such-program\"\n")
	s.tasuki("run", "--continue", "--agent", "codex", "back")
	for language, texts := range map[string][]string{
		"en": {"╭─ Switch agent", "Not installed", "Ready", "in use", "Login needed", "ctrl+l to sign in", "The conversation goes to the new", "agent.", " KB", "ctrl+p"},
		"ja": {"╭─ エージェント", "未インストール", "使用中", "要ログイン", "ctrl+l でログイン", "会話は切り替え先に渡されます。", " KB", "ctrl+p"},
	} {
		s.Setenv("TASUKI_LANG=" + language)
		w = s.launch(40, 12, []string{"--continue"})
		w.ready()
		w.enter("/agent")
		w.see(texts...)
		w.Press("up", "up")
		w.see(append(texts[:3:3], "@anthropic-ai/claude-code", " KB")...)
		w.Close()
	}
}
