package session

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnExportThatCannotBeWrittenSaysWhy(t *testing.T) {
	dir := t.TempDir()
	taken := filepath.Join(dir, "out.MD")
	if err := os.WriteFile(taken, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		taken:                                taken + " already exists",
		dir:                                  dir + " is a folder",
		filepath.Join(dir, "absent", "a.md"): "there is no folder " + filepath.Join(dir, "absent"),
		filepath.Join(taken, "a.md"):         "there is no folder " + taken,
	} {
		_, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if got := exportFailure(path, err).Error(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
