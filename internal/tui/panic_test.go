//go:build unix

package tui

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"tasuki/internal/e2e/screen"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
)

func TestAPanicInAWorkerRestoresTheTerminal(t *testing.T) {
	if dir := os.Getenv("PANIC_IN"); dir != "" {
		manager := newManager(dir, func() error { panic("a worker fell over") })
		manager.Project = dir
		_ = Run(context.Background(), manager, manager.Open(manager.NewLaunch(""), session.Options{Configure: api.Configure{Trust: true}}), false)
		select {} // The panic ends the process.
	}
	cmd := exec.Command(os.Args[0], "-test.run", t.Name())
	cmd.Env = []string{"PANIC_IN=" + t.TempDir()}
	terminal, err := screen.Start(cmd, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	if err := terminal.WaitFor("Message Claude"); err != nil {
		t.Fatal(err)
	}
	terminal.Type("a key starts the agent")
	if code, err := terminal.Wait(); code != 2 || !strings.Contains(terminal.Raw(), "a worker fell over") {
		t.Fatalf("exit %d, %v:\n%s", code, err, terminal.Text())
	}
	if err := terminal.Restored(); err != nil {
		t.Error(err)
	}
}
