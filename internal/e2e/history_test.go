//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"tasuki/internal/chat"
)

func TestCompactAndForkThroughAReopen(t *testing.T) {
	s := newScene(t)
	w := s.launch(100, 60, []string{"--trust", "--agent", "claude"})
	w.ready()
	w.enter("/fork")
	w.see("There are no messages yet.")
	var history []string
	for _, agent := range agentNames {
		title := chat.AgentTitle(agent)
		w.switchTo(agent)
		w.answered(w.enterWithPaste("to "+agent, "\na"))
		w.enter("/compact")
		w.see(title + " compacted its context.")
		w.status("Completed")
		history = append(history, "❯ to "+agent+"[Clipboard #", title+" heard to "+agent, title+" compacted")
	}
	w.say("compacted")
	source := s.latest().ID

	w.enter("/fork choose")
	w.choose("to codex")
	w.see("Forked from session "+source, "Message Codex…")
	s.lacks("the fork", w.Text(), "Grok")
	w.exit()

	w = s.launch(100, 60, []string{"--continue"})
	w.once(history[:6]...)
	for _, agent := range agentNames {
		w.switchTo(agent)
		w.say("forked " + agent)
		s.contains("the handoff", handoffIn(s.lastTurn()), "to claude\na。", "Codex heard to codex")
		s.lacks("what "+agent+" has", s.lastTurn().History, "to grok")
	}
	w.exit()

	w = s.launch(100, 60, []string{"--resume", source})
	w.once(history...)
	s.lacks("the source", w.Text(), "forked")
	w.enter("/fork")
	w.see("Forked from session", "Grok heard compacted.")
	w.once(history...)
}

func TestFindingRenamingAndDeletingSessions(t *testing.T) {
	s := newScene(t)
	project := s.Dir
	s.Dir = s.path("elsewhere")
	s.must(os.Mkdir(s.Dir, 0o700))
	s.tasuki("run", "--trust", "--agent", "codex", "別のフォルダの請求")
	s.Dir = project
	w := s.open("--agent", "codex")
	w.say("請求書のテスト")
	w.enter("/new")
	w.gone("❯ 請求書のテスト")
	pasted := w.enterWithPaste("a log", "\nＥＲＲＯＲ ｶﾞｲﾄﾞ")
	w.answered(pasted)
	w.exit()

	w = s.open()
	w.Press("up")
	w.see("│ a log[Clipboard #1 | 12 chars, 2 lines]。")
	w.Press("up")
	w.see("│ 請求書のテスト")
	w.Press("down", "down")

	w.enter("/sessions")
	w.see("請求書のテスト", "a log")
	search := func(query, found, left string) {
		s.Helper()
		w.Press("ctrl+u")
		w.Type(query)
		w.see(found)
		w.gone(left)
		s.equal("the sessions that the command finds", len(s.sessions(query)) > 0, true)
	}
	search("error", "a log", "請求書")
	search("請求", "請求書のテスト", "a log")
	search("ガイド", "a log", "請求書")
	search("ﾃｽﾄ", "請求書のテスト", "a log")
	search("請求", "請求書のテスト", "別のフォルダ")
	w.Press("tab")
	w.see("Sessions in all folders", "別のフォルダの請求", "elsewhere")
	w.Press("tab", "ctrl+u")
	w.see("Sessions in this folder", "a log")

	w.Type("error")
	w.gone("請求書")
	w.Press("ctrl+r")
	w.see("Rename the session")
	w.Press("ctrl+u")
	w.enter("障害の記録")
	w.see("Completed    障害の記録")
	w.Press("ctrl+d")
	w.see("Delete this session for good?")
	w.choose("Cancel")
	w.see("Completed    障害の記録")
	w.Press("ctrl+d")
	w.choose("Delete")
	w.see("Nothing found.")
	s.equal("the number of sessions found", len(s.sessions("ガイド")), 0)

	w.Press("ctrl+u")
	w.choose("Completed    請求書のテスト")
	w.see("Codex heard 請求書のテスト.")
	w.enter("/rename 新しい名前")
	w.enter("/sessions")
	w.see("Completed    新しい名前")
	w.Press("ctrl+d") // That is the one in view.
	w.choose("Delete")
	w.see("Nothing found.")
	w.escape("Sessions in this folder")
	w.Press("up") // The deleted sessions' inputs have gone with them.
	w.enter("fresh")
	w.answered("fresh")
}

func TestABareResumeOpensTheList(t *testing.T) {
	s := newScene(t)
	s.tasuki("run", "--trust", "--agent", "codex", "the earlier one")
	s.equal("a script's exit code", s.pipe("", "run", "--resume").exit, 2)
	w := s.launch(100, 30, []string{"--resume", "--mode", "ask"})
	w.until(func(string) bool { return strings.Contains(w.selected().text, "the earlier one") })
	w.Press("enter")
	w.see("❯ the earlier one", "Message Codex")
}
