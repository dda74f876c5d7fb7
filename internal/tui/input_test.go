package tui

import (
	"errors"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/status"
)

func TestTheFileMenuChoosesOnlyWhatWasTyped(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		const slow = 100 * time.Millisecond
		on(r.session, func(api.ListFiles) (api.Reply, error) {
			time.Sleep(slow)
			return api.Reply{Files: []string{"a.txt", "src/main.go", "src/overview/rider.go"}}, nil
		})
		typeAndWait := func(keys ...any) {
			r.press(keys...)
			r.wait(2 * slow)
		}
		r.press("@main", tea.KeyTab, "and")
		r.wantDraft("@main")
		typeAndWait()
		r.wantDraft("src/main.go and")

		typeAndWait(" @sr", tea.KeyTab)
		r.wantDraft("src/main.go and @src/")
		typeAndWait(tea.KeyEnter)
		r.wantDraft("src/main.go and src/ ")

		typeAndWait("@Override")
		r.lacks("❯")
		typeAndWait(" @rider")
		r.shows("❯ src/overview/rider.go")
		r.press(tea.KeyLeft)
		r.lacks("❯")
	})
}

func TestTheCommandMenuRunsNoGuess(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		r.update(func(s *api.Snapshot) { s.Commands = []agents.Command{{Name: "autocompact"}} })
		r.press("/tmp")
		r.lacks("❯")
		r.press(ctrl('u'), "/hlp", tea.KeyEnter)
		r.wantDraft("/help")
		r.press(tea.KeyEnter)
		r.shows("╭─ Help")
	})
}

func TestTheSlashKeyOfAnIMEOpensTheMenuAndABulletStaysAMessage(t *testing.T) {
	inRig(t, 60, 20, func(r *rig) {
		for _, typed := range []string{"・", "･", "／", "・ａｇ"} {
			r.press(typed)
			r.shows("❯ /agent")
			r.press(ctrl('u'))
		}
		r.press("・ｈｅｌｐ", tea.KeyEnter)
		r.shows("╭─ Help")
		r.press(tea.KeyEscape, "・請求書", tea.KeyEnter, "・diff を見て", tea.KeyEnter)
		if sent := got[api.Send](r.session); len(sent) != 2 || chat.Flatten(sent[1].Segments) != "・diff を見て" {
			t.Errorf("what was sent: %+v", sent)
		}
	})
}

func TestInsideZellijHintsNameCommandsThatWork(t *testing.T) {
	inRig(t, 120, 20, func(r *rig) {
		inZellij := keymap.New(nil, func(name string) string { return map[string]string{"ZELLIJ": "0"}[name] })
		r.current.footer = status.NewFooter(inZellij, nil)
		r.update(func(s *api.Snapshot) {
			s.Status, s.Work = chat.StatusRunning, api.Working
			s.Queue = []api.Queued{{Message: chat.Message{ID: "1", Segments: []chat.Segment{chat.Text("later")}}}}
		}, said("go"))
		r.press("now ", input.PasteMsg{Text: "a\nb"})
		r.shows("/steer … send now", "/expand … open chip", "/queue edit queue")
		r.lacks("ctrl+")

		r.press(tea.KeyHome, "/expand ", tea.KeyEnter, "x", tea.KeyTab)
		r.wantDraft("now xa\nb")
		r.press(tea.KeyPressMsg{Code: tea.KeyHome, Mod: tea.ModCtrl}, "/steer ", tea.KeyEnter)
		if sent := got[api.Send](r.session); len(sent) != 1 || !sent[0].Steer || chat.Flatten(sent[0].Segments) != "now xa\nb" {
			t.Errorf("what was sent: %+v", sent)
		}
		r.press("/queue", tea.KeyEnter)
		r.shows("Waiting messages", "❯ later")
		r.press(tea.KeyEscape, "/browse", tea.KeyEnter)
		r.shows("▌❯ go", "esc back")
	})
}

func TestARefusedCommandReturnsToTheDraft(t *testing.T) {
	inRig(t, 60, 20, func(r *rig) {
		on(r.session, func(api.Export) (api.Reply, error) { return api.Reply{}, errors.New("the disk is full") })
		r.press("/export a.md", tea.KeyEnter)
		r.shows("the disk is full")
		r.wantDraft("/export a.md")
		r.press(ctrl('u'), "/mode fast", tea.KeyEnter)
		r.shows(`no mode "fast"`)
		r.wantDraft("/mode fast")
	})
}

func TestUpAndDownStepThroughWhatIsFound(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		r.update(nil, said("needle one"), said(strings.Repeat("hay\n\n", 40)), said("needle two"))
		r.shows("needle two")
		r.press("/find needle", tea.KeyEnter, tea.KeyUp)
		r.shows("needle one")
		r.press(tea.KeyDown)
		r.shows("needle two")
	})
}

func TestEarlierInputIsFoundInAnyCaseAndWidth(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		r.press("ｶﾞｲﾄﾞ ＥＲＲＯＲ", ctrl('c'), "other", ctrl('c'), ctrl('r'), "ガイド error")
		r.lacks("other")
		r.press(tea.KeyEnter)
		r.wantDraft("ｶﾞｲﾄﾞ ＥＲＲＯＲ")
	})
}

func TestABackslashBeforeEnterAddsALine(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		r.press(`one\`, tea.KeyEnter, "two")
		r.wantDraft("one\ntwo")
		r.press(ctrl('c'), `!ls \`, tea.KeyEnter, "-l")
		r.wantDraft("!ls \\\n-l")
		r.press(ctrl('c'), input.PasteMsg{Text: `C:\src\`}, tea.KeyEnter)
		r.wantDraft("")
		r.press(`a\`, tea.KeyEnd, tea.KeyEnter)
		r.wantDraft("")
	})
}

func TestDialogsSayWhatIsNotThere(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		r.update(func(s *api.Snapshot) { s.Models = []agents.Model{{ID: "large"}} })
		r.press("/model lrage", tea.KeyEnter)
		r.shows(`does not list "lrage"`)
		r.press("/tasks", tea.KeyEnter)
		r.shows("─╯\n esc close")
	})
}
