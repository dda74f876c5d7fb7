package tui

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
	"tasuki/internal/store"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC // The frames show the time of day.
	os.Exit(m.Run())
}

var invoiceEdit = []chat.FileChange{{
	Path: "/shop/invoice.go",
	Diff: "@@ -11,6 +11,6 @@\n func Total(items []Item) int {\n \ttotal := 0\n \tfor _, item := range items {\n" +
		"-\t\ttotal += item.Price\n+\t\ttotal += item.Price * item.Count\n \t}\n \treturn total\n",
}}

func called(tool chat.Tool, output string) chat.Record {
	return chat.Record{Type: chat.RecordTool, Tool: &tool, Text: output}
}

// storeSession writes a session of one exchange, which ended some time ago.
func (r *rig) storeSession(title, agent string, status chat.Status, ago time.Duration) {
	folder := r.manager.Store.Session(store.NewID("/shop"))
	writer, _, err := folder.Acquire()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
	then := time.Now().Add(-ago)
	for i, record := range []chat.Record{
		{Type: chat.RecordSession, Place: &chat.Place{Project: "/shop", Dir: "/shop"}}, said(title), {Type: chat.RecordTitle, Text: title},
		{Type: chat.RecordReply, Text: "The **count** was ignored."}, {Type: chat.RecordTurnEnd, Status: status},
	} {
		record.Seq, record.Time, record.Agent = int64(i+1), then, agent
		writer.Add(record)
	}
	if err := errors.Join(writer.Close(), os.Chtimes(folder.Path("journal.jsonl"), then, then)); err != nil {
		r.t.Fatalf("%v", err)
	}
}

func firstScreen(r *rig) {
	r.storeSession("Fix the invoice total", "claude", chat.StatusCompleted, 5*time.Minute)
	r.storeSession("請求書の丸めを直す", "codex", chat.StatusInterrupted, 2*time.Hour)
	r.storeSession("Add a test for refunds", "claude", chat.StatusCompleted, 50*time.Hour)
	shared, quota := r.manager.Store, chat.Quota{Percent: 62, Resets: time.Now().Add(3 * time.Hour)}
	if err := errors.Join(shared.SetQuota("claude", quota), shared.SetLimit("codex", time.Now().Add(90*time.Minute))); err != nil {
		r.t.Fatalf("%v", err)
	}
	r.open()
}

func midTurn(r *rig) {
	failed := 1
	read := func(name string) chat.Record {
		return called(chat.Tool{Kind: chat.ToolRead, Target: "/shop/" + name, State: chat.ToolDone}, "package shop\n")
	}
	r.update(func(s *api.Snapshot) { s.Status, s.Work = chat.StatusRunning, api.Working },
		chat.Record{Type: chat.RecordUserInput, Segments: []chat.Segment{chat.Text("Why does this fail? "), chat.Paste(1, "FAIL\nTestTotal")}},
		chat.Record{Type: chat.RecordTurnStart},
		chat.Record{Type: chat.RecordUsage, Model: "sonnet", Usage: &chat.Usage{Context: 38, Window: 100, Cost: 0.42}},
		read("invoice.go"), read("invoice_test.go"),
		called(chat.Tool{Kind: chat.ToolRun, Target: "go test ./...", State: chat.ToolFailed, Exit: &failed, Duration: 5 * time.Second}, "--- FAIL: TestTotal\ngot 410, want 405\n"),
		chat.Record{Type: chat.RecordTodos, Todos: []chat.Todo{
			{Text: "Find the cause", State: chat.TodoDone}, {Text: "Count the items", State: chat.TodoActive}, {Text: "Add a test", State: chat.TodoPending},
		}},
		chat.Record{Type: chat.RecordReply, Text: "The total ignores the **count**."})
	r.wait(17 * time.Second)
}

func editApproval(r *rig) {
	midTurn(r)
	r.ask(chat.Request{Kind: chat.RequestEdit, Changes: invoiceEdit}, policy.EditGrant)
}

func finished(r *rig) {
	midTurn(r)
	r.update(func(s *api.Snapshot) { s.Status, s.Work = chat.StatusCompleted, api.NoWork },
		called(chat.Tool{Kind: chat.ToolEdit, State: chat.ToolDone, Changes: invoiceEdit}, ""),
		chat.Record{Type: chat.RecordTurnEnd, Status: chat.StatusCompleted, Took: 17 * time.Second},
		chat.Record{Type: chat.RecordChanged, Changed: &chat.Changed{Files: 1, Added: 1, Removed: 1}})
}

var handoffSize = chat.HandoffSize{Messages: 6, Calls: 14, Images: 1, Bytes: 41_200, InRecord: 3}

var scenes = map[string]func(*rig){
	"first": firstScreen, "mid-turn": midTurn, "edit-approval": editApproval, "finished": finished,
	"sessions": func(r *rig) {
		firstScreen(r)
		r.press("/sessions", tea.KeyEnter, tea.KeyDown)
	},
	"switched": func(r *rig) {
		finished(r)
		r.update(nil, chat.Record{Type: chat.RecordSwitch, Agent: "codex"}, said("Check it."), chat.Record{Type: chat.RecordDelivered, HandoffSize: &handoffSize})
	},
	"agents": func(r *rig) {
		finished(r)
		on(r.session, func(preview api.PreviewHandoff) (api.Reply, error) {
			if preview.Agent == "claude" {
				return api.Reply{Handoff: &api.Handoff{}}, nil
			}
			return api.Reply{Handoff: &api.Handoff{HandoffSize: handoffSize, Text: "The handoff."}}, nil
		})
		r.press("/agent", tea.KeyEnter)
	},
	"diff": func(r *rig) {
		on(r.session, func(api.ShowDiff) (api.Reply, error) {
			files := []chat.FileDiff{
				{FileChange: chat.FileChange{Path: "invoice.go", Diff: invoiceEdit[0].Diff}, Agents: []string{"claude"}},
				{FileChange: chat.FileChange{Path: "logo.png"}, Binary: true},
			}
			return api.Reply{Diff: &api.Diff{Diff: chat.Diff{Files: files}, Shared: true}}, nil
		})
		r.press("/diff", tea.KeyEnter)
	},
}

// Each file has one scene at three sizes. To rewrite them: go test ./internal/tui -run Golden -update
func TestGoldenFrames(t *testing.T) {
	defer i18n.Use("en")
	for name, scene := range scenes {
		t.Run(name, func(t *testing.T) {
			var frames []string
			for _, terminal := range []struct {
				language      string
				width, height int
			}{{"en", 90, 28}, {"ja", 70, 24}, {"en", 40, 12}} {
				i18n.Use(terminal.language)
				inRig(t, terminal.width, terminal.height, func(r *rig) {
					scene(r)
					frames = append(frames, r.text()+"\n")
				})
			}
			path, drawn := filepath.Join("testdata", name+".txt"), strings.Join(frames, strings.Repeat("=", 90)+"\n")
			if *update {
				if err := os.WriteFile(path, []byte(drawn), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, _ := os.ReadFile(path); strings.ReplaceAll(string(want), "\r", "") != drawn {
				t.Errorf("the frames differ from %s:\n%s", path, drawn)
			}
		})
	}
}
