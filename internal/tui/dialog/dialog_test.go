package dialog

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/theme"
)

func items(n int) (list []Item) {
	for i := range n {
		list = append(list, Item{Key: fmt.Sprint(i), Text: fmt.Sprint("item ", i)})
	}
	return list
}

func view(d *Dialog, width, height int, focus Focus) Frame {
	d.Layout(width, height, focus)
	return d.Draw()
}

func body(n int) *Lines {
	return NewLines(func(int) (rows []string) {
		for i := range n {
			rows = append(rows, fmt.Sprint("line ", i))
		}
		return rows
	})
}

func wantFrame(t *testing.T, frame Frame, want string) {
	t.Helper()
	if got := cells.Plain(strings.Join(frame.Rows, "\n")); "\n"+got != want {
		t.Errorf("the dialog is\n%s\nwant%s", got, want)
	}
}

func TestEveryPartInItsPlace(t *testing.T) {
	d := &Dialog{Title: "Title", Body: body(2), Field: composer.New(chat.Text("日本")), Items: items(2), Note: "A note."}
	d.Items[1].RightText = "now"
	frame := view(d, 24, 20, Focused)
	wantFrame(t, frame, `
╭─ Title ──────────────╮
│ line 0               │
│ line 1               │
│                      │
│ 日本                 │
│ ❯ item 0             │
│   item 1         now │
│ A note.              │
╰──────────────────────╯`)
	if *frame.Cursor != (Point{6, 4}) {
		t.Errorf("the cursor is at %v", *frame.Cursor)
	}
	if d.ClickField(4, 3) || !d.ClickField(4, 4) || *view(d, 24, 20, Focused).Cursor != (Point{4, 4}) {
		t.Error("a click does not place the cursor in the field, and there alone")
	}
	if d.Click(6) || !d.Click(6) || d.Click(7) || d.Selected().Key != "1" {
		t.Error("a click does not select the item under it")
	}
}

func TestTheSelectedRowIsMarkedAlongItsWholeLength(t *testing.T) {
	d := &Dialog{Items: []Item{{Text: "a " + theme.Dim.Paint("b"), RightText: "c"}, {Text: "other"}}}
	marked := func(row string) (width int) {
		for _, span := range strings.Split(row, "\x1b["+string(theme.Selected))[1:] {
			text, _, _ := strings.Cut(span[strings.IndexByte(span, 'm')+1:], "\x1b")
			width += cells.Width(text)
		}
		return width
	}
	if rows := view(d, 40, 9, Focused).Rows; marked(rows[1]) != 40-Margin() || marked(rows[2]) != 0 {
		t.Errorf("the rows are %q", rows[1:3])
	}
	if rows := view(d, 40, 9, Waiting).Rows; marked(rows[1]) != 0 || strings.Contains(rows[1], "❯") {
		t.Errorf("without the keyboard, the first row is %q", rows[1])
	}
}

func TestALongBodyScrollsAndSaysWhereItIs(t *testing.T) {
	d := &Dialog{Body: body(30), Items: items(2)}
	wantFrame(t, view(d, 24, 6, Focused), `
╭──────────────────────╮
│ line 0               │
│ line 1               │
│ ❯ item 0             │
│   item 1             │
╰─────────── ↕ 1–2/30 ─╯`)
	d.Scroll(99)
	wantFrame(t, view(d, 24, 5, Arriving), `
╭──────────────────────╮
│ line 27              │
│ line 28              │
│ line 29              │
╰───────── ↕ 28–30/30 ─╯`)
}

func TestAPreviewFollowsTheListWhereThereIsRoom(t *testing.T) {
	d := &Dialog{Tall: true, Items: items(2), Preview: body(4)}
	wantFrame(t, view(d, 14, 10, Focused), `
╭────────────╮
│ ❯ item 0   │
│   item 1   │
│ ────────── │
│ line 0     │
│ line 1     │
│ line 2     │
│ line 3     │
│            │
╰────────────╯`)
	if small := strings.Join(view(d, 14, 9, Focused).Rows, "\n"); strings.Contains(small, "line") {
		t.Errorf("without room, the dialog is\n%s", small)
	}
}

func TestAStackClosesAChoiceBeforeItRunsAndTellsOfADismissal(t *testing.T) {
	var s Stack
	var events []string
	note := func(event string) func() { return func() { events = append(events, event) } }
	list := &Dialog{OnUpdate: note("fill"), OnClose: note("dismissed")}
	s.Open(list)
	s.Confirm("Sure?", "", i18n.DeleteYes, func() { note(fmt.Sprint("yes, on the list: ", s.Top() == list))() })
	s.Update()
	s.Top().Accept()
	s.Prompt("Name", " new ", func(text string) { note(text)() }).Accept()
	s.Dismiss(s.Top())
	if got := strings.Join(events, "; "); got != "fill; fill; yes, on the list: true; new; dismissed" || s.Top() != nil {
		t.Errorf("what happened: %s", got)
	}
}

func TestTheSelectionStaysInViewAndOnItsItem(t *testing.T) {
	d := &Dialog{Items: items(9)}
	d.Step(-1)
	d.Move(5)
	d.SetItems(items(12)[3:])
	wantFrame(t, view(d, 16, 4, Focused), `
╭──────────────╮
│   item 7     │
│ ❯ item 8     │
╰──────── 6/9 ─╯`)
	d.Remove("8")
	d.Page(-1)
	if got := d.Selected().Key; got != "6" {
		t.Errorf("a page up from the next item is %s", got)
	}
}

func TestAFieldHidesASecretAndLeavesRoomForAnIME(t *testing.T) {
	d := &Dialog{Field: composer.New(chat.Text("abc")), Secret: true, Placeholder: "入力"}
	if row := cells.Plain(view(d, 14, 3, Focused).Rows[1]); row != "│ ***        │" {
		t.Errorf("a secret is drawn as %q", row)
	}
	i18n.Use("ja")
	defer i18n.Use("en")
	d.Field.Set(nil)
	if row := cells.Plain(view(d, 14, 3, Focused).Rows[1]); row != "│       入力 │" {
		t.Errorf("the empty field is drawn as %q", row)
	}
}

func TestAnEnglishPlaceholderLeavesRoomWhereAnIMEIsLikely(t *testing.T) {
	defer ExpectIME(func(string) string { return "" })
	for variable, want := range map[string]string{
		"LANG=ja_JP.UTF-8": "  hint", "XMODIFIERS=@im=fcitx": "  hint", "LANG=en_US.UTF-8": "hint", "GTK_IM_MODULE=ibus": "hint",
	} {
		name, value, _ := strings.Cut(variable, "=")
		ExpectIME(func(wanted string) string { return map[string]string{name: value}[wanted] })
		if got := cells.Plain(Placeholder("hint", 6)); got != want {
			t.Errorf("with %s the placeholder is %q", variable, got)
		}
	}
}

func TestTheBodyIsDrawnOnceForEachWidthAndWidthRule(t *testing.T) {
	defer cells.SetAmbiguousWide(false)
	draws := 0
	d := &Dialog{Body: NewLines(func(width int) []string {
		draws++
		return cells.Wrap("①②③④⑤", width)
	})}
	d.Layout(11, 9, Focused)
	d.Layout(11, 5, Waiting)
	cells.SetAmbiguousWide(true)
	wantFrame(t, view(d, 11, 9, Focused), "\n+---------+\n| ①②③  |\n| ④⑤    |\n+---------+")
	if draws != 2 {
		t.Errorf("the body was drawn %d times", draws)
	}
}

func TestAnyDialogFitsAndDrawingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		some := func(most int) int { return rapid.IntRange(0, most).Draw(t, "n") }
		d := &Dialog{Title: strings.Repeat("題", some(40)), Body: body(some(30)), Items: items(some(30)), Empty: "none", Tall: some(1) == 1}
		d.Note = strings.Repeat("note ", some(20))
		if some(1) == 1 {
			d.Preview = body(some(30))
		}
		if some(1) == 1 {
			d.Field, d.Multiline = composer.New(chat.Text(strings.Repeat("text\n", some(9)))), some(1) == 1
		}
		for range 10 {
			[]func(int){d.Move, d.Scroll, d.Page, func(n int) { d.Click(n) }, func(n int) { d.SetItems(items(n + 9)) }}[some(4)](some(18) - 9)
			d.Draw() // Even before the next Layout, it must not fail.
			width, height := 10+some(70), 3+some(30)
			d.Layout(width, height, Focus(some(2)))
			before := fmt.Sprintf("%+v %+v", *d, d.Field)
			frame := d.Draw()
			if fmt.Sprintf("%+v %+v", *d, d.Field) != before || !reflect.DeepEqual(d.Draw(), frame) {
				t.Fatal("Draw changed the dialog")
			}
			misfit := func(row string) bool { return cells.Width(row) != width }
			if len(frame.Rows) != d.Height() || len(frame.Rows) > height || d.Tall && len(frame.Rows) < height || slices.ContainsFunc(frame.Rows, misfit) {
				t.Fatalf("in %d×%d the dialog is\n%s", width, height, strings.Join(frame.Rows, "\n"))
			}
		}
	})
}
