package draft

import (
	"context"
	"errors"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/client"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/status"
)

// An agreeingSession takes every command.
type agreeingSession struct{ api.Client }

func (agreeingSession) Do(context.Context, api.Command) (api.Reply, error) { return api.Reply{}, nil }
func (agreeingSession) Close() error                                       { return nil }

func TestTheDraftStaysIfTheEditorCannotHaveTheTerminal(t *testing.T) {
	l, flash := loop.New(t.Context()), &status.Flash{}
	replies := l.Commands() // So far the loop's only command is the one that waits for what is posted.
	session := client.New(l, agreeingSession{}, api.Snapshot{}, flash.Fail)
	defer session.Close()
	d := New(Options{Loop: l, Session: session, Flash: flash})
	d.Type("a long message")

	d.Edit(func(_ func() error, then func(error)) { then(errors.New("the terminal is busy")) })
	msg := replies()
	msg.(loop.Result)()

	if got := chat.Flatten(d.Segments()); got != "a long message" || len(flash.Rows(80, 1)) == 0 {
		t.Errorf("the draft is %q, and the user was told %q", got, flash.Rows(80, 1))
	}
}
