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
	"sync"
	"syscall"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"tasuki/internal/cells"
	"tasuki/internal/config"
	"tasuki/internal/crash"
	"tasuki/internal/session"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/terminal"
)

// Run shows the session until the user leaves, or the terminal does.
func Run(ctx context.Context, manager *session.Manager, first *session.Window) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	screen, err := terminal.Open(manager.Settings.Mouse)
	if err != nil {
		return err
	}
	leave := func() { _ = screen.Leave() } // it fails only for a terminal that has gone
	crash.OnPanic(leave)
	defer leave()

	screen.AskBackground()
	cells.SetAmbiguousWide(manager.Settings.Width == config.WidthWide)
	if manager.Settings.Width == config.WidthAuto {
		screen.AskWidthRule()
	}
	a := newApp(ctx, manager, screen)
	a.adopt(first)
	a.followResizes()
	a.followSessions()
	reader := input.New(os.Stdin)
	_, err = tea.NewProgram(a, tea.WithContext(ctx), tea.WithInput(reader), tea.WithFilter(reader.Filter),
		tea.WithWindowSize(screen.Size()), tea.WithColorProfile(screen.Colors()), tea.WithoutCatchPanics(),
		tea.WithoutRenderer(), tea.WithFPS(1), // package terminal draws; the tick would only wake us
	).Run()
	leave()
	a.stop()
	a.workers.Wait()
	closeErr := a.closeChats()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return closeErr
	}
	if lines := a.farewell(); err == nil && closeErr == nil && len(lines) > 0 {
		_, err = fmt.Fprintln(screen.Plain(), strings.Join(lines, "\n"))
	}
	return errors.Join(err, closeErr)
}

// closeChats leaves every session at once.
func (a *app) closeChats() error {
	failures := make([]error, len(a.chats))
	var closing sync.WaitGroup
	for i, c := range a.chats {
		closing.Go(crash.Guard(func() { failures[i] = c.sender.close() }))
	}
	closing.Wait()
	return errors.Join(failures...)
}

// followResizes is for Unix. A Windows console reports its size among the keys.
func (a *app) followResizes() {
	resized := make(chan os.Signal, 1)
	uv.NotifyWinch(resized)
	stream(a, resized, func(os.Signal) { a.resize(a.screen.Size()) }, nil)
}

func (a *app) resize(width, height int) {
	a.width, a.height = width, height
	a.screen.Forget()
}

// away lends the terminal to work, and then calls then in Update.
// If the terminal closes first, the program ends, which is what hangs up on the work.
func (a *app) away(work func() error, then func(error)) {
	untilHangUp := func() error {
		done := make(chan error, 1)
		crash.Go(func() { done <- work() })
		select {
		case err := <-done:
			return err
		case <-a.ctx.Done():
			return a.ctx.Err()
		}
	}
	a.run(tea.Exec(terminal.Errand{Terminal: a.screen, Work: untilHangUp}, func(err error) tea.Msg {
		if a.ctx.Err() != nil {
			return nil
		}
		return resultMsg(func() {
			a.resize(a.screen.Size())
			then(err)
		})
	}))
}
