package tui

import (
	"context"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
	"tasuki/internal/session"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/terminal"
	"tasuki/internal/tui/theme"
)

// app is the root model: the size, the dialog stack and one chat view for each session.
type app struct {
	ctx      context.Context
	stop     context.CancelFunc
	manager  *session.Manager
	screen   *terminal.Terminal
	bindings []binding
	accents  theme.Accents
	workers  sync.WaitGroup // they run programs, which must end before tasuki does

	width, height int
	blurred       bool
	chats         []*chatView
	chat          *chatView // the one in view
	dialogs       []*dialog.Dialog

	elsewhere map[string]chat.Live // the sessions that any process holds

	results   *mailbox.Box[func()] // from other goroutines, for Update
	commands  []tea.Cmd            // for the end of this Update
	awaited   int                  // how many results the keyboard is waiting for
	typeahead []tea.Msg
	staleAt   time.Time
	redrawAt  time.Time
	layout    layout
	clicks    input.Clicks
}

// A resultMsg brings the result of a command back to Update.
type resultMsg func()

func newApp(ctx context.Context, manager *session.Manager, screen *terminal.Terminal) *app {
	a := &app{manager: manager, screen: screen, accents: manager.AgentNames(), bindings: rebind(manager.Settings.Keys)}
	a.ctx, a.stop = context.WithCancel(ctx)
	a.results = mailbox.New[func()]()
	a.takeResults()
	return a
}

func (a *app) Init() tea.Cmd { return a.takeCommands() }

// View is empty, since Update hands each frame to the screen itself.
func (a *app) View() tea.View { return tea.View{} }

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	a.screen.Hear(msg)
	a.route(msg)
	now := time.Now()
	a.screen.Show(a.draw(now))
	a.scheduleRedraw(now)
	return a, a.takeCommands()
}

func (a *app) route(msg tea.Msg) {
	switch msg := msg.(type) {
	case resultMsg:
		msg()
	case tea.KeyPressMsg, input.PasteMsg:
		a.typeahead = append(a.typeahead, msg)
	case tea.MouseMsg:
		a.chat.handleMouse(msg)
	case tea.WindowSizeMsg:
		a.resize(msg.Width, msg.Height)
	case tea.FocusMsg:
		a.blurred = false
	case tea.BlurMsg:
		a.blurred = true
	}
	for a.awaited == 0 && len(a.typeahead) > 0 && !a.chat.awaitFiles(a.typeahead[0]) {
		msg, a.typeahead = a.typeahead[0], a.typeahead[1:]
		a.chat.handleInput(msg)
	}
}

func (a *app) run(command tea.Cmd) { a.commands = append(a.commands, command) }

func (a *app) takeCommands() tea.Cmd {
	batch := tea.Batch(a.commands...)
	a.commands = nil
	return batch
}

// async does work off the drawing path, and then runs the closure that it returns in Update.
func (a *app) async(work func() func()) {
	a.run(func() (result tea.Msg) {
		crash.Guard(func() {
			if then := work(); then != nil {
				result = resultMsg(then)
			}
		})()
		return result
	})
}

// post runs a closure in Update. It is for any goroutine.
func (a *app) post(result func()) { a.results.Put(result) }

func (a *app) takeResults() {
	a.async(func() func() {
		select {
		case <-a.results.Bell():
		case <-a.ctx.Done():
			return nil
		}
		return func() {
			for _, result := range a.results.Take() {
				result()
			}
			a.takeResults()
		}
	})
}

// stream hands each value from a channel to Update, and then calls done.
func stream[T any](a *app, values <-chan T, each func(T), done func()) {
	a.async(func() func() {
		value, open := <-values
		if !open {
			return done
		}
		return func() {
			each(value)
			stream(a, values, each, done)
		}
	})
}

// maxAwait is how long keys wait for a result before they go on without it.
const maxAwait = time.Second

// holdKeys makes the keys wait, in order, until release.
func (a *app) holdKeys() (release func()) {
	a.awaited++
	release = sync.OnceFunc(func() { a.awaited-- })
	a.after(maxAwait, release)
	return release
}

// await is async for quick work whose result the next keys depend on.
func (a *app) await(work func() func()) {
	release := a.holdKeys()
	a.async(func() func() {
		then := work()
		return func() {
			release()
			if then != nil {
				then()
			}
		}
	})
}

func (a *app) after(delay time.Duration, then func()) {
	a.run(tea.Tick(delay, func(time.Time) tea.Msg { return resultMsg(then) }))
}

// redrawBy says that the frame being drawn is good only until then. Nothing else wakes an idle screen.
func (a *app) redrawBy(at time.Time) {
	if a.staleAt.IsZero() || at.Before(a.staleAt) {
		a.staleAt = at
	}
}

// scheduleRedraw sets one timer, unless an earlier one is running.
func (a *app) scheduleRedraw(now time.Time) {
	at := a.staleAt
	if a.staleAt = (time.Time{}); at.IsZero() || a.redrawAt.After(now) && !a.redrawAt.After(at) {
		return
	}
	a.redrawAt = at
	a.after(at.Sub(now), func() {})
}

// open puts a dialog in front.
func (a *app) open(d *dialog.Dialog) *dialog.Dialog {
	if d.Border == "" {
		d.Border = theme.Focus
	}
	a.dialogs = append(a.dialogs, d)
	return d
}

// close takes a dialog away. A key that was meant for it must not answer a request behind it.
func (a *app) close(d *dialog.Dialog) {
	a.chat.panel.yieldKeyboard(time.Now())
	a.dialogs = slices.DeleteFunc(a.dialogs, func(open *dialog.Dialog) bool { return open == d })
}

// live keeps a dialog up to date with the sessions.
func (a *app) live(d *dialog.Dialog, fill func()) {
	d.OnUpdate = fill
	fill()
}

// choice is an item that closes the dialog in front before it runs.
func (a *app) choice(text string, run func()) dialog.Item {
	return dialog.Item{Key: text, Text: text, Run: func() {
		a.close(a.modal())
		if run != nil {
			run()
		}
	}}
}

// modal returns the dialog in front, or nil.
func (a *app) modal() *dialog.Dialog {
	if len(a.dialogs) == 0 {
		return nil
	}
	return a.dialogs[len(a.dialogs)-1]
}
