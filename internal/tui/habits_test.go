package tui

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/screens"
)

func (r *rig) wantSent(want ...string) {
	r.t.Helper()
	var sent []string
	for _, send := range got[api.Send](r.session) {
		sent = append(sent, chat.Flatten(send.Segments))
	}
	if !slices.Equal(sent, want) {
		r.t.Fatalf("sent %q, want %q", sent, want)
	}
}

func TestEscTwiceOpensUndoOnlyWhenNeitherPressDidAnything(t *testing.T) {
	idle := func(s *api.Snapshot) { s.Status, s.Work = chat.StatusInterrupted, api.NoWork }
	for name, c := range map[string]struct {
		steps func(*rig)
		opens bool
	}{
		"idle":          {func(r *rig) { r.press(escape, escape) }, true},
		"in one read":   {func(r *rig) { r.press(tea.KeyPressMsg{Code: escape, Mod: tea.ModAlt}) }, true},
		"a key between": {func(r *rig) { r.press(escape, tea.KeyLeft, escape) }, false},
		"a draft":       {func(r *rig) { r.press("a", escape, escape) }, false},
		"a dialog":      {func(r *rig) { r.press("?", escape, escape) }, false},
		"browsing":      {func(r *rig) { r.press(ctrl('t'), escape, escape) }, false},
		"insert mode":   {func(r *rig) { r.press("/vim", enter, escape, escape) }, false},
		"just sent":     {func(r *rig) { r.press("a", enter, escape, escape) }, false},
		"a turn": {func(r *rig) {
			midTurn(r)
			r.press(escape)
			r.update(idle)
			r.press(escape)
		}, false},
	} {
		inRig(t, 80, 24, func(r *rig) {
			on(r.session, func(api.PlanUndo) (api.Reply, error) { return api.Reply{Undo: &api.UndoPlan{}}, nil })
			r.update(nil, said("first"))
			c.steps(r)
			if strings.Contains(r.text(), "Undo from this message") != c.opens {
				t.Errorf("%s:\n%s", name, r.text())
			}
		})
	}
}

func TestUndoReadsOnlyThePageOfAMessageThatIsNotInMemory(t *testing.T) {
	inRig(t, 80, 24, func(r *rig) {
		message := said("long ago")
		message.Seq = 900
		on(r.session, func(api.ReadLater) (api.Reply, error) {
			return api.Reply{Page: chat.Page{Records: []chat.Record{message}}}, nil
		})
		on(r.session, func(api.PlanUndo) (api.Reply, error) { return api.Reply{Undo: &api.UndoPlan{}}, nil })
		r.update(func(s *api.Snapshot) { s.State.Message = 900 })
		r.press("/rewind", enter)
		r.shows("❯ long ago")
		if pages := got[api.ReadLater](r.session); len(pages) != 1 || pages[0].From.Seq != 900 || len(got[api.ReadOlder](r.session)) > 0 {
			t.Errorf("read %+v", pages)
		}
	})
}

func TestWhatOnlyLooksLikeACommandTakesASecondEnter(t *testing.T) {
	inRig(t, 100, 24, func(r *rig) {
		r.press("/usr/bin/env fails", enter, "/demo is broken", enter, "/frobnicate", enter)
		r.shows("There is no command /frobnicate")
		r.press(tea.KeyLeft, enter)
		r.wantSent("/usr/bin/env fails", "/demo is broken")
		r.press(enter, "/theme dark", enter)
		r.shows("/native opens")
		r.press(ctrl('u'), "/hooks", enter)
		r.shows("/native opens")
		r.wantSent("/usr/bin/env fails", "/demo is broken", "/frobnicate")

		r.update(func(s *api.Snapshot) { s.Commands = []agents.Command{{Name: "hooks"}} })
		r.press(ctrl('u'), "/claude:hooks", enter, "/side why?", enter, "/review", enter)
		if asked := got[api.GetOpinions](r.session); len(asked) != 2 || asked[0].Agents[0] != "claude" || len(asked[1].Question) > 0 || len(got[api.RunCommand](r.session)) != 1 {
			t.Errorf("asked %+v", asked)
		}
	})
}

func TestNoWordNamesTwoCommands(t *testing.T) {
	inRig(t, 80, 24, func(r *rig) {
		seen := map[string]bool{}
		for _, command := range screens.Commands() {
			for _, word := range append(command.Aliases(), command.Name) {
				if pointed := screens.WhyNotAMessage(r.current.screens, []chat.Segment{chat.Text("/" + word + " x")}); seen[word] || pointed != "" {
					t.Errorf("/%s has two meanings", word)
				}
				seen[word] = true
			}
		}
	})
}

func TestVimKeysInTheDraft(t *testing.T) {
	inRig(t, 80, 24, func(r *rig) {
		r.press("/vim", enter)
		midTurn(r)
		r.press("one two")
		r.shows("INSERT", "ctrl+c interrupt")
		r.press(tea.KeyPressMsg{Code: 'b', Mod: tea.ModAlt}, "2d")
		r.shows("NORMAL 2d")
		r.press(escape, "cw", "three", escape, "u", ctrl('r'))
		r.wantDraft("one three")
		if n := len(got[api.Interrupt](r.session)); n != 0 {
			t.Fatalf("%d interrupts", n)
		}
		r.press(escape, enter)
		r.shows("INSERT")
		r.press(escape, "/vim", enter, "dd")
		r.wantDraft("dd")
		if n := len(got[api.Interrupt](r.session)); n != 1 {
			t.Errorf("%d interrupts", n)
		}
	})
}

func TestAQuestionMarkShowsTheKeysOnlyOnAnEmptyDraft(t *testing.T) {
	inRig(t, 80, 24, func(r *rig) {
		r.press("?")
		r.shows("╭─ Keys", "In the chat")
		r.press("?", "a?")
		r.wantDraft("a?")
	})
}
