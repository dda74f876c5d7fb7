package composer_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/composer"
)

var (
	anyChip = rapid.SampledFrom([]chat.Segment{paste, chat.Paste(1, "two\none"), file, {Kind: chat.SegmentImage, Path: "/画像\x1b.png"}})
	anyText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "word", "unbreakable", " ", "\t", "\n", "日本", "。", "「", "🇯", "👨‍👩‍👧", "\u200d", "\u0301", "\u0600", "❤️", "ｶﾞ", "\x1b[2J", "\u202e", "\uFFFD", "@a.go",
	}), 1, 8), func(pieces []string) chat.Segment { return chat.Text(strings.Join(pieces, "")) })
	anySegment = rapid.OneOf(anyText, anyText, anyChip)
)

func TestRandomEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := composer.New(rapid.SliceOfN(anySegment, 0, 12).Draw(t, "content")...)
		first, width := m.Segments(), rapid.IntRange(1, 24).Draw(t, "width")
		segment := func() chat.Segment { return anySegment.Draw(t, "segment") }
		steps := []func(){
			m.Left, m.Right, m.WordLeft, m.WordRight, m.Home, m.End, m.Top, m.Bottom, func() { m.Up() }, func() { m.Down() },
			m.Backspace, m.Delete, m.KillWordLeft, m.KillWordRight, m.KillToStart, m.KillToEnd, m.Yank, m.Undo, m.Redo, m.Newline,
			func() { m.Type(anyText.Draw(t, "text").Text) }, func() { m.Insert(segment()) }, func() { m.ReplaceChip(segment()) },
			func() { m.ReplaceWord(segment()) }, func() { m.Set([]chat.Segment{segment()}) },
			func() { width = rapid.IntRange(1, 24).Draw(t, "width") },
		}
		picks := rapid.SliceOfN(rapid.IntRange(0, len(steps)-1), 10, 60).Draw(t, "steps")
		for _, pick := range picks {
			before, rev := m.Segments(), m.Rev()
			steps[pick]()
			if m.Rev() == rev && !slices.Equal(m.Segments(), before) {
				t.Fatal("the content changed and Rev did not")
			}
			checkContent(t, m)
			checkView(t, m, width, rapid.IntRange(1, 4).Draw(t, "rows"))
		}

		for range picks {
			m.Redo()
		}
		last := m.Segments()
		for _, trip := range []struct {
			step func()
			want []chat.Segment
		}{{m.Undo, first}, {m.Redo, last}} {
			for range picks {
				trip.step()
			}
			if !slices.Equal(m.Segments(), trip.want) {
				t.Fatalf("got %+v, want %+v", m.Segments(), trip.want)
			}
		}
	})
}

func checkContent(t *rapid.T, m *model) {
	for _, s := range m.Segments() {
		if s.Kind == chat.SegmentText && (!utf8.ValidString(s.Text) || strings.Contains(s.Text, "Clip")) {
			t.Fatalf("part of a character or a chip is text: %q", s.Text)
		}
	}
	text, restore := composer.Edit(m.Segments())
	if got := restore(text); !slices.Equal(got, m.Segments()) {
		t.Fatalf("an editor that changed nothing gave %+v for %+v", got, m.Segments())
	}
}

func checkView(t *rapid.T, m *model, width, maxRows int) {
	rows, x, y := view(m, width, maxRows)
	if len(rows) > maxRows || y >= len(rows) || x >= width {
		t.Fatalf("the cursor is at %d,%d in %q", x, y, rows)
	}
	for _, row := range rows {
		if cells.Width(row) > width || strings.Contains(row, "\x1b[2J") || strings.ContainsAny(row, "\t\n\u202e") {
			t.Fatalf("at width %d, a row is %q", width, row)
		}
	}
	kept, _, _ := view(m, width, 1e6)
	if fresh, _, _ := view(composer.New(m.Segments()...), width, 1e6); !slices.Equal(kept, fresh) {
		t.Fatalf("the kept rows are %q, and fresh ones %q", kept, fresh)
	}
}
