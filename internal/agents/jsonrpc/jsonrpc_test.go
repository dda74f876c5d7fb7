package jsonrpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"
)

// A peer records what a Conn writes, and what it hands on.
type peer struct {
	*Conn
	sent, seen []string
	onWrite    func() error
}

func newPeer() *peer {
	p := &peer{onWrite: func() error { return nil }}
	p.Conn = New(func(message any) error {
		line, err := json.Marshal(message)
		p.sent = append(p.sent, string(line))
		return errors.Join(err, p.onWrite())
	}, func(m Message) { p.seen = append(p.seen, fmt.Sprint(m.Method, " ", m.IsRequest())) })
	return p
}

func (p *peer) start(t testing.TB, method string) {
	t.Helper()
	err := p.Go(method, struct{}{}, func(result json.RawMessage, err error) {
		p.seen = append(p.seen, fmt.Sprintf("%s = %s %v", method, result, err))
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRepliesAndMessagesAreHandledInOrder(t *testing.T) {
	p := newPeer()
	p.start(t, "a")
	p.start(t, "b")
	for _, line := range []string{
		`not JSON`, `[]`, `{"id":9,"result":0}`,
		`{"id":1,"method":"ask"}`, // the peer's ids overlap ours
		`{"id":2,"error":{"code":"mistyped","message":"no"}}`,
		`{"id":null,"method":"tell"}`,
		`{"jsonrpc":"2.0","id":1,"result":7}`,
		`{"id":1,"result":8}`,
	} {
		p.Receive([]byte(line))
	}
	if want := []string{"ask true", "b =  no", "tell false", "a = 7 <nil>"}; !slices.Equal(p.seen, want) {
		t.Errorf("handled %q, want %q", p.seen, want)
	}
}

func TestWhatIsWritten(t *testing.T) {
	p := newPeer()
	p.start(t, "a")
	err := errors.Join(p.Notify("n", nil), p.Reply([]byte(`0`), struct{}{}), p.Refuse(Message{ID: []byte(`"x"`), Method: "m"}))
	want := []string{
		`{"jsonrpc":"2.0","id":1,"method":"a","params":{}}`,
		`{"jsonrpc":"2.0","method":"n"}`,
		`{"jsonrpc":"2.0","id":0,"result":{}}`,
		`{"jsonrpc":"2.0","id":"x","error":{"code":-32601,"message":"method not found: m"}}`,
	}
	if err != nil || !slices.Equal(p.sent, want) {
		t.Errorf("wrote %q, %v; want %q", p.sent, err, want)
	}
}

func TestCallKeepsTheFieldsThatFit(t *testing.T) {
	p := newPeer()
	p.onWrite = func() error {
		p.Receive([]byte(`{"id":1,"result":{"a":"mistyped","b":2}}`))
		return nil
	}
	var got struct{ A, B int }
	if err := p.Call(t.Context(), "m", nil, &got); err != nil || got.B != 2 {
		t.Errorf("got %+v, %v; want B = 2", got, err)
	}
}

func TestCallFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := newPeer()
	if err := p.Call(ctx, "m", nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
	p.onWrite = func() error { return io.ErrClosedPipe }
	if err := p.Call(t.Context(), "m", nil, nil); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("when the write fails: %v", err)
	}
	p.onWrite = func() error { p.End(io.EOF); return nil }
	for _, when := range []string{"while pending", "afterwards"} {
		if err := p.Call(t.Context(), "m", nil, nil); !errors.Is(err, io.EOF) {
			t.Errorf("ended %s: %v", when, err)
		}
	}
}

func FuzzACallIsSettledOnce(f *testing.F) {
	for _, seed := range []string{`{"id":1,"result":{}}`, `{"id":1,"error":7}`, `{"id":[],"method":"m"}`, `{`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		p, settled := newPeer(), 0
		if err := p.Go("m", nil, func(json.RawMessage, error) { settled++ }); err != nil {
			t.Fatal(err)
		}
		p.Receive(line)
		p.Receive(line)
		p.End(io.EOF)
		if settled != 1 {
			t.Errorf("settled %d times", settled)
		}
	})
}
