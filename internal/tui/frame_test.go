package tui

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/config"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/terminal"
)

// A namedAgent can be listed, and does whatever start does.
type namedAgent struct {
	agents.Agent
	name  string
	start func() error
}

func (a namedAgent) Info() agents.Info {
	return agents.Info{Name: a.name, Install: "install " + a.name}
}

func (a namedAgent) Start(context.Context, agents.Options, func(agents.Event)) (agents.Run, error) {
	return nil, a.start()
}

func newManager(dir string, start func() error) *session.Manager {
	roster := []agents.Agent{namedAgent{name: "one", start: start}, namedAgent{name: "a-much-longer-name", start: start}}
	return &session.Manager{Store: store.Open(dir), Roster: roster, Settings: config.Defaults(), Project: dir}
}

var outsideText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"word", " ", "\n", "\t", "請求書のテスト。", "👨‍👩‍👧", "e\u0301", "**bold**", "```\n", "| a | b |\n|---|---|\n",
	"\x1b[2J", "\x1b]0;title\a", "\x1b[31m", "\u009b2J", "\r", "\u202e", "\x00", strings.Repeat("long", 40),
}), 0, 12), func(parts []string) string { return strings.Join(parts, "") })

func randomUpdate(t *rapid.T, state chat.State) api.Update {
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
			{Type: chat.RecordReply, Agent: "one", Text: text()},
			{Type: chat.RecordTool, Agent: "one", Tool: &chat.Tool{Kind: chat.ToolRun, Target: text(), State: chat.ToolRunning}},
			{Type: chat.RecordNotice, Agent: "one", Notice: &chat.Notice{Kind: chat.NoticeServerError, Detail: text()}},
			{Type: chat.RecordTodos, Todos: []chat.Todo{{Text: text()}, {Text: text(), State: chat.TodoActive}}},
			{Type: chat.RecordUsage, Agent: "one", Model: text(), Usage: &chat.Usage{Context: 5, Window: 9, Cost: 12}},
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
		u.Hold, u.Offer = api.ChoosingAgent, &api.Offer{Next: "one", Resets: time.Now()}
	case 2, 3, 4:
		kinds := []chat.RequestKind{chat.RequestCommand, chat.RequestEdit, chat.RequestTool, chat.RequestQuestion, chat.RequestPlan}
		u.Requests = []api.Request{{Key: fmt.Sprint(state.Seq), Offer: []string{text()}, Request: chat.Request{
			Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Command: text(), Dir: text(), Name: text(), Detail: text(), Changes: changes(),
			Questions: []chat.Question{{Text: text(), Multiple: some(1) == 1, Options: []chat.Option{{Label: text(), Detail: text()}}}},
		}}}
	}
	return u
}

func TestEveryFrameFitsTheTerminalAndHoldsOnlyOurSequences(t *testing.T) {
	defer i18n.Use("en")
	ours := regexp.MustCompile(`\x1b\[[0-9;]*m|\x1b\]8;;[^\x1b]*\x1b\\`)
	control := regexp.MustCompile(`[\x00-\x1f\x7f-\x9f\x{202e}]`)
	manager := newManager(t.TempDir(), func() error { return errors.New("no agent runs here") })
	t.Cleanup(func() { _ = manager.Close() })

	rapid.Check(t, func(t *rapid.T) {
		i18n.Use(rapid.SampledFrom([]string{"en", "ja"}).Draw(t, "language"))
		a := newApp(context.Background(), manager, &terminal.Terminal{})
		defer a.stop()
		a.adopt(manager.Open(manager.NewLaunch(""), session.Options{}))
		_ = a.chat.sender.close() // the updates are made up, so no command may reach a session
		c := a.chat
		resize := func(t *rapid.T) {
			a.route(tea.WindowSizeMsg{Width: rapid.IntRange(40, 130).Draw(t, "width"), Height: rapid.IntRange(12, 45).Draw(t, "height")})
		}
		resize(t)
		t.Repeat(map[string]func(*rapid.T){
			"resize": resize,
			"update": func(t *rapid.T) { c.receive(randomUpdate(t, c.State)) },
			"paste":  func(t *rapid.T) { a.route(input.PasteMsg{Text: chat.Normalize(outsideText.Draw(t, "paste"))}) },
			"key": func(t *rapid.T) {
				c.runBinding(rapid.SampledFrom([]string{"down", "pgdown", "pgup", "tab", "ctrl+o", "ctrl+t", "ctrl+q", "ctrl+u", "ctrl+j"}).Draw(t, "key"))
			},
			"dialog": func(t *rapid.T) {
				a.dialogs, a.awaited = nil, 0
				name := rapid.SampledFrom([]string{"agent", "mode", "model", "help", "rename", "copy choose", "fork choose", "find", "tasks", "usage", "exit", ""}).Draw(t, "command")
				if run := c.findCommand([]chat.Segment{chat.Text("/" + name)}); run != nil {
					_ = run() // with no message yet, there is nothing to choose from
				} else {
					c.draft.Set([]chat.Segment{chat.Text("/")})
					c.refreshMenu()
				}
			},
			"": func(t *rapid.T) {
				frame := c.frame(time.Now().Add(time.Minute))
				if len(frame.Rows) != a.height {
					t.Fatalf("%d rows in a terminal of %d:\n%s", len(frame.Rows), a.height, strings.Join(frame.Rows, "\n"))
				}
				for _, row := range append(frame.Rows, cells.Cut(c.windowTitle(), a.width)) {
					if cells.Width(row) > a.width || control.MatchString(ours.ReplaceAllString(row, "")) {
						t.Fatalf("bad row in %d columns: %q", a.width, row)
					}
				}
				if at := frame.Cursor; at != nil && (at.X >= a.width || at.Y >= a.height) {
					t.Fatalf("the cursor is at %v", *at)
				}
			},
		})
	})
}
