// Package tui is the Bubble Tea program: a thin front on sessions. Update only
// routes; whatever may block runs in a command and comes back as a closure.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"tasuki/internal/crash"
	"tasuki/internal/session"
	"tasuki/internal/tui/input"
)

// framesPerSecond is Bubble Tea's highest rate, and bounds the echo of a key.
const framesPerSecond = 120

// Run shows the session until the user leaves, or the terminal does. The
// caller closes the manager's sessions afterwards.
func Run(ctx context.Context, manager *session.Manager, first *session.Session) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()

	reader := input.New(os.Stdin)
	a := newApp(ctx, manager, reader)
	a.adopt(first)
	program := tea.NewProgram(a, tea.WithContext(ctx), tea.WithInput(reader), tea.WithFilter(reader.Filter), tea.WithFPS(framesPerSecond))
	crash.OnPanic(func() {
		program.Kill()
		program.Wait()
	})

	_, err := program.Run()
	a.stop()
	a.workers.Wait()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	if lines := a.chat.farewell(); err == nil && len(lines) > 0 {
		_, err = fmt.Fprintln(&colorprofile.Writer{Forward: os.Stdout, Profile: a.colors}, strings.Join(lines, "\n"))
	}
	return err
}
