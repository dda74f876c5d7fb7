package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/config"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/terminal"
)

// A listedAgent is ready unless its command is missing, and does whatever start does.
type listedAgent struct {
	agents.Agent
	name, command string
	start         func() error
}

func (a listedAgent) Info() agents.Info {
	return agents.Info{Name: a.name, Command: a.command, Install: "npm install -g " + a.name, Can: agents.Capabilities{Steer: true}}
}

func (a listedAgent) Probe(context.Context) agents.Readiness {
	if a.command == "" {
		return agents.Readiness{Problem: &chat.Notice{Kind: chat.NoticeNotInstalled, Detail: a.Info().Install}}
	}
	return agents.Readiness{}
}

func (a listedAgent) Start(context.Context, agents.Options, func(agents.Event)) (agents.Run, error) {
	return nil, a.start()
}

func newManager(dir string, start func() error) *session.Manager {
	self, _ := os.Executable()
	roster := []agents.Agent{
		listedAgent{name: "claude", command: self, start: start}, listedAgent{name: "codex", command: self, start: start}, listedAgent{name: "grok"},
	}
	return &session.Manager{Store: store.Open(dir), Roster: roster, Settings: config.Defaults(), Project: "/shop"}
}

// A scriptedSession keeps the commands that it gets, and says only what a test has it say.
type scriptedSession struct {
	snapshot api.Snapshot
	updates  chan api.Update

	mu       sync.Mutex
	commands []api.Command
	reply    func(api.Command) (api.Reply, error)
}

func (s *scriptedSession) Do(_ context.Context, command api.Command) (api.Reply, error) {
	s.mu.Lock()
	s.commands = append(s.commands, command)
	reply := s.reply
	s.mu.Unlock()
	return reply(command)
}

func (s *scriptedSession) Updates() <-chan api.Update { return s.updates }

func (s *scriptedSession) Close() error {
	close(s.updates)
	return nil
}

// on scripts the reply to one type of command.
func on[C api.Command](s *scriptedSession, reply func(C) (api.Reply, error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	others := s.reply
	s.reply = func(command api.Command) (api.Reply, error) {
		if c, matches := command.(C); matches {
			return reply(c)
		}
		return others(command)
	}
}

// got returns the commands of one type so far.
func got[C api.Command](s *scriptedSession) (commands []C) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, command := range s.commands {
		if c, matches := command.(C); matches {
			commands = append(commands, c)
		}
	}
	return commands
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A rig is the app with no terminal, on synctest's clock. Each of its steps returns once all is at rest.
type rig struct {
	*app
	t        failer
	session  *scriptedSession // of the chat that was opened last
	messages chan tea.Msg
	wakeUps  int
}

// inRig runs a test on a new chat in a trusted folder.
func inRig(t *testing.T, width, height int, test func(*rig)) {
	t.Helper()
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, dir, func(string) string { return "" })
		defer r.end()
		r.send(tea.WindowSizeMsg{Width: width, Height: height})
		test(r)
	})
}

func newRig(t failer, dir string, getenv func(string) string) *rig {
	time.Sleep(14 * time.Hour) // The clock starts at midnight.
	manager := newManager(dir, func() error { return errors.New("no agent runs here") })
	r := &rig{app: newApp(context.Background(), manager, &terminal.Terminal{}, keymap.New(nil, getenv)), t: t, messages: make(chan tea.Msg)}
	r.open()
	return r
}

// open adds a chat.
func (r *rig) open() {
	r.session = &scriptedSession{
		snapshot: api.Snapshot{
			State:    chat.State{Place: chat.Place{Project: "/shop", Dir: "/shop"}, Agent: "claude"},
			Activity: api.Activity{ID: fmt.Sprint("session", len(r.chats)), Status: chat.StatusIdle, Access: api.Writing, Trust: api.Trusted},
		},
		updates: make(chan api.Update, 1),
		reply: func(api.Command) (api.Reply, error) {
			return api.Reply{Branch: "fix/invoice", Handoff: &api.Handoff{}, Permissions: &api.Permissions{}}, nil
		},
	}
	r.add(r.session, r.session.snapshot)
	r.send(nil)
}

// end lets every timer run out, since a bubble has to be left empty.
func (r *rig) end() {
	if err := errors.Join(r.close(), r.manager.Close()); err != nil {
		r.t.Fatalf("closing: %v", err)
	}
	time.Sleep(48 * time.Hour)
}

// start runs a command as Bubble Tea would.
func (r *rig) start(command tea.Cmd) {
	if command == nil {
		return
	}
	go func() {
		switch msg := command().(type) {
		case nil:
		case tea.BatchMsg:
			for _, part := range msg {
				r.start(part)
			}
		default:
			select {
			case r.messages <- msg:
			case <-r.loop.Context().Done():
			}
		}
	}()
}

func (r *rig) send(msg tea.Msg) {
	r.start(r.Update(msg))
	for {
		synctest.Wait()
		select {
		case msg := <-r.messages:
			r.start(r.Update(msg))
		default:
			return
		}
	}
}

// wait lets time pass, and counts the messages that come meanwhile.
func (r *rig) wait(duration time.Duration) {
	for end := time.After(duration); ; r.wakeUps++ {
		select {
		case msg := <-r.messages:
			r.send(msg)
		case <-end:
			r.send(nil)
			return
		}
	}
}

// update has the session change, and add records.
func (r *rig) update(change func(*api.Snapshot), records ...chat.Record) {
	s := r.session
	for i := range records {
		records[i].Seq, records[i].Time = s.snapshot.State.Seq+1, time.Now()
		if records[i].Agent == "" {
			records[i].Agent = s.snapshot.State.Agent
		}
		s.snapshot.State.Apply(records[i])
	}
	if change != nil {
		change(&s.snapshot)
	}
	s.updates <- api.Update{Snapshot: s.snapshot, Records: records}
	r.send(nil)
}

// ask has the session wait for a request, in place of any other.
func (r *rig) ask(request chat.Request, offer ...string) {
	r.update(func(s *api.Snapshot) {
		s.Status, s.Work = chat.StatusPermission, api.Working
		s.Requests = []api.Request{{Key: fmt.Sprint(request), Request: request, Offer: offer}}
	})
}

func ctrl(letter rune) tea.KeyPressMsg { return tea.KeyPressMsg{Code: letter, Mod: tea.ModCtrl} }

// press takes text to type, the codes of keys, and messages.
func (r *rig) press(keys ...any) {
	for _, key := range keys {
		switch key := key.(type) {
		case string:
			for _, letter := range key {
				r.send(tea.KeyPressMsg{Code: letter, Text: string(letter)})
			}
		case rune:
			r.send(tea.KeyPressMsg{Code: key})
		default:
			r.send(key)
		}
	}
}

func (r *rig) text() string {
	rows := r.View().Rows
	for y, row := range rows {
		rows[y] = strings.TrimRight(cells.Plain(row), " ")
	}
	return strings.Join(rows, "\n")
}

func (r *rig) shows(texts ...string) {
	r.t.Helper()
	if i := slices.IndexFunc(texts, func(text string) bool { return !strings.Contains(r.text(), text) }); i >= 0 {
		r.t.Fatalf("the screen lacks %q:\n%s", texts[i], r.text())
	}
}

func (r *rig) lacks(texts ...string) {
	r.t.Helper()
	if i := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(r.text(), text) }); i >= 0 {
		r.t.Fatalf("the screen has %q:\n%s", texts[i], r.text())
	}
}

func (r *rig) wantDraft(want string) {
	r.t.Helper()
	if draft := chat.Flatten(r.current.draft.Segments()); draft != want {
		r.t.Fatalf("the draft is %q, want %q", draft, want)
	}
}

func (r *rig) wantAnswers(n int) {
	r.t.Helper()
	if answers := got[api.Answer](r.session); len(answers) != n {
		r.t.Fatalf("the session has the answers %+v, want %d", answers, n)
	}
}

func said(text string) chat.Record {
	return chat.Record{Type: chat.RecordUserInput, Segments: []chat.Segment{chat.Text(text)}}
}

// showsInBox wants rows of a dialog, one straight after another.
func (r *rig) showsInBox(rows ...string) {
	r.t.Helper()
	for y, row := range rows {
		rows[y] = "│ " + cells.Pad(row, r.width-4) + " │"
	}
	r.shows(strings.Join(rows, "\n"))
}
