package chat

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestChips(t *testing.T) {
	for _, c := range []struct{ pasted, label string }{
		{"one line\n", ""},
		{strings.Repeat("語", 200), ""},
		{strings.Repeat("語", 201), "[Clipboard #7 | 201 chars, 1 lines]"},
		{"a\tb", "[Clipboard #7 | 3 chars, 1 lines]"},
		{"a\n🙂\n", "[Clipboard #7 | 4 chars, 2 lines]"},
		{"a\r🙂\r", "[Clipboard #7 | 4 chars, 2 lines]"},
		{"a\r\n\xff\r\n", "[Clipboard #7 | 4 chars, 2 lines]"},
		{strings.Repeat("a\n", 1000), "[Clipboard #7 | 2000 chars, 1000 lines]"},
	} {
		text, label := Normalize(c.pasted), ""
		if NeedsChip(text, 200) {
			label = Paste(7, text).Label()
		}
		if label != c.label || !utf8.ValidString(text) {
			t.Errorf("%.20q: got %q, want %q", c.pasted, label, c.label)
		}
	}
}

func TestFlattenAddsNothing(t *testing.T) {
	message := []Segment{Text("見て🙂"), Paste(3, "a\nb\n"), {Kind: SegmentFile, Path: "x.go"}, Text(" "), {Kind: SegmentImage, Path: "/tmp/y.png"}}
	if got, want := Flatten(message), "見て🙂a\nb\nx.go /tmp/y.png"; got != want {
		t.Errorf("Flatten: got %q, want %q", got, want)
	}
	if got, want := Labels(message), "見て🙂[Clipboard #3 | 4 chars, 2 lines]@x.go [Image y.png]"; got != want {
		t.Errorf("Labels: got %q, want %q", got, want)
	}
	if LastPaste(message) != 3 || Blank(message[1:2]) || !Blank([]Segment{Text(" \u3000\n")}) {
		t.Error("LastPaste or Blank is wrong")
	}
}

func TestTitle(t *testing.T) {
	for want, message := range map[string][]Segment{
		"Why does it fail?":     {Text(" Why does"), Paste(1, "log\nlog"), Text("it\nfail?")},
		"only a paste":          {Text(" "), Paste(1, "only\ta\npaste\n")},
		strings.Repeat("語", 80): {Text(strings.Repeat("語", 5000))},
	} {
		if got := Title(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHeadAndTailNeverCutACharacter(t *testing.T) {
	const text = "a語🙂é"
	for n := -1; n <= len(text)+1; n++ {
		head, tail := Head(text, n), Tail(text, n)
		if !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) {
			t.Errorf("%d bytes: %q and %q are not its ends", n, head, tail)
		}
		for _, end := range []string{head, tail} {
			if !utf8.ValidString(end) || len(end) > max(n, 0) || len(end) <= n-utf8.UTFMax {
				t.Errorf("%d bytes: got %q", n, end)
			}
		}
	}
}

func TestAppendKeepsEarlierTextAndFollowsAReplacement(t *testing.T) {
	b := &Block{Text: "a"}
	b.Append("b")
	earlier := b.Text
	b.Text = "x"
	b.Append("y")
	if earlier != "ab" || b.Text != "xy" {
		t.Errorf("got %q, then %q", earlier, b.Text)
	}
}
