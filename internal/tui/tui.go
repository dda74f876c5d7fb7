// Package tui is the Bubble Tea program. An app holds one chatView for each open
// session, and a chatView joins parts that stand alone in the packages below.
//
// Update changes the model and ends by laying it out, and View only stacks the
// rows. Whatever may block goes through package loop.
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
	uv "github.com/charmbracelet/ultraviolet"

	"tasuki/internal/cells"
	"tasuki/internal/config"
	"tasuki/internal/crash"
	"tasuki/internal/session"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/screens"
	"tasuki/internal/tui/terminal"
)

// BadgeWidth is the width in cells of the status column, wherever it is drawn.
const BadgeWidth = format.BadgeWidth

// Run shows the session until the user leaves, or the terminal does. With choose, it begins at the list of sessions.
func Run(ctx context.Context, manager *session.Manager, first *session.Window, choose bool) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	screen, err := terminal.Open(manager.Settings.Mouse)
	if err != nil {
		return err
	}
	leave := func() { _ = screen.Leave() } // It fails only for a terminal that has gone.
	crash.OnPanic(leave)
	defer leave()

	screen.QueryBackground()
	cells.SetAmbiguousWide(manager.Settings.Width == config.WidthWide)
	if manager.Settings.Width == config.WidthAuto {
		screen.QueryWidthRule()
	}
	dialog.ExpectIME(os.Getenv)
	a := newApp(ctx, manager, screen, keymap.New(manager.Settings.Keys, os.Getenv))
	a.add(first, first.First)
	if choose {
		_ = screens.ListSessions(a.current.screens, "") // The list itself shows an error.
	}
	resized := make(chan os.Signal, 1)
	uv.NotifyWinch(resized) // A Windows console reports its size among the keys instead.
	loop.Stream(a.loop, resized, func(os.Signal) { a.resize(screen.Size()) })
	loop.Stream(a.loop, manager.WatchLive(a.loop.Context()), a.setLive)

	reader := input.New(os.Stdin)
	reader.OnGone = hangUp // Only the session's leader is sure to get SIGHUP.
	_, err = tea.NewProgram(screen.Program(a), tea.WithContext(ctx), tea.WithInput(reader), tea.WithFilter(reader.Filter),
		tea.WithWindowSize(screen.Size()), tea.WithColorProfile(screen.Colors()), tea.WithoutCatchPanics(),
		tea.WithoutRenderer(), tea.WithFPS(1), // Package terminal draws, so the tick would only wake us.
	).Run()
	leave()
	closeErr := a.close()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return closeErr
	}
	if lines := screens.Parting(a.current.screens, a.width); err == nil && closeErr == nil && len(lines) > 0 {
		_, err = fmt.Fprintln(screen.Plain(), strings.Join(lines, "\n"))
	}
	return errors.Join(err, closeErr)
}
