package cells_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"

	"tasuki/internal/cells"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\nc":                     "a\tb\nc",
		"a\x1b[2Jb\x1b[38;5;1mc":      "abc",
		"a\x1b]0;title\ab":            "ab",
		"a\x1b]52;c;aGk=\x1b\\b":      "ab",
		"a\x1bPq\x1b[31mb":            "ab",
		"a\x1b]0;never ends\nb":       "a\nb",
		"a\x1b(Bb\x1bcc\x1b日":         "abc日",
		"one\n10%\r90%":               "one\n90%",
		"10%\r\x1b[K90%\r\ndone\r":    "90%\ndone",
		"a\x00\a\b\x7f\u009b\u0085b":  "ab",
		"a\u202eb\u2066c\u200f\u2028": "abc",
		"a\xffb":                      "a\uFFFDb",
		"👨‍👩‍👧 ❤️":                    "👨‍👩‍👧 ❤️",
	} {
		if got := cells.Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestASplitSequenceLeavesNoLitter(t *testing.T) {
	const stream = "ok\x1b]0;title\x1b\\\x1b[1;31m\x1b(B"
	for end := len("ok"); end <= len(stream); end++ {
		if got := cells.Clean(stream[:end]); got != "ok" {
			t.Errorf("Clean(%q) = %q", stream[:end], got)
		}
	}
}

func TestRevealHidesNothing(t *testing.T) {
	if got, want := cells.Reveal("rm x\recho \x1b[8m\u202e\u0600\u200b\n"), `rm x\x0decho \x1b[8m\u202e\u0600\u200b`+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLine(t *testing.T) {
	if got := cells.Line("\n a  b \n\tc\x1b[2J\n"); got != "a  b c" {
		t.Errorf("got %q", got)
	}
	if got := cells.Line(strings.Repeat("日", 1<<20)); len(got) > 4096 {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestWidth(t *testing.T) {
	for text, want := range map[string]int{
		"ab日本": 6, "\x1b[1mab\x1b[m": 2, cells.Link("https://a.test", "ab"): 2, "\ta": 5,
		"○─…→": 4, "❤️": 2, "👨‍👩‍👧": 2, "ｶﾞ": 2, "e\u0301": 1, "1️⃣": 2,
	} {
		if got := cells.Width(text); got != want {
			t.Errorf("Width(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestPinPutsTheCursorAfterEachCluster(t *testing.T) {
	if got, width := cells.Pin("日❤️a\x1b[1m👨‍👩‍👧|"); got != "日\x1b[2X❤️\x1b[5Ga\x1b[1m\x1b[2X👨‍👩‍👧\x1b[8G|" || width != 8 {
		t.Errorf("got %q, %d cells", got, width)
	}
}

// The width libraries read the environment before main, so this takes a process.
func TestEastAsianLocales(t *testing.T) {
	for _, setting := range []string{"LC_ALL=ja_JP.UTF-8", "RUNEWIDTH_EASTASIAN=1"} {
		cmd := exec.Command(os.Args[0], "-test.run=^(TestWidth|TestAnyTextFits)$")
		cmd.Env = []string{setting}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", setting, err, out)
		}
	}
}

func TestCutPadAndMark(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{cells.Cut("abcd", 4), "abcd"},
		{cells.Cut("abcde", 4), "abc…"},
		{cells.Cut("abc", 0), ""},
		{cells.Cut("\x1b[1mabcde\x1b[m", 3), "\x1b[1mab…\x1b[m"},
		{cells.Cut(cells.Link("x", "abcde"), 3), cells.Link("x", "ab…")},
		{cells.Pad("日本語", 4), "日… "},
		{cells.Pad("\ta", 6), "    a "},
		{cells.Under("a\x1b[1mb\x1b[m", "7"), "\x1b[7ma\x1b[m\x1b[7;1mb\x1b[m"},
		{cells.Highlight("\x1b[1mabc\x1b[md", "7", "4", []cells.Span{{From: 1, To: 2}, {From: 3, To: 4}}), "\x1b[7;1ma\x1b[m\x1b[4;1mb\x1b[m\x1b[7;1mc\x1b[m\x1b[4md\x1b[m"},
		{cells.Mark("\x1b[1mabc\x1b[m", 1, 2, "7"), "\x1b[1ma\x1b[m\x1b[7mb\x1b[m\x1b[1mc\x1b[m"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":                           {""},
		"one two three\n\nfour":      {"one two", "three", "", "four"},
		"  abcdefghijk":              {"  abcdef", "ghijk"},
		"go test ./...":              {"go test", "./..."},
		"これです。次へ":                    {"これで", "す。次へ"},
		"これは「重要」":                    {"これは", "「重要」"},
		"abcdefgh。":                  {"abcdefg", "h。"},
		"\x1b[1mone two\x1b[m three": {"\x1b[1mone two\x1b[m", "three"},
		"a Goで書く":                    {"a Goで書", "く"},
		"\x1b[1mbold words\x1b[m":    {"\x1b[1mbold\x1b[m", "\x1b[1mwords\x1b[m"},
	} {
		if got := cells.Wrap(text, 8); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAnyTextFits(t *testing.T) {
	pieces := []string{"a", "word", " ", "  ", "\t", "日本", "。", "「", "○", "👨‍👩‍👧", "❤️", "e\u0301", "ｶﾞ", "🇯🇵", "\x1b[1m", "\x1b[m", cells.Link("x", "a b")}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "text"), "") + "z"
		width := rapid.IntRange(0, 30).Draw(t, "width")
		if got := cells.Width(cells.Pad(text, width)); got != width {
			t.Fatalf("Pad gave %d cells", got)
		}
		var back string
		for _, row := range cells.Rows(text, width) {
			back += row.Gap + cells.Plain(row.Text)
			if line := row.Draw(width); cells.Width(line) > width {
				t.Fatalf("%q is too wide", line)
			}
		}
		if back != "\n"+cells.Plain(text) {
			t.Fatalf("unwrapped to %q", back)
		}
	})
}

func TestAmbiguousWidthFollowsTheSwitch(t *testing.T) {
	cells.SetAmbiguousWide(true)
	defer cells.SetAmbiguousWide(false)
	if got := cells.Width("①→─a日✓"); got != 10 {
		t.Errorf("got %d cells", got)
	}
	if got := cells.Pad("①②③", 5) + cells.Rule(5); got != "①… ──" {
		t.Errorf("got %q", got)
	}
}

func TestEveryCharacterIsAsWideAsTheLibrarySays(t *testing.T) {
	defer cells.SetAmbiguousWide(false)
	for _, wide := range []bool{false, true} {
		cells.SetAmbiguousWide(wide)
		rule := runewidth.Condition{EastAsianWidth: wide, StrictEmojiNeutral: true}
		for r := '\u00a0'; r <= 0xffff; r++ {
			text := "─" + string(r)
			if got, want := cells.Width(string(r)), rule.StringWidth(string(r)); got != want {
				t.Fatalf("%U takes %d cells, want %d", r, got, want)
			}
			clusters := graphemes.FromString(text + "a")
			if !clusters.Next() || cells.Cluster(text+"a") != len(clusters.Value()) {
				t.Fatalf("%U is not joined to its neighbour as it should be", r)
			}
		}
	}
}

func TestSafeRowsFitUnderEitherWidthRule(t *testing.T) {
	defer cells.SetAmbiguousWide(false)
	command := "echo " + strings.Repeat("①→", 17) + " Привет; touch HIDDEN.txt"
	for width := 8; width < 90; width++ {
		cells.SetAmbiguousWide(false)
		rows := cells.SafeRows(command, width)
		cells.SetAmbiguousWide(true)
		back := ""
		for _, row := range rows {
			back += row.Gap + row.Text
			if cells.Width(row.Text) >= width {
				t.Fatalf("%q does not fit in %d cells beside a wide border", row.Text, width)
			}
		}
		if back != "\n"+command {
			t.Fatalf("unwrapped to %q", back)
		}
	}
}

func TestFold(t *testing.T) {
	for text, want := range map[string]string{"Go": "go", "ＮＥＥＤＬＥ ｶﾞｽ": "needle ガス", "Straße": "strasse", "e\u0301㌔": "éキロ"} {
		parts := ""
		for span, part := range cells.FoldParts(text) {
			parts += part
			if cells.Fold(text[span.From:span.To]) != part {
				t.Errorf("%q of %q does not come from %v", part, text, span)
			}
		}
		if got := cells.Fold(text); got != want || parts != want {
			t.Errorf("%q folds to %q, and in parts to %q; want %q", text, got, parts, want)
		}
	}
}

func TestWordAt(t *testing.T) {
	const text = "See lib/**/*.ts (src/a-b.go:12), https://a.test/x?y=1. 請求書のサーバーを見る"
	for at, want := range map[string]string{
		"ee": "See", "ts": "lib/**/*.ts", "b.go": "src/a-b.go:12", "(": "(", "test": "https://a.test/x?y=1", "求": "請求書", "ー": "サーバー", "を": "を",
	} {
		if span := cells.WordAt(text, strings.Index(text, at)); text[span.From:span.To] != want {
			t.Errorf("at %q got %q, want %q", at, text[span.From:span.To], want)
		}
	}
}
