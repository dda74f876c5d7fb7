//go:build unix

package grok

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAProjectsSettingsCannotHoldTheStartUp(t *testing.T) {
	dir := t.TempDir()
	local, shared := filepath.Join(dir, ".claude", "settings.local.json"), filepath.Join(dir, ".claude", "settings.json")
	err := errors.Join(os.Mkdir(filepath.Dir(local), 0o700), syscall.Mkfifo(local, 0o600),
		os.WriteFile(shared, []byte(`{"permissions":{"defaultMode":"acceptEdits"}}`), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	if found := borrowedMode(dir, t.TempDir()); found == nil || !strings.Contains(found.Detail, "acceptEdits") {
		t.Errorf("beside a pipe, it found %v", found)
	}
	if err := os.Truncate(shared, maxSettings+1); err != nil {
		t.Fatal(err)
	}
	if found := borrowedMode(dir, t.TempDir()); found == nil || !strings.Contains(found.Detail, shared) {
		t.Errorf("for a file too large to read, it found %v", found)
	}
}
