package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

func plain(lines []string) string {
	for i, line := range lines {
		lines[i] = strings.TrimRight(cells.Plain(line), " ")
	}
	return strings.Join(lines, "\n")
}

func repeat(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestLayout(t *testing.T) {
	for source, want := range map[string]string{
		"":                                          "",
		"# Title\ntext\n\n\n\nmore\nlines":          "Title\ntext\n\nmore\nlines",
		"List<T> and <div>\n<!-- kept -->":          "List<T> and <div>\n<!-- kept -->",
		"a &amp; b \\* `&amp;` 2 * 3 a_b_c":         "a & b * &amp; 2 * 3\na_b_c",
		"[a]: b\n\nsee [a]":                         "[a]: b\n\nsee [a]",
		"- one\n  - two and then some more\n\n- 3":  "• one\n  • two and then some\n    more\n\n• 3",
		"9. a\n9. b\n- [x] c\n- [ ] d\n-":           "9. a\n10. b\n• [x] c\n• [ ] d\n•",
		"> a\n>\n> - b":                             "┃ a\n┃\n┃ • b",
		"1. a\n   ```\n   \tb\n\n   c\n   ```\n***": "1. a\n   │     b\n   │\n   │ c\n" + strings.Repeat("─", 24),
		"これはとても長い文章です。次の文、です":                                            "これはとても長い文章で\nす。次の文、です",
		"|名前|n|\n|-|-:|\n|a<br>b|100|":                                   "名前 │   n\n─────┼────\na    │ 100\nb    │",
		"|a|b|\n|-|-|\n|x|one two three four five|":                      "a │ b\n──┼─────────────────────\nx │ one two three four\n  │ five",
		"|a|b|c|\n|-|-|-|\n|first cell|second cell|third cell|\n|1|2|3|": "a: first cell\nb: second cell\nc: third cell\n\na: 1\nb: 2\nc: 3",
	} {
		if got := plain(Render(source, 24)); got != want {
			t.Errorf("%q is drawn as\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestStyles(t *testing.T) {
	under := theme.Underline.Paint
	for source, want := range map[string]string{
		"これは**「重要」**です":             "これは" + theme.Bold.Paint("「重要」") + "です",
		"**注意：**Goでは**`x`**を":       theme.Bold.Paint("注意：") + "Goでは" + theme.Bold.And(theme.Code).Paint("x") + "を",
		"1~3件、5~7件":                 "1~3件、5~7件",
		"## a\n> b":                 theme.Heading.And(theme.Bold).Paint("a") + "\n" + theme.Dim.Paint("┃ ") + theme.Italic.Paint("b"),
		"*a* ~~b~~":                 theme.Italic.Paint("a") + " " + theme.Strike.Paint("b"),
		"[a](https://a.test/日)":     cells.Link("https://a.test/%E6%97%A5", under("a")+" "+theme.Dim.Paint("(https://a.test/日)")),
		"at https://a.test/x.":      "at " + cells.Link("https://a.test/x", under("https://a.test/x")) + ".",
		"[a](file:///etc/passwd)":   under("a") + " " + theme.Dim.Paint("(file:///etc/passwd)"),
		"[a](http://a&#27;c)":       under("a") + " " + theme.Dim.Paint("(http://a)"),
		"a &#27;&#x9b;&#x202e;\a":   "a ",
		"```go\nreturn 1 // c\n```": theme.Dim.Paint("│ ") + theme.Keyword.Paint("return") + " " + theme.Number.Paint("1") + " " + theme.Dim.Paint("// c"),
		"```nosuch\nreturn 1\n```":  theme.Dim.Paint("│ ") + "return 1",
	} {
		if got := strings.Join(Render(source, 80), "\n"); got != want {
			t.Errorf("%q is drawn as %q, want %q", source, got, want)
		}
	}
}

func TestAClosedBlockIsColouredAcrossLines(t *testing.T) {
	lines := Render("```go\n/*\nreturn\n*/\n```", 80)
	if !strings.HasSuffix(lines[1], theme.Dim.Paint("return")) {
		t.Errorf("got %q", lines)
	}
}

func TestDeepNestingStopsIndenting(t *testing.T) {
	for _, marker := range []string{"> ", "- ", "1. ", "> - ", "*", "[", "![a"} {
		got := plain(Render(strings.Repeat(marker, 10_000)+"end", 60))
		if !strings.Contains(strings.ReplaceAll(got, "\n", ""), "end") || strings.Contains(got, "…") {
			t.Errorf("%q: the text is lost", marker)
		}
	}
}

func TestATableOfTooManyColumnsStaysText(t *testing.T) {
	for columns, wantText := range map[int]bool{maxColumns: false, maxColumns + 1: true} {
		source := strings.Repeat("|a", columns) + "|\n" + strings.Repeat("|-", columns) + "|\nb"
		if got := plain(Render(source, 200)); (got == source) != wantText {
			t.Errorf("%d columns are drawn as\n%s", columns, got)
		}
	}
}

// long has blocks that do not fit in one piece.
func long(n int) map[string]string {
	return map[string]string{
		"prose":     repeat("## Part %d\n\nSome **bold** text, with `code` and more.\n\n", n),
		"paragraph": repeat("line %d of one paragraph\n", n),
		"fence":     "```go\n" + repeat("\tx := f(%d) // note\n\n", n),
		"table":     "| name | n |\n|---|--:|\n" + repeat("| row | %06d |\n", n),
		"list":      repeat("1. item %d\n   - inner\n\n", n),
		"numbered":  repeat("%d0. item\n    1. a\n    1. b\n", n),
		"inner":     "7. a\n   > - b\n" + repeat("   >   1. item %d\n", n) + "7. c\n",
		"quoted":    "- a\n\n   ~~~\n" + repeat("    - %d\n   ```\n", n) + "   ~~~\n- b\n",
		"crlf":      repeat("- \x1b[1mitem %d\r\n", n),
	}
}

func TestPiecesDoNotShow(t *testing.T) {
	for name, source := range long(400) {
		for shift := range 8 { // Move the cuts over each kind of line.
			source := strings.Repeat("x", shift*3) + "\n***\n" + source
			whole := renderer{tree: piece{}.parse(cells.Clean(source))}
			want := strings.Split(plain(cells.Draw(whole.children(whole.root, 40, 0), 40)), "\n")
			got := strings.Split(plain(Render(source, 40)), "\n")
			for i := range max(len(got), len(want)) {
				if i >= len(got) || i >= len(want) || got[i] != want[i] {
					t.Fatalf("%s: from row %d, got %q, want %q", name, i, got[i-1:min(i+2, len(got))], want[i-1:min(i+2, len(want))])
				}
			}
		}
	}
}

func TestAVeryLongLineLosesNothing(t *testing.T) {
	for _, c := range []struct{ before, unit string }{{"", "word # "}, {"- ", "日本語。"}, {"```\n", "x``` "}, {"> ", "👨‍👩‍👧"}} {
		line := strings.TrimSpace(strings.Repeat(c.unit, 3000))
		var d Doc
		d.Grow(c.before + line)
		var back strings.Builder
		for i := range d.Len() {
			for _, row := range d.Rows(i, 50) {
				if strings.HasPrefix(row.Text, "。") {
					t.Errorf("a row starts with %q", row.Text)
				}
				back.WriteString(row.Gap + cells.Plain(row.Text))
			}
		}
		if got := strings.TrimLeft(back.String(), "\n- "); got != line {
			t.Errorf("%q: %d bytes came back as %d", c.unit, len(line), len(got))
		}
	}
}

func TestCodeBlocks(t *testing.T) {
	big, wide := repeat("\tline %d\n\n", 2000)+"end", repeat("%d ", 5000)
	source := "`no`\n\n```sh\ngo test \\\n\t./...\n```\n- a\n  ```\n  b\n   c\n  ```\n\ntext\n\n    indented\n\n```\n" + big + "\n```\n```\n" + wide + "\n```\n~~~\nopen"
	want := []string{"go test \\\n\t./...", "b\n c", "indented", big, wide, "open"}
	if got := CodeBlocks(source); !slices.Equal(got, want) {
		t.Errorf("got %.40q, want %.40q", got, want)
	}
}

var fragments = []string{
	"\n", "\n", "\n\n", "\r\n", "word ", "日本語。", "# ", "- ", "1. ", "> ", "  ", "    ", "\t", "```", "```go\n", "~~~\n", "---", "===",
	"| a | b |\n", "|-|-|\n", "**", "`", "[a](http://b)", "<T>", "&#27;", `\`, "$$\n", "_", "\x1b[1m", "\x1b]0;", "\xff",
}

func TestStreamedEqualsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var source string
		for range rapid.IntRange(1, 30).Draw(t, "parts") {
			unit := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 1, 4).Draw(t, "unit"), "")
			source += strings.Repeat(unit, rapid.SampledFrom([]int{1, 1, 1, 1, 1, 1, 1, 2, 20, 400}).Draw(t, "times"))
		}
		var streamed, whole Doc
		whole.Grow(source)
		step := rapid.IntRange(1, 50).Draw(t, "step") + len(source)/40
		for end := 0; end < len(source); end += step {
			streamed.Grow(source[:end])
		}
		streamed.Grow(source)
		if streamed.Len() != whole.Len() {
			t.Fatalf("%d pieces streamed, and %d whole", streamed.Len(), whole.Len())
		}
		for i := range whole.Len() {
			if got, want := streamed.Rows(i, 30), whole.Rows(i, 30); !slices.Equal(got, want) {
				t.Fatalf("piece %d streamed is %+v, and whole %+v", i, got, want)
			}
		}
	})
}

func TestPiecesAreBounded(t *testing.T) {
	sources := long(2000)
	sources["line"], sources["blank"] = strings.Repeat("x", 100_000), strings.Repeat("\n", 100_000)
	sources["not UTF-8"], sources["one cluster"] = strings.Repeat("\x80", 100_000), strings.Repeat("\u0301", 50_000)
	for name, source := range sources {
		var d Doc
		d.Grow(source)
		for i := range d.Len() {
			if size, prelude := len(d.Source(i)), len(d.piece(i).prelude); size > maxPiece || prelude > 100 {
				t.Fatalf("%s: piece %d has %d bytes behind %d", name, i, size, prelude)
			}
		}
	}
}

func TestEnding(t *testing.T) {
	for n, want := range map[int]string{2: "b\nc", 4: "a\n\nb\nc"} {
		if lines, whole := Ending("a\n\nb\nc", 20, n); plain(lines) != want || whole != (n == 4) {
			t.Errorf("the last %d rows are %q, whole: %v", n, lines, whole)
		}
	}
}
