//go:build unix

package grok

import (
	"errors"
	"os"
	"path/filepath"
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
	want(t, inheritsLooseMode(dir, t.TempDir()), true)
	if err := errors.Join(os.Remove(local), os.WriteFile(shared, []byte(`{"defaultMode":"plan"}`), 0o600)); err != nil {
		t.Fatal(err)
	}
	want(t, inheritsLooseMode(dir, t.TempDir()), false)
	if err := os.Truncate(shared, 32<<20+1); err != nil { // Too large to read, it could hide any mode.
		t.Fatal(err)
	}
	want(t, inheritsLooseMode(dir, t.TempDir()), true)
}
