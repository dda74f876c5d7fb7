package composer_test

import (
	"slices"
	"strings"
	"testing"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/theme"
)

type model = composer.Model

var (
	paste = chat.Paste(1, "one\ntwo")
	file  = chat.Segment{Kind: chat.SegmentFile, Path: "a.go"}
)

// editor makes an editor from text in which § is the paste and ‸ the cursor.
func editor(text string) *model {
	m := composer.New(segments(strings.Replace(text, "‸", "", 1))...)
	for range len(text) {
		if state(m) == text {
			break
		}
		m.Left()
	}
	return m
}

func segments(text string) (list []chat.Segment) {
	for i, part := range strings.Split(text, "§") {
		if i > 0 {
			list = append(list, paste)
		}
		if part != "" {
			list = append(list, chat.Text(part))
		}
	}
	return list
}

// state is the reverse of editor. It finds the cursor by inserting there.
func state(m *model) (text string) {
	m.Insert(chat.Text("‸"))
	defer m.Undo()
	for _, s := range m.Segments() {
		if s == paste {
			s.Text = "§"
		}
		text += s.Text + s.Path
	}
	return text
}

func wantSegments(t *testing.T, got []chat.Segment, want ...chat.Segment) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEditing(t *testing.T) {
	type steps = []func(*model)
	typed := func(text string) func(*model) {
		return func(m *model) {
			for _, r := range text {
				m.Type(string(r))
			}
		}
	}
	var (
		left, right, wordLeft, wordRight = (*model).Left, (*model).Right, (*model).WordLeft, (*model).WordRight
		backspace, del, yank             = (*model).Backspace, (*model).Delete, (*model).Yank
		killLeft, killRight              = (*model).KillWordLeft, (*model).KillWordRight
		toStart, toEnd                   = (*model).KillToStart, (*model).KillToEnd
		undo, redo                       = (*model).Undo, (*model).Redo
	)
	for _, c := range []struct {
		from  string
		steps steps
		want  string
	}{
		{"‸", steps{left, right, backspace, del, wordLeft, wordRight, toStart, toEnd, killLeft, yank, undo}, "‸"},
		{"a§‸b", steps{left}, "a‸§b"},
		{"a§‸b", steps{backspace}, "a‸b"},
		{"a‸§b", steps{del}, "a‸b"},
		{"a‸b\ncd", steps{del}, "a‸\ncd"},
		{"‸", steps{typed("🇯🇵👨‍👩‍👧e\u0301"), backspace, backspace, backspace}, "‸"},
		{"‸🇺🇸", steps{typed("🇯🇵")}, "🇯🇵‸🇺🇸"},
		{"🇯🇵🇺🇸🇫🇷‸", steps{left, backspace}, "🇯🇵‸🇫🇷"},
		{"§\u0301‸", steps{backspace}, "§‸"},
		{"go test ./...‸", steps{wordLeft}, "go ‸test ./..."},
		{"‸ cafe\u0301 b", steps{wordRight}, " cafe\u0301‸ b"},
		{"ab§ ‸", steps{wordLeft}, "ab‸§ "},
		{"§ab‸", steps{wordLeft}, "§‸ab"},
		{"請求書のエラー‸", steps{killLeft}, "請求書の‸"},
		{"a\nb‸c\nd", steps{(*model).Home}, "a\n‸bc\nd"},
		{"a\nb‸c\nd", steps{(*model).End}, "a\nbc‸\nd"},
		{"a\nb‸c\nd", steps{(*model).Top, typed("x"), (*model).Bottom}, "xa\nbc\nd‸"},
		{"a\nb‸c", steps{toStart, toStart}, "a‸c"},
		{"a‸b\nc", steps{toEnd, toEnd}, "a‸c"},
		{"a § b‸", steps{killLeft, killLeft, yank, yank}, "a § b§ b‸"},
		{"‸a § b", steps{killRight, killRight, right, yank}, " a §‸b"},
		{"‸", steps{typed("one two"), undo}, "one‸"},
		{"‸", steps{typed("one two"), undo, undo, redo}, "one‸"},
		{"a§b‸c", steps{backspace, backspace, del, undo}, "a§b‸c"},
		{"a‸§", steps{func(m *model) { m.Set(nil) }, undo}, "a‸§"},
		{"‸", steps{typed("a"), undo, typed("b"), redo}, "b‸"},
		{"a‸", steps{(*model).Newline, typed("\t")}, "a\n\t‸"},
		{"a‸§b", steps{func(m *model) { m.ReplaceChip(chat.Text("x")) }}, "ax‸b"},
		{"a‸b", steps{func(m *model) { m.ReplaceChip(chat.Text("x")) }}, "a‸b"},
		{"§@a‸!", steps{func(m *model) { m.ReplaceWord(file, chat.Text(" ")) }}, "§a.go ‸!"},
	} {
		m := editor(c.from)
		for _, step := range c.steps {
			step(m)
		}
		if got := state(m); got != c.want {
			t.Errorf("%q became %q, want %q", c.from, got, c.want)
		}
	}
}

func TestChips(t *testing.T) {
	m := composer.New()
	m.Type("見て🙂")
	m.Insert(paste)
	m.Type(paste.Label() + "\xff")
	wantSegments(t, m.Segments(), chat.Text("見て🙂"), paste, chat.Text(paste.Label()+"\uFFFD"))
	if _, ok := m.Chip(); ok {
		t.Error("a typed look-alike is a chip")
	}

	m.Set([]chat.Segment{paste, file})
	m.Left()
	if got, _ := m.Chip(); got != paste {
		t.Errorf("between two chips, got %+v", got)
	}
	m.ReplaceChip(chat.Paste(1, "one"))
	rows, _, _ := view(m, 80, 5)
	if want := theme.Chip.Paint("[Clipboard #1 | 3 chars, 1 lines]") + theme.Chip.Paint("@a.go"); rows[0] != want {
		t.Errorf("got %q, want %q", rows[0], want)
	}
}

func TestWord(t *testing.T) {
	for text, want := range map[string]string{"see @a‸b": "@a", "a§@日本‸": "@日本", "a　@‸": "@", "a ‸": "", strings.Repeat("x", 5000) + "‸": ""} {
		if got := editor(text).Word(); got != want {
			t.Errorf("%.20q: got %q, want %q", text, got, want)
		}
	}
}

// drawn gives the rows in view, with ‸ at the cursor's cell.
func drawn(m *model, width, maxRows int) string {
	rows, x, y := view(m, width, maxRows)
	row := cells.Plain(rows[y])
	at := cells.Fit(row, x)
	rows[y] = row[:at] + "‸" + row[at:]
	return cells.Plain(strings.Join(rows, "|"))
}

func TestView(t *testing.T) {
	for text, want := range map[string]string{
		"‸":                "‸",
		"ab日本‸":            "ab日本‸",
		"one two three‸":   "one two |three‸",
		"abcdefghij‸":      "abcdefg|hij‸",
		"abcdefg ‸":        "abcdefg |‸",
		"a 日本語で‸す":         "a 日本|語で‸す",
		"これで。‸":            "これ|で。‸",
		"これ「重要」‸":          "これ|「重|要」‸",
		"a\tb‸":            "a   b‸",
		"a§‸":              "a|[Clipb…‸",
		"\x1b[2J\r\u202e‸": "␛[2J␍.‸",
		"1\n2\n3\n4‸":      "2|3|4‸",
	} {
		if got := drawn(editor(text), 8, 3); got != want {
			t.Errorf("%q is drawn %q, want %q", text, got, want)
		}
	}
}

func TestUpAndDownKeepTheColumnAndScrollLittle(t *testing.T) {
	m := editor("abcdef 日本語\nx\nabcd‸")
	drawn(m, 8, 3)
	for _, step := range []struct {
		move  func() bool
		moved bool
		want  string
	}{
		{m.Down, false, "日本語|x|abcd‸"},
		{m.Up, true, "日本語|x‸|abcd"},
		{m.Up, true, "日本‸語|x|abcd"},
		{m.Up, true, "abcd‸ef |日本語|x"},
		{m.Up, false, "abcd‸ef |日本語|x"},
		{m.Down, true, "abcdef |日本‸語|x"},
	} {
		if moved, got := step.move(), drawn(m, 8, 3); moved != step.moved || got != step.want {
			t.Fatalf("got %v %q, want %v %q", moved, got, step.moved, step.want)
		}
	}
}

func TestUndoForgetsOldLargeSteps(t *testing.T) {
	large := chat.Paste(1, strings.Repeat("x", chat.MaxPaste*3/4))
	m := composer.New(large)
	m.Set(nil)
	m.Insert(large)
	m.Set(nil)
	steps := 0
	for rev := -1; rev != m.Rev(); steps++ {
		rev = m.Rev()
		m.Undo()
	}
	if steps-1 != 2 {
		t.Errorf("undid %d steps, want 2", steps-1)
	}
}

func TestEdit(t *testing.T) {
	text, restore := composer.Edit(segments("a § b"))
	if text != "a "+paste.Label()+" b" {
		t.Errorf("got %q", text)
	}
	wantSegments(t, restore("\uFEFF"+paste.Label()+"\r\n"+text+"\r\n"), segments("§\na § b")...)
	wantSegments(t, restore("gone\n"), chat.Text("gone"))

	// The look-alike goes and the chip stays.
	text, restore = composer.Edit(segments(paste.Label() + "§"))
	wantSegments(t, restore(strings.TrimPrefix(text, paste.Label())), paste)

	first, second := chat.Segment{Kind: chat.SegmentImage, Path: "/a/x.png"}, chat.Segment{Kind: chat.SegmentImage, Path: "/b/x.png"}
	text, restore = composer.Edit([]chat.Segment{first, chat.Text("|"), second})
	one, two, _ := strings.Cut(text, "|")
	wantSegments(t, restore(two+one), second, first)
}

func TestALargeChipIsEditedWhole(t *testing.T) {
	text := strings.Repeat("a\tline\n", 12000)
	m := composer.New(chat.Text(text))
	m.Top()
	m.Down()
	m.KillToEnd()
	m.KillToEnd()
	if got := chat.Flatten(m.Segments()); got != text[len("a\tline\n"):] {
		t.Errorf("got %d bytes of %d", len(got), len(text))
	}
}

func Benchmark(b *testing.B) {
	for name, content := range map[string]chat.Segment{
		"short":    chat.Text("Why does this fail?"),
		"lines":    chat.Text(strings.Repeat(strings.Repeat("word ", 16)+"\n", 12000)),
		"line":     chat.Text(strings.Repeat("x", 1<<20)),
		"japanese": chat.Text(strings.Repeat("日本語の文。", 1<<20/18)),
		"chip":     chat.Paste(1, strings.Repeat("x", chat.MaxPaste)),
	} {
		b.Run("open/"+name, func(b *testing.B) {
			for b.Loop() {
				view(composer.New(content), 116, 10)
			}
		})
		for place, move := range map[string]func(*model){"top": (*model).Top, "end": (*model).Bottom} {
			b.Run("key/"+name+"/"+place, func(b *testing.B) {
				m := composer.New(content)
				move(m)
				view(m, 116, 10)
				for i := 0; b.Loop(); i++ {
					if i%2 == 0 {
						m.Type("x")
					} else {
						m.Backspace()
					}
					m.Word()
					m.Segments()
					view(m, 116, 10)
				}
			})
		}
	}
}

func TestAClickPlacesTheCursor(t *testing.T) {
	for _, c := range []struct {
		x, y int
		want string
	}{
		{2, 0, "gone\n日‸本 a\n§b"}, {3, 0, "gone\n日‸本 a\n§b"}, {-4, -1, "gone\n‸日本 a\n§b"},
		{50, 0, "gone\n日本 a‸\n§b"}, {9, 1, "gone\n日本 a\n‸§b"}, {50, 9, "gone\n日本 a\n§b‸"},
	} {
		m := editor("gone\n日本 a\n§b‸")
		m.Layout(60, 2)
		m.Click(c.x, c.y)
		if got := state(m); got != c.want {
			t.Errorf("a click at %d,%d gives %q, want %q", c.x, c.y, got, c.want)
		}
	}
}

func TestRowsBreakAsInTheTranscript(t *testing.T) {
	for _, text := range []string{"これです。次へ", "これは「重要」", "これでちょっと", "ああサーバーです"} {
		rows, _, _ := view(composer.New(chat.Text(text)), 9, 9)
		if want := cells.Wrap(text, 8); !slices.Equal(rows, want) {
			t.Errorf("got %q, want %q", rows, want)
		}
	}
}

func TestRowsFollowTheWidthRule(t *testing.T) {
	m := composer.New(chat.Text("①②③④⑤⑥"))
	m.Layout(9, 9)
	cells.SetAmbiguousWide(true)
	defer cells.SetAmbiguousWide(false)
	if rows, x, y := view(m, 9, 9); !slices.Equal(rows, []string{"①②③④", "⑤⑥"}) || x != 4 || y != 1 {
		t.Errorf("got %q with the cursor at %d,%d", rows, x, y)
	}
}

func view(m *composer.Model, width, maxRows int) (rows []string, x, y int) {
	m.Layout(width, maxRows)
	return m.Draw()
}
