//go:build unix

// Command picture plays the demo on the tasuki binary that it is given, and
// writes the screen to an SVG file.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"tasuki/internal/e2e/sample"
	"tasuki/internal/e2e/screen"
)

const log = "$ sh test.sh\nFAIL: total 199 10 = 2180, want 2189\n"

func main() {
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "picture:", err)
		os.Exit(1)
	}
}

func run(binary, path string) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	demo, err := sample.Start()
	if err != nil {
		return err
	}
	defer demo.Close()
	demo.Setenv("COLORTERM=truecolor")
	cmd := exec.Command(binary, "--trust", "--mode", "edits")
	cmd.Dir, cmd.Env = demo.Dir, demo.Env
	terminal, err := screen.Start(cmd, 100, 57)
	if err != nil {
		return err
	}
	defer terminal.Close()

	for _, step := range []struct{ waitFor, send string }{
		{"Message Claude", "Why does this fail? \x1b[200~" + log + "\x1b[201~\r"},
		{"❯ Allow once", "\r"},
		{"✓ Edit", ""},
		{"❯ Allow once", "\r"},
		{"Completed", "/agent codex\r"},
		{"Message Codex", "Check it.\r"},
		{"❯ Allow once", ""},
	} {
		if err := terminal.WaitFor(step.waitFor); err != nil {
			return err
		}
		terminal.Write(step.send)
	}
	return os.WriteFile(path, terminal.SVG(true), 0o644)
}
