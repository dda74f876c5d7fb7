package agents

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestALongOutputKeepsBothEnds(t *testing.T) {
	output := "first\n" + strings.Repeat("日本語", MaxOutput) + "\nlast"
	got := ClipOutput(output)
	start, rest, _ := strings.Cut(got, "\n[… ")
	_, end, _ := strings.Cut(rest, " bytes cut …]\n")
	if !strings.HasPrefix(output, start) || !strings.HasSuffix(output, end) || min(len(start), len(end)) < MaxOutput/3 || !utf8.ValidString(got) {
		t.Fatalf("kept %d and %d bytes", len(start), len(end))
	}
	if !strings.HasPrefix(rest, fmt.Sprint(len(output)-len(start)-len(end), " ")) || ClipOutput(got) != got {
		t.Errorf("got the mark %.30q in %d bytes", rest, len(got))
	}
}

func TestInput(t *testing.T) {
	for _, c := range []struct{ arguments, shown, want string }{
		{`{"command":"ls","background":false,"note":""}`, "command", ""},
		{`{"timeout": 5, "command":"a && b"}`, "command", `{"command":"a && b","timeout":5}`},
		{`{"all":false}`, "", `{"all":false}`},
		{`{}`, "", ""},
		{``, "", ""},
		{`"free text"`, "", `"free text"`},
	} {
		if got := Input([]byte(c.arguments), strings.Fields(c.shown)...); got != c.want {
			t.Errorf("%s: got %q, want %q", c.arguments, got, c.want)
		}
	}
}

func TestLines(t *testing.T) {
	for given, want := range map[[2]int]string{{0, 0}: "", {1, 0}: "", {10, 0}: "10-", {0, 5}: "1-5", {10, 51}: "10-60"} {
		if got := Lines(given[0], given[1]); got != want {
			t.Errorf("%v: got %q, want %q", given, got, want)
		}
	}
}
