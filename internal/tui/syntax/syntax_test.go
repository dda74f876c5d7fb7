package syntax

import (
	"testing"

	"tasuki/internal/tui/theme"
)

func TestAFileIsColouredByItsName(t *testing.T) {
	for path, known := range map[string]bool{"a/b.go": true, "B.PY": true, "x.d/Makefile": true, "a.go/notes": false, "a.nosuch": false, "": false} {
		const code = "# 1\nreturn 1"
		if got := Highlight(LanguageOf(path), code); (got != code) != known {
			t.Errorf("%q is drawn as %q", path, got)
		}
	}
}

func TestNoStyleRunsOnIntoTheNextLine(t *testing.T) {
	if got, want := Highlight("go", "/* a\n\nb */"), theme.Dim.Paint("/* a")+"\n\n"+theme.Dim.Paint("b */"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
