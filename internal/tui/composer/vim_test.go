package composer

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"tasuki/internal/chat"
)

// vimOn starts in normal mode. In its text, | is the cursor and @ a chip.
func vimOn(text string) *Vim {
	var segments []chat.Segment
	for i, part := range strings.Split(strings.Replace(text, "|", "", 1), "@") {
		if i > 0 {
			segments = append(segments, chat.Paste(i, "a\npaste"))
		}
		segments = append(segments, chat.Text(part))
	}
	v := NewVim(New(segments...))
	v.Escape()
	v.m.move(strings.Index(text, "|"))
	return v
}

// press takes ⎋ for Esc, and ↷ for redo.
func (v *Vim) press(keys string) {
	for _, key := range keys {
		switch {
		case key == '⎋':
			v.Escape()
		case v.mode == Insert:
			v.m.Type(string(key))
		case key == '↷':
			v.m.Redo()
			v.Settle()
		default:
			v.Key(string(key))
		}
	}
}

func (v *Vim) shown() string {
	return strings.ReplaceAll(v.m.text[:v.m.cursor]+"|"+v.m.text[v.m.cursor:], chipMark, "@")
}

func TestVimKeys(t *testing.T) {
	for _, c := range [][3]string{
		{"|one two, three", "ww", "one two|, three"},
		{"|one two, three", "2W", "one two, |three"},
		{"one two, thre|e", "3b", "one |two, three"},
		{"|one two", "ee", "one tw|o"},
		{"  one t|wo", "^", "  |one two"},
		{"one t|wo\nx\nthree four", "jj", "one two\nx\nthree| four"},
		{"|one\nthree", "$j", "one\nthre|e"},
		{"a\nb\n|c", "ggjG2G", "a\n|b\nc"},
		{"|a-b-c-d", "f-;;,", "a-b|-c-d"},
		{"|a-b-c-d", "t-;", "a-|b-c-d"},
		{"|f(a, (b))", "%", "f(a, (b)|)"},
		{"|one two three", "dw.", "|three"},
		{"one |two\n  three", "dw", "one| \n  three"},
		{"|a b c d e f g h", "2d3w", "|g h"},
		{"one |two three", "cwnew⎋", "one ne|w three"},
		{"|one two", "cwx⎋w.", "x |x"},
		{"one t|wo three", "daw", "one |three"},
		{"a |b.c d", "d2aw", "a|c d"},
		{"one two\n|three", "db", "one| \nthree"},
		{"one t|wo", "ciwx⎋", "one |x"},
		{`|say "hi there" now`, `ci"yo⎋`, `say "y|o" now`},
		{"f(a, g(|b), c)", "d2i(", "f(|)"},
		{"f(a, g(|b), c)", "dab", "f(a, g|, c)"},
		{"a\n|b\nc\nd", "2dd", "a\n|d"},
		{"a\n|b", "ddP", "|b\na"},
		{"|a\nb", "yyjp", "a\nb\n|a"},
		{"|ab", "xp", "b|a"},
		{"|one, two", "dt,", "|, two"},
		{"one| two", "D", "on|e"},
		{"|a", "ob⎋Oc⎋", "a\n|c\nb"},
		{"|a", "3ix⎋", "xx|xa"},
		{"|abc", "2rx", "x|xc"},
		{"|abc", "2~", "AB|c"},
		{"|a\n  b", "J", "a| b"},
		{"|a\nb", ">j<<", "|a\n  b"},
		{"|one two three", "wvey$p", "one two threetw|o"},
		{"|a\nb\nc", "Vjd", "|c"},
		{"one t|wo", "viwU", "one |TWO"},
		{"one |two", "cwthree four⎋u", "one |two"},
		{"|a b c", "dwdwuu↷", "|b c"},
		{"|a b", "d⎋w", "a |b"},
		{"|a@b", "lx", "a|b"},
		{"|a@b", "lxp", "ab|@"},
		{"|a @@ b", "wdw", "a |@ b"},
		{"|@x", "3~", "@|X"},
		{"|👨‍👩‍👧e\u0301x", "2x", "|x"},
		{"|サーバーを再起動", "dw", "|を再起動"},
	} {
		v := vimOn(c[0])
		v.press(c[1])
		if v.shown() != c[2] || v.mode != Normal {
			t.Errorf("%q after %s is %q in mode %d, want %q", c[0], c[1], v.shown(), v.mode, c[2])
		}
	}
}

func TestNoVimKeysBreakAChipAndUndoBringsAllBack(t *testing.T) {
	parts := rapid.SampledFrom([]string{"word", " ", "\n", "@", "(", ")", `"`, "語", "e\u0301", "\t", "."})
	keys := rapid.SampledFrom(strings.Split(`hjklwbeWBE0^$Gg{}%fFtT;,dcy<>xXDCsSYiaIAoOpPrJ~vVuU.2("⎋⎋⎋⎋↷`, ""))
	rapid.Check(t, func(t *rapid.T) {
		v := vimOn("|" + strings.Join(rapid.SliceOfN(parts, 0, 12).Draw(t, "text"), ""))
		before := v.m.text
		for _, key := range rapid.SliceOfN(keys, 1, 40).Draw(t, "keys") {
			v.press(key)
			v.m.Layout(20, 5)
			if m := v.m; strings.Count(m.text, chipMark) != len(m.chips) || !utf8.ValidString(strings.ReplaceAll(m.text[:m.cursor], chipMark, "")) {
				t.Fatalf("%q has %d chips", v.shown(), len(m.chips))
			}
		}
		v.press("⎋⎋99u")
		if v.m.text != before {
			t.Fatalf("undo gives %q, want %q", v.m.text, before)
		}
	})
}
