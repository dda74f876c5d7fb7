package diff

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
)

func plain(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("\n" + strings.TrimRight(cells.Plain(line), " "))
	}
	return text.String()
}

func draw(path, diff string, width int) []string {
	return NewApproval([]chat.FileChange{{Path: path, Diff: diff}}).Layout(width, 100_000)
}

func (v *View) lineOf(row Row) Line {
	if row.At < 0 {
		return Line{Kind: Heading}
	}
	return v.file(row.File).LineAt(row.At)
}

func (v *View) scrollToEnd() {
	v.Show(len(v.changes)-1, math.MaxInt32)
	v.Scroll(math.MaxInt32)
}

func TestLayout(t *testing.T) {
	const diff = "@@ -8,3 +8,3 @@\n a\n-old\n+a new line that has to wrap\n\n@@ -99 +99,2 @@ func f() {\n-z\n\\ No newline at end of file\n+z\n+y\n"
	got := plain(NewApproval([]chat.FileChange{{Path: "a.txt", Diff: diff}, {Path: "b\x1b[8m\n"}, {Path: "c", Diff: "@@\n+evil()\rgood()\r\nstray"}}).Layout(32, 99))
	want := `
a.txt  +3 −2
   8   a
   9 − old
   9 + a new line that has to
     + wrap
  10
     ⋮ func f() {
  99 − z
       No newline at the end of
       the file
  99 + z
 100 + y

b\x1b[8m\n

c  +1 −0
+ evil()\x0dgood()
  stray`
	if got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestChangedRowsAreTintedFromEndToEndUnderTheirSyntax(t *testing.T) {
	rows := draw("a.go", "@@ -1,3 +1,3 @@\n /*\n-if\n+*/ if\n \treturn\n", 30)[1:]
	for y, tint := range map[int]theme.Style{1: theme.Removed, 2: theme.Added} {
		untinted := regexp.MustCompile(`\x1b\[[0-9;]*48;5;[0-9;]*m[^\x1b]*\x1b\[m`).ReplaceAllString(rows[y], "")
		if cells.Width(rows[y]) != 30 || untinted != "" || !strings.HasSuffix(rows[y], " \x1b[m") || !strings.Contains(rows[y], string(tint)) {
			t.Errorf("row %d is %q", y, rows[y])
		}
	}
	if !strings.Contains(rows[2], theme.Added.And(theme.Keyword).Paint("if")) || !strings.Contains(rows[3], theme.Keyword.Paint("return")) {
		t.Errorf("no keyword is coloured in %q", rows[2:])
	}
}

func TestChangedWordsAreMarked(t *testing.T) {
	marked := regexp.MustCompile(`\x1b\[(?:` + string(theme.AddedWord+"|"+theme.RemovedWord) + `)m([^\x1b]*)\x1b\[m`)
	for diff, want := range map[string]string{
		"-total += item.Price\n+total += item.Price * item.Count\n": "total += item.Price|total += item.Price[ * item.Count]",
		"-let a = one two;\n+let a = three four;\n":                 "let a = [one two];|let a = [three four];",
		"-x := f(1)\n+// a note\n+x := f(2)\n":                      "x := f([1])|// a note|x := f([2])",
		"-nothing alike here\n+quite another thing\n":               "nothing alike here|quite another thing",
		"-請求書の合計を丸める\n+請求書の小計を丸める\n":                                "請求書の[合計]を丸める|請求書の[小計]を丸める",
		"-same text\r\n+same text\n":                                `same text[\x0d]|same text`,
		"-same text \n+same text\n":                                 "same text[ ]|same text",
	} {
		var got []string
		for _, row := range NewFile(chat.FileChange{Diff: "@@\n" + diff}).Rows(0, 80) {
			got = append(got, cells.Plain(marked.ReplaceAllString(row.Text, "[$1]")))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnApprovalHidesNothingUnderEitherWidthRule(t *testing.T) {
	defer cells.SetAmbiguousWide(false)
	piece := rapid.SampledFrom([]string{"a", "touch ", "①→", "Я", "日本", "\t", "\r", "\x1b[8m", "\u202e", "\"", "/*", "\n+", "\n-", "\n ", strings.Repeat("x①", 1500)})
	rapid.Check(t, func(t *rapid.T) {
		body := "+" + strings.Join(rapid.SliceOfN(piece, 0, 20).Draw(t, "diff"), "")
		width := rapid.IntRange(20, 100).Draw(t, "width")
		cells.SetAmbiguousWide(false)
		rows := draw("a.go", "@@ -1 +1 @@\n"+body, width)[1:]
		cells.SetAmbiguousWide(true)
		var got, want string
		for _, row := range rows {
			row = strings.TrimRight(cells.Plain(row), " ")
			got += strings.TrimLeft(row[:cells.Fit(row, width-1)], " 0123456789+−")
		}
		for line := range strings.SplitSeq(body, "\n") {
			want += cells.Reveal(line[1:])
		}
		for _, kept := range []string{"a", "t", "h", "①", "→", "Я", "本", "[", "/", `"`} {
			if strings.Count(got, kept) != strings.Count(want, kept) {
				t.Fatalf("%q is lost from%s", kept, plain(rows))
			}
		}
	})
}

// edited returns a file's lines before and after some changes, and the diff between them.
func edited(lines int) (before, after []string, change Change) {
	for i := range lines {
		line := fmt.Sprintf("\tx%d := f(%d) // %s\n", i, i, strings.Repeat("note ", i%9))
		before = append(before, line)
		switch i % 20 {
		case 5:
		case 6, 7:
			after = append(after, strings.Replace(line, "f(", "g(", 1), "\tmore()\n")
		default:
			after = append(after, line)
		}
	}
	diff := udiff.Unified("a", "b", strings.Join(before, ""), strings.Join(after, ""))
	return before, after, Change{FileChange: chat.FileChange{Path: "a.go", Diff: strings.TrimPrefix(diff, "--- a\n+++ b\n")}}
}

func TestEachRowOfAViewKnowsItsFileAndLine(t *testing.T) {
	before, after, change := edited(90)
	long := Change{FileChange: chat.FileChange{Path: "b", Diff: "@@ -0,0 +1 @@\n+" + strings.Repeat("long ", 2000) + "\n"}}
	changes := []Change{change, {FileChange: chat.FileChange{Path: "empty"}, Note: "binary"}, long}
	whole := NewView(changes)
	whole.SetSize(40, 10_000)
	all := whole.rows
	for _, row := range all {
		line := whole.lineOf(row)
		switch {
		case line.Kind == Heading || line.Kind == HunkStart:
		case row.File == 2:
			if line.New != 1 || line.Text != strings.Repeat("long ", 2000) {
				t.Fatalf("a row of the long line is of line %d, with %d bytes", line.New, len(line.Text))
			}
		case line.Old > 0 && before[line.Old-1] != line.Text+"\n", line.New > 0 && after[line.New-1] != line.Text+"\n",
			(line.Old == 0) != (line.Kind == Added), (line.New == 0) != (line.Kind == Removed), !strings.Contains(line.Text, cells.Plain(row.Text)):
			t.Fatalf("%q is of %+v", row.Text, line)
		}
	}

	v := NewView(changes)
	v.SetSize(40, 7)
	for top := range len(all) - 6 {
		if !slices.Equal(v.rows, all[top:top+7]) {
			t.Fatalf("on the way down, row %d is %q", top, v.rows[0].Text)
		}
		v.Scroll(1)
	}
	v.ShowFile(0)
	v.scrollToEnd()
	for top := len(all) - 7; top >= 0; top-- {
		if !slices.Equal(v.rows, all[top:top+7]) {
			t.Fatalf("on the way up, row %d is %q", top, v.rows[0].Text)
		}
		v.Scroll(-1)
	}
}

func TestAViewKeepsItsLineThroughAResize(t *testing.T) {
	_, _, change := edited(60)
	v := NewView([]Change{change, change})
	v.SetSize(80, 5)
	v.Show(1, strings.Index(change.Diff, "x44 "))
	for _, width := range []int{80, 25, 120} {
		v.SetSize(width, 5)
		if top := v.rows[0]; top.File != 1 || v.lineOf(top).Old != 45 {
			t.Errorf("at %d columns the top is %+v", width, v.lineOf(top))
		}
	}
}

func TestAPaneStartsAtTheFirstChangeAndScrollsThroughTheTextAroundIt(t *testing.T) {
	p := NewApproval([]chat.FileChange{{Path: "src/a.txt", Diff: "@@ -1,5 +1,5 @@\n a\n b\n c\n-d\n+e\n f\n"}})
	p.Above, p.Below, p.SkipContext = "Why", func(int) string { return "Grants" }, true
	want := func(height int, rows, position string) {
		t.Helper()
		if got := plain(p.Layout(30, height)); got != rows || p.Position() != position {
			t.Errorf("the pane is at %q:%s", p.Position(), got)
		}
	}
	if all, some := p.Height(30, 99), p.Height(30, 4); all != 10 || some != 4 {
		t.Errorf("it counts %d rows, and %d of at most 4", all, some)
	}
	want(2, "\n 4 − d\n 4 + e", "a.txt ↕ 91%")
	want(8, "\nWhy\n\nsrc/a.txt  +1 −1\n 1   a\n 2   b\n 3   c\n 4 − d\n 4 + e", "a.txt ↕ 91%")
	want(2, "\n 4 − d\n 4 + e", "a.txt ↕ 91%")
	p.Scroll(1)
	want(2, "\n 4 + e\n 5   f", "a.txt ↕ 99%")
	p.Scroll(9)
	want(2, "\n 5   f\nGrants", "a.txt ↕ 100%")
	p.Scroll(-99)
	want(2, "\nWhy\n", "a.txt ↕ 0%")
}

func TestTheEndOfALongApprovalIsColoured(t *testing.T) {
	p := NewApproval([]chat.FileChange{{Path: "a.go", Diff: "@@\n" + strings.Repeat("+return\n", 5000)}})
	p.Height(80, 20)
	p.Layout(80, 20)
	p.scrollToEnd()
	if last := p.Layout(80, 20)[19]; !strings.Contains(last, theme.Added.And(theme.Keyword).Paint("return")) || len(p.pieces) > 6 {
		t.Errorf("after %d pieces, the last row is %q", len(p.pieces), last)
	}
}

func huge() map[string][]Change {
	_, _, small := edited(20)
	hunk := small.Diff[strings.Index(small.Diff, "\n")+1:]
	one := Change{FileChange: chat.FileChange{Path: "a.go", Diff: "@@ -1 +1 @@\n" + strings.Repeat(hunk, 100_000/strings.Count(hunk, "\n"))}}
	return map[string][]Change{"lines=100000": {one}, "files=20000": slices.Repeat([]Change{small}, 20_000)}
}

func TestAViewLaysOutOnlyWhatIsInView(t *testing.T) {
	for name, changes := range huge() {
		v := NewView(changes)
		v.SetSize(100, 40)
		v.scrollToEnd()
		if len(v.rows) != 40 || len(v.pieces) > 20 || len(v.files) > 10 {
			t.Errorf("%s: %d rows took %d pieces of %d files", name, len(v.rows), len(v.pieces), len(v.files))
		}
	}
}

func BenchmarkView(b *testing.B) {
	for name, changes := range huge() {
		b.Run(name+"/open", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				NewView(changes).SetSize(120, 40)
			}
		})
		b.Run(name+"/resize", func(b *testing.B) {
			v := NewView(changes)
			for i := 0; b.Loop(); i++ {
				v.SetSize(80+i%40, 40)
			}
		})
	}
}
