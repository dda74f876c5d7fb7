//go:build unix

package shell_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/shell"
)

func fifo(t *testing.T, dir, name string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestShell(t *testing.T) {
	t.Setenv("SHELL", "/bin/sh")
	dir := t.TempDir()
	fifo(t, dir, "here")
	output, exit, err := shell.Output(t.Context(), dir, `ls; cat; (: </dev/tty) 2>/dev/null || printf 'no terminal\r\n' >&2; exit 3`)
	if output != "here\nno terminal\n" || exit != 3 || err != nil {
		t.Errorf("got %q, %d, %v", output, exit, err)
	}
	output, exit, err = shell.Output(t.Context(), dir, "yes")
	if len(output) != chat.MaxPaste || err == nil || !strings.Contains(err.Error(), "32 MB") {
		t.Errorf("got %d bytes, %d, %v", len(output), exit, err)
	}
	if _, _, err = shell.Output(t.Context(), filepath.Join(dir, "gone"), "ls"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("in a missing folder, got %v", err)
	}
}

func TestShellDoesNotWaitForABackgroundChild(t *testing.T) {
	t.Setenv("SHELL", "/bin/sh")
	dir := t.TempDir()
	gate := fifo(t, dir, "gate")
	if output, exit, err := shell.Output(t.Context(), dir, "cat gate & echo done"); output != "done\n" || exit != 0 || err != nil {
		t.Errorf("got %q, %d, %v", output, exit, err)
	}
	if err := os.WriteFile(gate, nil, 0); err != nil { // This lets the child go.
		t.Error(err)
	}
}

func TestCancellingEndsTheShellsChildren(t *testing.T) {
	t.Setenv("SHELL", "/bin/sh")
	dir := t.TempDir()
	path := fifo(t, dir, "held")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error)
	go func() {
		_, _, err := shell.Output(ctx, dir, "trap '' TERM; sleep 1000 >held & wait")
		result <- err
	}()
	held, err := os.Open(path) // This returns once the child runs.
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	cancel()
	if _, err := io.ReadAll(held); err != nil { // This returns once it is gone.
		t.Error(err)
	}
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
