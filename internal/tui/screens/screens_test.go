package screens

import (
	"slices"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/status"
	"tasuki/internal/tui/theme"
)

// A recordingSession keeps the commands that it gets.
type recordingSession struct {
	Session
	snapshot api.Snapshot
	commands []api.Command
}

func (s *recordingSession) Snapshot() *api.Snapshot { return &s.snapshot }
func (s *recordingSession) Do(command api.Command)  { s.commands = append(s.commands, command) }

// A recordingWindow keeps what is sent to the terminal.
type recordingWindow struct {
	Window
	signals []string
}

func (w *recordingWindow) Signal(sequence string) { w.signals = append(w.signals, sequence) }

// A composerDraft has only what a bare composer can do.
type composerDraft struct {
	Draft
	model *composer.Model
}

func (d composerDraft) ReplaceChip(s chat.Segment) { d.model.ReplaceChip(s) }

func TestModelAndEffortAreReadAsTheyAreTyped(t *testing.T) {
	for typed, want := range map[string]api.SetModel{
		"GPT-Big":    {Model: "GPT-Big"},
		"opus high":  {Model: "opus", Effort: "high"},
		"opus  High": {Model: "opus", Effort: "high"},
		"opus　ｈｉｇｈ":  {Model: "opus", Effort: "high"},
		"opus\thigh": {Model: "opus", Effort: "high"},
		"Default":    {Model: agents.DefaultModel},
	} {
		session := &recordingSession{}
		err := chooseModel(&Chat{Session: session}, typed)
		if err != nil || !slices.Equal(session.commands, []api.Command{want}) {
			t.Errorf("/model %s sent %+v, with the error %v", typed, session.commands, err)
		}
	}
}

func TestTheEffortsShowOnceTheCLIHasListedThem(t *testing.T) {
	session := &recordingSession{}
	session.snapshot.State.Agent = "other"
	session.snapshot.State.Agents = map[string]chat.AgentState{"other": {InUse: "big-2"}}
	c := &Chat{Session: session, Dialogs: &dialog.Stack{}}
	if err := setEffort(c, ""); err != nil {
		t.Fatal(err)
	}
	session.snapshot.Models = []agents.Model{{ID: "small", Efforts: []string{"none"}}, {ID: "big", Resolved: "big-2", Efforts: []string{"low", "high"}}}
	c.Dialogs.Update()
	items := c.Dialogs.Top().Items
	if len(items) != 3 {
		t.Fatalf("got %+v, want the default, low and high", items)
	}
	items[2].Run()
	if want := []api.Command{api.Warm{}, api.SetModel{Effort: "high"}}; !slices.Equal(session.commands, want) {
		t.Errorf("got %+v, want %+v", session.commands, want)
	}
}

func TestAnEditedChipKeepsItsName(t *testing.T) {
	chip := chat.Paste(3, "before")
	chip.Name = "Comments"
	model := composer.New(chip)
	c := &Chat{Dialogs: &dialog.Stack{}, Draft: composerDraft{model: model}}
	EditPaste(c, chip)
	c.Dialogs.Top().Field.Set([]chat.Segment{chat.Text("after")})
	c.Dialogs.Top().Accept()
	if got := chat.Labels(model.Segments()); got != "[Comments #3 | 5 chars, 1 lines]" {
		t.Errorf("the draft is %s", got)
	}
}

func TestCopyingNothingLeavesTheClipboardAlone(t *testing.T) {
	window, flash := &recordingWindow{}, &status.Flash{}
	Copy(&Chat{Shared: Shared{Window: window, Loop: loop.New(t.Context())}, Flash: flash}, "")
	if len(window.signals) > 0 || len(flash.Rows(80, 1)) == 0 {
		t.Errorf("the terminal got %q, and the user was told %q", window.signals, flash.Rows(80, 1))
	}
}

func TestAListedPathCannotPassForTwo(t *testing.T) {
	lines := section(theme.Bold, i18n.MergeUncommitted, []string{"a\n  b\x1b[8m"})
	if len(lines) != 2 || cells.Plain(lines[1]) != `  a\n  b\x1b[8m` {
		t.Errorf("the list is %q", lines)
	}
}
