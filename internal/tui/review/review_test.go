package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/diff"
)

func TestCommentsComeBackFromTheirChip(t *testing.T) {
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"word", "\n", "\n\n", "### ", "> ", "語", " "}), 1, 6), func(parts []string) string {
		return strings.TrimSpace(strings.Join(parts, ""))
	})
	rapid.Check(t, func(t *rapid.T) {
		var comments Comments
		for n := range 3 {
			lines := []diff.Line{{Kind: diff.Removed, Old: n + 1, Text: "### gone"}, {Kind: diff.Added, New: n + 1, Text: "> come\r"}}
			c := On("a\n\n### b.go", lines[:rapid.IntRange(0, 2).Draw(t, "lines")])
			c.Text = text.Draw(t, "text")
			comments = comments.With(c)
		}
		if back, _ := Parse(comments.String()); !slices.Equal(back, comments) {
			t.Fatalf("%q comes back as %q", comments, back)
		}
	})
}

func change(path string, hunks, lines int) diff.Change {
	var text strings.Builder
	for h := range hunks {
		fmt.Fprintf(&text, "@@ -%d,2 +%[1]d,%d @@\n same\n-gone %s\n", 1+h*(lines+9), lines+1, strings.Repeat("語 ", h%4*40))
		for n := range lines {
			fmt.Fprintf(&text, "+total%d := price * count\n", n)
		}
	}
	return diff.Change{FileChange: chat.FileChange{Path: path, Diff: text.String()}}
}

func TestTheCursorStaysInViewAndEveryRowFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		changes := []diff.Change{change("src/deep/down/a.txt", 4, 9), {FileChange: chat.FileChange{Path: "logo.png"}}, change("b.txt", 1, 30)}
		b, width, height := New(changes, ""), 80, 20
		direction := rapid.SampledFrom([]int{-1, 1})
		t.Repeat(map[string]func(*rapid.T){
			"resize": func(t *rapid.T) {
				width, height = rapid.IntRange(36, 140).Draw(t, "width"), rapid.IntRange(2, 40).Draw(t, "height")
			},
			"step":   func(t *rapid.T) { b.Step(direction.Draw(t, "direction")) },
			"hunk":   func(t *rapid.T) { b.StepHunk(direction.Draw(t, "direction")) },
			"file":   func(t *rapid.T) { b.GoToFile(rapid.IntRange(-1, 3).Draw(t, "file")) },
			"scroll": func(t *rapid.T) { b.Scroll(rapid.IntRange(-30, 30).Draw(t, "rows")) },
			"click": func(t *rapid.T) {
				b.Click(rapid.IntRange(0, width).Draw(t, "x"), rapid.IntRange(0, height-1).Draw(t, "y"))
			},
			"range": func(*rapid.T) { b.ToggleRange() },
			"end":   func(*rapid.T) { b.GoToEnd() },
			"find": func(t *rapid.T) {
				b.SetQuery(rapid.SampledFrom([]string{"語", "TOTAL2", "logo", "absent"}).Draw(t, "query"))
				b.Find(direction.Draw(t, "direction"), false)
			},
			"comment": func(*rapid.T) {
				c := On(changes[b.Cursor().File].Path, b.Selected())
				c.Text = "one\ntwo"
				b.SetComments(b.comments.With(c))
			},
			"reload": func(*rapid.T) {
				before := b
				b = New(changes, "")
				b.Resume(before.Reader)
				if b.Cursor() != before.Cursor() {
					t.Fatalf("the cursor has moved from %v to %v", before.Cursor(), b.Cursor())
				}
			},
			"": func(t *rapid.T) {
				rows := b.Layout(width, height)
				screen := cells.Plain(strings.Join(rows, "\n"))
				if len(rows) != height || strings.Count(screen, "❯") != 1 || slices.ContainsFunc(rows, func(row string) bool { return cells.Width(row) > width }) {
					t.Fatalf("at %v in %dx%d:\n%s", b.Cursor(), width, height, screen)
				}
			},
		})
	})
}

func BenchmarkReview(b *testing.B) {
	wide := make([]diff.Change, 20_000)
	for i := range wide {
		wide[i] = change(fmt.Sprintf("src/%d/handler.go", i), 1, 3)
	}
	for name, changes := range map[string][]diff.Change{"20000 files": wide, "100000 lines": {change("total.go", 1, 100_000)}} {
		body := New(changes, "")
		b.Run("open/"+name, func(b *testing.B) {
			for b.Loop() {
				New(changes, "").Layout(120, 40)
			}
		})
		b.Run("resize/"+name, func(b *testing.B) {
			for n := 0; b.Loop(); n++ {
				body.Layout(120+n%2, 40)
			}
		})
		b.Run("search in vain/"+name, func(b *testing.B) {
			body.SetQuery("absent")
			for b.Loop() {
				body.Find(1, true)
			}
		})
	}
}
