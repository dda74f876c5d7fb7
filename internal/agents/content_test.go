package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestChange(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a\nb\n", "a\nc\n", "@@ -1,2 +1,2 @@\n a\n-b\n+c\n"},
		{"", "a\n", "@@ -0,0 +1 @@\n+a\n"},
		{"same\n", "same\n", ""},
	} {
		if got := Change("f", c.before, c.after).Diff; got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestALargeDiffIsCutAtALine(t *testing.T) {
	got := Hunks("--- a\n+++ b\n@@ -0,0 +1 @@\n" + strings.Repeat("+日本語\n", 200_000))
	if len(got) > maxDiff || len(got) < maxDiff-20 || !strings.HasPrefix(got, "@@") || !strings.HasSuffix(got, "+日本語\n") {
		t.Errorf("got %d bytes: %.20q", len(got), got)
	}
}

func TestReadImageGoesByContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shot.png")
	if _, _, err := ReadImage(path); err == nil {
		t.Error("a missing file was read")
	}
	for content, want := range map[string]string{"\x89PNG\r\n\x1a\n": "image/png", "\xff\xd8\xff\xe0": "image/jpeg", "RIFF....WEBPVP8L": "image/webp", "text": ""} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, _, err := ReadImage(path); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}
