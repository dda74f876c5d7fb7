package transcript

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"tasuki/internal/chat"
	"tasuki/internal/tui/diff"
)

var allowed = regexp.MustCompile(`\x1b\[[0-9;]*m|\x1b\]8;;((?i:https?|mailto):[!-~]*)?\x1b\\`)

// wantSafe fails on a row that is too wide, or has a control other than SGR and OSC 8.
func wantSafe(t rapid.TB, rows []string, width int) {
	t.Helper()
	for _, row := range rows {
		if ansi.StringWidth(row) > width {
			t.Fatalf("%q is wider than %d", row, width)
		}
		rest := allowed.ReplaceAllString(row, "")
		if !utf8.ValidString(rest) || strings.ContainsFunc(rest, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Fatalf("%q has a control", row)
		}
	}
}

// filled is a block of each kind, with the text in every field that comes from outside.
func filled(text string) []*chat.Block {
	changes := []chat.FileChange{{Path: text, Diff: text}, {Diff: "@@\n+" + text}}
	request := chat.Request{Command: text, Detail: text, Questions: []chat.Question{{Text: text}}}
	answer := chat.Answer{Allow: true, Message: text, Mode: chat.Mode(text), Replies: []chat.Reply{{Labels: []string{text}, Text: text}}}
	blocks := []*chat.Block{
		user(text, chat.Paste(1, text), chat.Segment{Kind: chat.SegmentFile, Path: text}),
		said(text),
		{Kind: chat.BlockReasoning, Text: text, CutOff: true},
		called(chat.Tool{ID: "a", Kind: chat.ToolAgent, Target: text, State: chat.ToolRunning}, text),
		called(chat.Tool{Parent: "a", Kind: chat.ToolEdit, Changes: changes}, text),
		called(chat.Tool{Kind: chat.ToolOther, Name: text, Target: text}, text),
		{Kind: chat.BlockSwitch, Agent: text},
		{Kind: chat.BlockNotice, Agent: text, Notice: &chat.Notice{Kind: chat.NoticeFromAgent, Detail: text}},
		{Kind: chat.BlockOpinion, Agent: text, Question: text, Text: text},
		{Kind: chat.BlockTool},
		read(text, text), read("a", text), edited("@@ -1 +1 @@\n-" + text + "\n+a" + text),
		called(chat.Tool{Kind: chat.ToolRun, Target: text, State: chat.ToolFailed}, text),
		called(chat.Tool{Kind: chat.ToolRun, State: chat.ToolRunning}, text),
	}
	for _, request.Kind = range []chat.RequestKind{chat.RequestCommand, chat.RequestQuestion, chat.RequestPlan} {
		blocks = append(blocks, decided(request, answer))
	}
	return blocks
}

var awkward = []string{
	"\n", "\n\n", "\r", "\t", " ", "word ", "日本語。", "👨‍👩‍👧", "❤️", "e\u0301", "\u0301", "\u0600", "ｶﾞ", "/", "+", "- ", "> ", "# ", "**", "`", "```go\n",
	"|a|b|\n|-|-|\n", "[a](http://b)", "[a](x:y)", "&#27;[2J", "&#10;", "\x1b[2J", "\x1b]0;", "\x1b", "\a", "\u009b", "\u202e", "\xff", "\x7f",
}

func TestAnyTranscriptIsSafeAtAnySize(t *testing.T) {
	texts := rapid.Custom(func(t *rapid.T) string {
		unit := strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), 0, 12).Draw(t, "unit"), "")
		return strings.Repeat(unit, rapid.SampledFrom([]int{1, 1, 1, 1, 1, 3, 3, 300}).Draw(t, "times"))
	})
	rapid.Check(t, func(t *rapid.T) {
		var blocks []*chat.Block
		var id int64
		m, width, height := open(40, 12), 40, 12
		some := func(limit int) int { return rapid.IntRange(-limit, limit).Draw(t, "n") }
		actions := []func(){
			func() {
				id++
				blocks = append(blocks, numbered(id, rapid.SampledFrom(filled(texts.Draw(t, "text"))).Draw(t, "block"))...)
			},
			func() {
				if len(blocks) > 0 {
					stream(rapid.SampledFrom(blocks).Draw(t, "block"), texts.Draw(t, "text"))
				}
			},
			func() {
				if i := some(5); i >= 0 && i < len(blocks) {
					blocks = slices.Delete(blocks, i, i+1)
				}
			},
			func() { width, height = some(50)+50, some(15)+15; m.SetSize(width, height) },
			func() {
				id += 2
				blocks = append(blocks, numbered(id-1, read("a", texts.Draw(t, "text")), read("b", ""))...)
			},
			func() { m.Scroll(some(40)) },
			func() { m.FocusStep(some(2)) },
			func() { m.FocusMessage(some(2)) },
			func() { m.Find(rapid.SampledFrom(awkward).Draw(t, "query"), some(1) < 0) },
			func() { m.Press(some(50), some(20)) },
			func() { m.Drag(some(50), some(20)) },
			func() { m.PressWord(some(50), some(20)) },
			func() { m.PressLine(some(50), some(20)) },
			func() { m.Release() },
			m.Toggle, m.ToggleAll, m.Top, m.Bottom,
		}
		for _, action := range rapid.SliceOfN(rapid.IntRange(-4, len(actions)-1), 10, 40).Draw(t, "actions") {
			actions[max(action, 0)]()
			m.SetBlocks(blocks)
			view := view(m, noon)
			wantSafe(t, view, width)
			if len(view) != height {
				t.Fatalf("%d rows, want %d", len(view), height)
			}
		}
	})
}

func FuzzView(f *testing.F) {
	f.Add(strings.Join(awkward, ""), uint8(40))
	f.Add("1. a\n   > ```\n   > b\n\n|a|\n|-|\n|[b](http://c)|", uint8(3))
	f.Add("\x80", uint8(80))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		blocks := filled(text)
		// Repeated, the text crosses from one piece into the next.
		m := open(int(width), 300, append(blocks, said(strings.Repeat(text, maxPiece/(len(text)+1)+2)))...)
		m.ToggleAll()
		wantSafe(t, view(m, noon), int(width))
		m.Top()
		wantSafe(t, view(m, noon), int(width))
		wantSafe(t, diff.NewApproval(blocks[4].Tool.Changes).Layout(int(width), 99), int(width))
		wantSafe(t, []string{Card(blocks[5])}, plainCard)
	})
}
