package client

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/loop"
)

// A slowSession takes a second over a rename and a minute over a diff, and refuses an export.
// Every reply says that the second update shows it.
type slowSession struct {
	updates chan api.Update
	mu      sync.Mutex
	taken   []string
}

func (s *slowSession) Do(_ context.Context, command api.Command) (reply api.Reply, err error) {
	switch command.(type) {
	case api.Rename:
		time.Sleep(time.Second)
	case api.ShowDiff:
		time.Sleep(time.Minute)
	case api.Export:
		return reply, errors.New("refused")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.taken = append(s.taken, strings.TrimPrefix(fmt.Sprintf("%T", command), "api."))
	return api.Reply{Rev: 2}, nil
}

func (s *slowSession) Updates() <-chan api.Update { return s.updates }

func (s *slowSession) Close() error {
	close(s.updates)
	return nil
}

// A rig plays Update for a client.
type rig struct {
	*Client
	session *slowSession
	results chan loop.Result
	events  []string
}

func inRig(t *testing.T, test func(*rig)) (taken string) {
	synctest.Test(t, func(t *testing.T) {
		b := &rig{session: &slowSession{updates: make(chan api.Update, 1)}, results: make(chan loop.Result, 100)}
		b.Client = New(loop.New(t.Context()), b.session, api.Snapshot{}, func(err error) { b.note(err.Error()) })
		b.Listen(0, func(_ api.Snapshot, u api.Update) time.Duration {
			b.note(fmt.Sprint("update ", u.Rev))
			return 0
		})
		test(b)
		b.loop.Stop()
		if err := b.Close(); err != nil {
			t.Error(err)
		}
		time.Sleep(time.Hour)
		b.session.mu.Lock()
		defer b.session.mu.Unlock()
		taken = strings.Join(b.session.taken, " ")
	})
	return taken
}

func (b *rig) note(event string) { b.events = append(b.events, event) }

func (b *rig) start(command tea.Cmd) {
	if command == nil {
		return
	}
	go func() {
		switch msg := command().(type) {
		case tea.BatchMsg:
			for _, part := range msg {
				b.start(part)
			}
		case loop.Result:
			b.results <- msg
		}
	}()
}

// settle runs results until there are no more at this moment.
func (b *rig) settle() {
	for {
		b.start(b.loop.Commands())
		synctest.Wait()
		select {
		case result := <-b.results:
			result()
		default:
			return
		}
	}
}

func (b *rig) update(rev int64, mode chat.Mode) {
	b.session.updates <- api.Update{Rev: rev, Snapshot: api.Snapshot{State: chat.State{Mode: mode}}}
	b.settle()
}

func TestCommandsKeepTheirOrderEvenAsTheChatCloses(t *testing.T) {
	taken := inRig(t, func(b *rig) {
		b.Do(api.Rename{})
		b.Request(api.ShowDiff{}, func(api.Reply, error) {})
		b.Do(api.Stop{})
	})
	if taken != "Rename Stop ShowDiff" {
		t.Errorf("the session finished %s", taken)
	}
}

func TestAReplyAndTheKeysWaitForTheUpdateThatShowsIt(t *testing.T) {
	inRig(t, func(b *rig) {
		b.Query(api.Resume{}, func(api.Reply) { b.note("reply") })
		b.settle()
		b.update(1, "")
		heldBefore := b.loop.KeysHeld()
		b.update(2, "")
		if got := strings.Join(b.events, ", "); got != "update 1, update 2, reply" || !heldBefore || b.loop.KeysHeld() {
			t.Errorf("what happened: %s; the keys were held: %v, and are: %v", got, heldBefore, b.loop.KeysHeld())
		}
	})
}

func TestOnlyWhatWasSentUnderOnRefusalIsUndone(t *testing.T) {
	inRig(t, func(b *rig) {
		b.OnRefusal(func() { b.note("undone") }, func() { b.Do(api.Export{}) })
		b.Do(api.Export{})
		b.settle()
		if got := strings.Join(b.events, ", "); got != "refused, undone, refused" {
			t.Errorf("what happened: %s", got)
		}
	})
}

func TestAnOlderUpdateDoesNotTakeAModeBack(t *testing.T) {
	inRig(t, func(b *rig) {
		b.SetMode(chat.ModeEdits)
		b.SetMode(chat.ModePlan)
		for _, step := range []struct {
			rev        int64
			said, want chat.Mode
		}{{1, chat.ModeEdits, chat.ModePlan}, {2, chat.ModePlan, chat.ModePlan}, {3, chat.ModeAsk, chat.ModeAsk}} {
			b.update(step.rev, step.said)
			if got := b.Snapshot().State.Mode; got != step.want {
				t.Errorf("after update %d the mode is %s", step.rev, got)
			}
		}
	})
}
