package transcript

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
)

// A fixed day, so that no time shown depends on when the tests run.
var noon = time.Date(2020, time.March, 4, 12, 0, 0, 0, time.Local)

// numbered gives blocks rising IDs from first, and an agent where they have none.
func numbered(first int64, blocks ...*chat.Block) []*chat.Block {
	for i, b := range blocks {
		b.ID = first + int64(i)
		if b.Agent == "" {
			b.Agent = "claude"
		}
	}
	return blocks
}

func open(width, height int, blocks ...*chat.Block) *Model {
	m := New(theme.Accents{"claude", "codex"}, "/shop")
	m.SetSize(width, height)
	m.SetBlocks(numbered(1000, blocks...))
	return m
}

func user(text string, more ...chat.Segment) *chat.Block {
	return &chat.Block{Kind: chat.BlockUser, Segments: append([]chat.Segment{chat.Text(text)}, more...)}
}

func said(text string) *chat.Block { return &chat.Block{Kind: chat.BlockReply, Text: text} }

func called(tool chat.Tool, output string) *chat.Block {
	return &chat.Block{Kind: chat.BlockTool, Tool: &tool, Text: output, Time: noon}
}

func ran(command, output string) *chat.Block {
	return called(chat.Tool{Kind: chat.ToolRun, Target: command, State: chat.ToolDone}, output)
}

func edited(diff string) *chat.Block {
	return called(chat.Tool{Kind: chat.ToolEdit, State: chat.ToolDone, Changes: []chat.FileChange{{Path: "/shop/a.go", Diff: diff}}}, "")
}

func read(path, output string) *chat.Block {
	return called(chat.Tool{Kind: chat.ToolRead, Target: "/shop/" + path, State: chat.ToolDone}, output)
}

func click(t *testing.T, m *Model, text string) {
	t.Helper()
	m.Press(locate(t, m, text))
	m.Release()
}

func decided(request chat.Request, answer chat.Answer) *chat.Block {
	return &chat.Block{Kind: chat.BlockDecision, Decision: &chat.Decision{Request: request, Answer: answer}}
}

func stream(b *chat.Block, text string) {
	b.Append(text)
	b.Rev++
}

// repeat fills in format with each number from first to last.
func repeat(format string, first, last int) string {
	var text strings.Builder
	for i := first; i <= last; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func view(m *Model, now time.Time) []string {
	m.Layout(now)
	return m.Draw()
}

// screen is the view as a terminal without colour shows it.
func screen(m *Model) []string {
	rows := view(m, noon.Add(4200*time.Millisecond))
	for i, row := range rows {
		rows[i] = strings.TrimRight(cells.Plain(row), " ")
	}
	return rows
}

func text(m *Model) string { return strings.TrimRight(strings.Join(screen(m), "\n"), "\n") }

func wantScreen(t *testing.T, m *Model, want string) {
	t.Helper()
	if got := text(m); got != strings.TrimPrefix(want, "\n") {
		t.Errorf("the screen is\n%s\nwant%s", got, want)
	}
}

// locate returns the cell at which some text is shown.
func locate(t *testing.T, m *Model, want string) (x, y int) {
	t.Helper()
	rows := screen(m)
	y = slices.IndexFunc(rows, func(row string) bool { return strings.Contains(row, want) })
	if y < 0 {
		t.Fatalf("%q is not on the screen:\n%s", want, text(m))
	}
	before, _, _ := strings.Cut(rows[y], want)
	return cells.Width(before), y
}

// everyKind is a conversation with each kind of block.
func everyKind() []*chat.Block {
	exit := 1
	first := user("Why does this fail? ", chat.Paste(1, "panic: 12\n\tat total\n"))
	first.Time = noon
	second := user("Finish it.")
	second.HandoffSize = &chat.HandoffSize{Messages: 6, Bytes: 3100}
	change := []chat.FileChange{{Path: "/shop/invoice.go", Diff: "@@ -1,2 +1,2 @@\n func total() {\n-\treturn 1\n+\treturn 2\n"}}
	spinning := called(chat.Tool{Kind: chat.ToolRun, Target: "go test ./...", State: chat.ToolRunning}, "ok\n")
	spinning.Agent = "codex"
	return []*chat.Block{
		first,
		{Kind: chat.BlockReasoning, Text: "**Checking the sums**\n\nTax comes last."},
		said("The total is **rounded** before tax is added."),
		called(chat.Tool{Kind: chat.ToolEdit, State: chat.ToolDone, Changes: change}, ""),
		called(chat.Tool{Kind: chat.ToolRun, Target: "go test ./...", State: chat.ToolFailed, Exit: &exit, Duration: 75 * time.Second}, "FAIL\n"),
		called(chat.Tool{Kind: chat.ToolRun, Target: "rm -r old", State: chat.ToolDenied}, ""),
		decided(chat.Request{Kind: chat.RequestCommand, Command: "rm -r old"}, chat.Answer{Message: "Keep it."}),
		decided(
			chat.Request{Kind: chat.RequestQuestion, Questions: []chat.Question{{Text: "Which rate?"}, {Text: "Token?", Secret: true}}},
			chat.Answer{Allow: true, Replies: []chat.Reply{{Labels: []string{"8%", "10%"}}, {Text: "hunter2"}}}),
		decided(chat.Request{Kind: chat.RequestPlan, Detail: "1. Round last"}, chat.Answer{Allow: true, Mode: chat.ModeEdits}),
		{Kind: chat.BlockReply, Text: "First I", CutOff: true},
		{Kind: chat.BlockNotice, Notice: &chat.Notice{Kind: chat.NoticeLoggedOut}},
		{Kind: chat.BlockOpinion, Agent: "codex", Question: "Is it right?", Text: "Yes."},
		{Kind: chat.BlockSwitch, Agent: "codex"},
		second,
		spinning,
	}
}
