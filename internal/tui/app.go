package tui

import (
	"context"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/footprint"
	"tasuki/internal/session"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/terminal"
)

// app is the root model: the terminal, and the chats that take turns to fill it.
type app struct {
	loop    *loop.Loop
	manager *session.Manager
	screen  *terminal.Terminal
	keys    *keymap.Map

	width, height int
	blurred       bool
	vim           bool
	typeahead     []tea.Msg // keys and pastes that wait for a result

	chats   []*chatView
	current *chatView
	live    map[string]chat.Live // the sessions that any process holds
}

func newApp(ctx context.Context, manager *session.Manager, screen *terminal.Terminal, keys *keymap.Map) *app {
	return &app{loop: loop.New(ctx), manager: manager, screen: screen, keys: keys, vim: manager.Settings.Vim}
}

// Init implements terminal.Model.
func (a *app) Init() tea.Cmd { return a.loop.Commands() }

// Update implements terminal.Model.
func (a *app) Update(msg tea.Msg) tea.Cmd {
	now := time.Now()
	a.route(msg, now)
	a.settle(now)
	for len(a.typeahead) > 0 && !a.loop.KeysHeld() {
		if a.current.needsMenu(a.typeahead[0]) {
			a.current.menu.HoldKeys()
			break
		}
		next := a.typeahead[0]
		a.typeahead = a.typeahead[1:]
		a.handleInput(next, now)
		a.settle(now)
	}
	if a.width > 0 {
		staleAt := a.current.layOut(surroundings{
			width: a.width, height: a.height, now: now, keysWaiting: len(a.typeahead) > 0, othersWaiting: len(a.waiting()),
		})
		a.loop.WakeAt(now, staleAt)
	}
	return a.loop.Commands()
}

// View implements terminal.Model. It changes nothing.
func (a *app) View() terminal.Frame {
	if a.width == 0 {
		return terminal.Frame{}
	}
	return a.current.view()
}

func (a *app) route(msg tea.Msg, now time.Time) {
	switch msg := msg.(type) {
	case loop.Result:
		msg()
	case tea.KeyPressMsg:
		a.typeahead = append(a.typeahead, a.splitEscape(msg)...)
	case input.PasteMsg:
		a.typeahead = append(a.typeahead, msg)
	case tea.MouseMsg:
		a.current.handleMouse(msg, now)
	case tea.WindowSizeMsg:
		a.resize(msg.Width, msg.Height)
	case tea.FocusMsg:
		a.blurred = false
	case tea.BlurMsg:
		a.blurred = true
	}
}

// splitEscape undoes what a terminal makes of Esc and a key straight after it, which is that key with Alt.
func (a *app) splitEscape(key tea.KeyPressMsg) []tea.Msg {
	escape := tea.KeyPressMsg{Code: tea.KeyEscape}
	letter := key.Code
	if key.Mod.Contains(tea.ModShift) {
		letter = unicode.ToUpper(letter)
	}
	switch {
	case key.Mod&^tea.ModShift != tea.ModAlt:
	case key.Code == tea.KeyEscape:
		return []tea.Msg{escape, escape}
	case unicode.IsPrint(letter) && a.current.keyboard.focus == onDraft && a.current.draft.TakesEscape():
		return []tea.Msg{escape, tea.KeyPressMsg{Code: key.Code, Text: string(letter)}}
	}
	return []tea.Msg{key}
}

// settle takes in every chat, since a result may have been for one that is out of view.
func (a *app) settle(now time.Time) {
	for _, c := range a.chats {
		c.draft.UseVim(a.vim)
		c.settle(now)
	}
}

// handleInput gives a key to the first action that takes it, and otherwise types it.
func (a *app) handleInput(msg tea.Msg, now time.Time) {
	footprint.Note(false)
	c := a.current
	c.beginInput()
	switch msg := msg.(type) {
	case input.PasteMsg:
		c.paste(msg, now)
	case tea.KeyPressMsg:
		if taken := c.keyboard.focus == onDraft && c.draft.VimKey(msg.String()); taken {
			return
		}
		for scope, action := range a.keys.Match(msg, c.scopes()...) {
			taken := a.perform(action) || c.perform(scope, action)
			if taken {
				return
			}
		}
		c.typeText(msg.Text, now)
	}
}

// perform carries out the actions that are no one chat's, and reports whether this is one.
func (a *app) perform(action keymap.Action) bool {
	switch action {
	case keymap.WaitingSession:
		a.showWaiting()
	case keymap.Redraw:
		a.screen.Forget()
	case keymap.Suspend:
		a.WithTerminal(uv.Suspend, func(error) {}) // Windows cannot, and stays.
	default:
		return false
	}
	return true
}

func (a *app) resize(width, height int) {
	a.width, a.height = width, height
	a.screen.Forget()
}

// Signal implements screens.Window.
func (a *app) Signal(sequence string) { a.screen.Signal(sequence) }

// ToggleVim implements screens.Window.
func (a *app) ToggleVim() bool {
	a.vim = !a.vim
	return a.vim
}

// Quit implements screens.Window.
func (a *app) Quit() { a.loop.Run(tea.Quit) }

// WithTerminal implements screens.Window. If the terminal closes first, the program ends, which hangs up on the work.
func (a *app) WithTerminal(work func() error, then func(error)) {
	ctx := a.loop.Context()
	untilHangUp := func() error {
		done := make(chan error, 1)
		crash.Go(func() { done <- work() })
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	a.loop.Run(a.screen.Exec(untilHangUp, func(err error) tea.Msg {
		if ctx.Err() != nil {
			return nil
		}
		return loop.Result(func() {
			a.resize(a.screen.Size())
			then(err)
		})
	}))
}
