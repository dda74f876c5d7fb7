package tui

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/screens"
	"tasuki/internal/tui/terminal"
)

var outsideText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"word", " ", "\n", "\t", "請求書のテスト。", "👨‍👩‍👧", "e\u0301", "**bold**", "```\n", "| a | b |\n|---|---|\n",
	"\x1b[2J", "\x1b]0;title\a", "\x1b[31m", "\u009b2J", "\r", "\u202e", "\x00", strings.Repeat("long", 40),
}), 0, 12), func(parts []string) string { return strings.Join(parts, "") })

func randomUpdate(t *rapid.T, before api.Snapshot) api.Update {
	state := before.State
	text := func() string { return outsideText.Draw(t, "text") }
	some := func(most int) int { return rapid.IntRange(0, most).Draw(t, "count") }
	segments := func() []chat.Segment {
		return []chat.Segment{chat.Text(text()), chat.Paste(1, text()), {Kind: chat.SegmentFile, Path: text()}}
	}
	changes := func() []chat.FileChange { return []chat.FileChange{{Path: text(), Diff: "@@ -1 +1 @@\n+" + text()}} }

	var u api.Update
	for range some(6) {
		r := rapid.SampledFrom([]chat.Record{
			{Type: chat.RecordUserInput, Segments: segments()},
			{Type: chat.RecordReply, Agent: "claude", Text: text()},
			{Type: chat.RecordTool, Agent: "claude", Tool: &chat.Tool{Kind: chat.ToolRun, Target: text(), State: chat.ToolRunning}},
			{Type: chat.RecordNotice, Agent: "claude", Notice: &chat.Notice{Kind: chat.NoticeServerError, Detail: text()}},
			{Type: chat.RecordTodos, Todos: []chat.Todo{{Text: text()}, {Text: text(), State: chat.TodoActive}}},
			{Type: chat.RecordUsage, Agent: "claude", Model: text(), Usage: &chat.Usage{Context: 5, Window: 9, Cost: 12}},
			{Type: chat.RecordTitle, Text: text()},
			{Type: chat.RecordSwitch, Agent: "a-much-longer-name"},
		}).Draw(t, "record")
		r.Seq = state.Seq + 1
		state.Apply(r)
		u.Records = append(u.Records, r)
	}
	u.State, u.Status, u.Trust = state, chat.StatusRunning, api.Trust(min(some(6), 2))
	u.Access = rapid.SampledFrom([]api.Access{api.Writing, api.Writing, api.Unreadable, api.Watching}).Draw(t, "access")
	if u.Access != api.Writing {
		u.Trouble = i18n.Portable(errors.New(text()))
	}
	u.ID, u.TrustedBy = before.ID, []string{text()}[:some(1)]
	u.Work, u.Detached = api.Working, []api.Process{{PID: 1, Command: text()}}
	u.Tasks, u.Models = []agents.Task{{Title: text()}}, []agents.Model{{ID: text(), Name: text()}}
	u.Commands = []agents.Command{{Name: text(), Description: text()}}
	for range some(3) {
		u.Queue = append(u.Queue, api.Queued{Message: chat.Message{ID: text(), Segments: segments()}})
	}
	switch some(6) {
	case 0:
		u.Trouble, u.Alerts, u.Retrying = i18n.Portable(errors.New(text())), []*i18n.Error{i18n.Portable(errors.New(text()))}, &agents.Retrying{Detail: text()}
	case 1:
		u.Hold, u.Offer = api.ChoosingAgent, &api.Offer{Next: "claude", Resets: time.Now()}
	case 2, 3, 4:
		kinds := []chat.RequestKind{chat.RequestCommand, chat.RequestEdit, chat.RequestTool, chat.RequestQuestion, chat.RequestPlan}
		u.Requests = []api.Request{{Key: fmt.Sprint(state.Seq), Offer: []string{text()}, Request: chat.Request{
			Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Command: text(), Dir: text(), Name: text(), Detail: text(), Changes: changes()[:some(1)],
			Why: chat.Reason{Kind: chat.ReasonHook, Detail: text()}, LeavesSandbox: some(1) == 1,
			Questions: []chat.Question{{Text: text(), Multiple: some(1) == 1, Options: []chat.Option{{Label: text(), Detail: text()}}}},
		}}}
	}
	return u
}

var (
	ours    = regexp.MustCompile(`\x1b\[[0-9;]*m|\x1b\]8;;[^\x1b]*\x1b\\`)
	control = regexp.MustCompile(`[\x00-\x1f\x7f-\x9f\x{202e}]`)
)

func TestEveryFrameFitsTheTerminalAndHoldsOnlyOurSequences(t *testing.T) {
	defer i18n.Use("en")
	dir := t.TempDir()
	keys := []tea.KeyPressMsg{
		{Code: tea.KeyDown}, {Code: tea.KeyPgDown}, {Code: tea.KeyPgUp}, {Code: tea.KeyTab}, {Code: tea.KeyEscape}, {Code: '/', Text: "/"},
		ctrl('o'), ctrl('t'), ctrl('q'), ctrl('u'), ctrl('j'), {Code: ']', Text: "]"}, {Code: 'c', Text: "c"}, {Code: 'x', Text: "x"}, {Code: 'f', Text: "f"},
	}
	commands := []string{
		"agent", "mode", "model", "help", "rename", "copy choose", "fork choose", "find", "tasks", "usage", "exit", "permissions", "sessions", "browse",
		"vim", "diff", "commit", "pr",
	}
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			i18n.Use(rapid.SampledFrom([]string{"en", "ja"}).Draw(t, "language"))
			r := newRig(t, dir, func(string) string { return "" })
			defer r.end()
			resize := func(t *rapid.T) {
				r.send(tea.WindowSizeMsg{Width: rapid.IntRange(40, 130).Draw(t, "width"), Height: rapid.IntRange(12, 45).Draw(t, "height")})
			}
			resize(t)
			r.haveChanges(outsideText.Draw(t, "change"))
			t.Repeat(map[string]func(*rapid.T){
				"resize": resize,
				"wait":   func(*rapid.T) { r.wait(typingPause) },
				"paste":  func(t *rapid.T) { r.send(input.PasteMsg{Text: chat.Normalize(outsideText.Draw(t, "paste"))}) },
				"key":    func(t *rapid.T) { r.send(rapid.SampledFrom(keys).Draw(t, "key")) },
				"update": func(t *rapid.T) {
					r.session.updates <- randomUpdate(t, *r.current.session.Snapshot())
					r.send(nil)
				},
				"click": func(t *rapid.T) {
					r.send(tea.MouseClickMsg{Button: tea.MouseLeft, X: 5, Y: rapid.IntRange(0, r.current.layout.box.top).Draw(t, "y")})
				},
				"command": func(t *rapid.T) {
					run := screens.Lookup(r.current.screens, []chat.Segment{chat.Text("/" + rapid.SampledFrom(commands).Draw(t, "command"))})
					r.send(loop.Result(func() { _ = run() })) // With no message yet, there is nothing to choose from.
				},
				"": func(t *rapid.T) { checkFrame(t, r) },
			})
		})
	})
}

// checkFrame draws on two goroutines at once, so that the race detector finds anything that drawing changes.
func checkFrame(t *rapid.T, r *rig) {
	other := make(chan terminal.Frame)
	go func() { other <- r.View() }()
	frame := r.View()
	if !reflect.DeepEqual(frame, <-other) || r.loop.Commands() != nil {
		t.Fatalf("drawing has changed something")
	}
	if len(frame.Rows) != r.height || frame.Rows[r.height-1] != r.current.footer.Draw() {
		t.Fatalf("the frame does not fill %d rows:\n%s", r.height, r.text())
	}
	for _, row := range append(frame.Rows, cells.Cut(frame.Title, r.width)) {
		if cells.Width(row) > r.width || control.MatchString(ours.ReplaceAllString(row, "")) {
			t.Fatalf("bad row in %d columns: %q", r.width, row)
		}
	}
	if at := frame.Cursor; at.X >= r.width || at.Y >= r.height {
		t.Fatalf("the cursor is at %v", at)
	}
}
