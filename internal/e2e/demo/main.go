// Command demo opens tasuki on the pinned CLIs and a scripted model, in a
// sample repository and a throwaway home. Its arguments are the tasuki binary
// and what to pass to it.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/term"

	"tasuki/internal/e2e/sample"
)

func main() {
	err := run(os.Args[1], os.Args[2:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(binary string, args []string) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "demo: real CLIs, a scripted model and no account. The first run installs the CLIs; nothing else is kept.")
	demo, err := sample.Start()
	if err != nil {
		return err
	}
	defer demo.Close()
	if err := demo.SkipOnboarding(); err != nil {
		return err
	}
	for _, name := range []string{"TERM", "COLORTERM", "TERM_PROGRAM", "NO_COLOR", "LANG", "LC_ALL", "LC_MESSAGES", "LC_CTYPE", "TASUKI_LANG"} {
		if value, set := os.LookupEnv(name); set {
			demo.Setenv(name + "=" + value)
		}
	}

	// These reach tasuki too, and the demo stays to clean up after it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGHUP)
	for {
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = demo.Dir, demo.Env, os.Stdin, os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return err
		}
		wasSubcommand := len(args) > 0 && !strings.HasPrefix(args[0], "-")
		if wasSubcommand {
			return nil
		}
		again := askToReopen()
		if !again {
			return nil
		}
		args = []string{"--continue"}
	}
}

// askToReopen offers to come back, since the home does not outlast the demo.
func askToReopen() bool {
	if !term.IsTerminal(os.Stdin.Fd()) {
		return false
	}
	fmt.Fprint(os.Stderr, "\ndemo: type c and Enter to reopen with --continue, or just Enter to finish: ")
	var answer string
	_, _ = fmt.Scanln(&answer) // No answer means no.
	return answer == "c"
}
