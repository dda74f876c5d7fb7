// Package jsonrpc is a JSON-RPC 2.0 peer for a CLI that speaks one message a
// line. It has no queue: each message is handled, in order, by the goroutine
// that read it. It accepts messages that lack the "jsonrpc" member.
package jsonrpc

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strconv"
	"sync"
)

// CodeMethodNotFound is the error of a peer that has no such method.
const CodeMethodNotFound = -32601

// An Error is the peer's refusal of a call. A connection that has ended is never an Error.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// HasCode reports whether err is the peer's refusal with that code.
func HasCode(err error, code int) bool {
	refusal, refused := errors.AsType[*Error](err)
	return refused && refusal.Code == code
}

// A Message is a request or, if it has no ID, a notification from the peer.
type Message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

// IsRequest reports whether the peer waits for Reply or Refuse.
func (m Message) IsRequest() bool { return m.ID != nil }

// Decode reads the params into v, as the function Decode does.
func (m Message) Decode(v any) error { return Decode(m.Params, v) }

// Decode is json.Unmarshal, except that a field of an unexpected type costs
// that field only: CLIs change their wire often.
func Decode(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		slog.Debug("jsonrpc: mistyped field", "field", mistyped.Field, "got", mistyped.Value)
		return nil
	}
	return err
}

type outgoing struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  any             `json:"params,omitempty"`
	Result  any             `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// A Conn is one connection. Its methods may be called from any goroutine.
type Conn struct {
	write  func(message any) error
	handle func(Message)

	mu      sync.Mutex
	lastID  int
	pending map[string]func(json.RawMessage, error)
	ended   error
}

// New makes a connection that sends through write, which has to be safe for
// concurrent use. Receive calls handle, which must therefore not use Call.
func New(write func(message any) error, handle func(Message)) *Conn {
	return &Conn{write: write, handle: handle, pending: map[string]func(json.RawMessage, error){}}
}

// Receive handles one line from the peer, and keeps no reference to it. A line
// that is not a message is dropped.
func (c *Conn) Receive(line []byte) {
	var in struct {
		Message
		Result json.RawMessage `json:"result"`
		Error  *Error          `json:"error"`
	}
	if err := Decode(line, &in); err != nil {
		slog.Debug("jsonrpc: bad line", "bytes", len(line), "error", err)
		return
	}
	if in.Method != "" {
		if string(in.ID) == "null" {
			in.ID = nil
		}
		c.handle(in.Message)
		return
	}
	then := c.take(in.ID)
	switch {
	case then == nil:
		slog.Debug("jsonrpc: reply to no call", "id", string(in.ID))
	case in.Error != nil:
		then(nil, in.Error)
	default:
		then(in.Result, nil)
	}
}

// End fails every pending and later call with why, which is not nil.
func (c *Conn) End(why error) {
	c.mu.Lock()
	pending := c.pending
	c.pending = nil
	if c.ended == nil {
		c.ended = why
	}
	c.mu.Unlock()
	for _, then := range pending {
		then(nil, why)
	}
}

// Go sends a request without waiting. Unless it fails, then is called once: by
// Receive, in order with the peer's other messages, or by End.
func (c *Conn) Go(method string, params any, then func(result json.RawMessage, err error)) error {
	c.mu.Lock()
	if ended := c.ended; ended != nil {
		c.mu.Unlock()
		return ended
	}
	c.lastID++
	id := json.RawMessage(strconv.Itoa(c.lastID))
	c.pending[string(id)] = then
	c.mu.Unlock()

	err := c.send(outgoing{ID: id, Method: method, Params: params})
	if err == nil {
		return nil
	}
	unanswered := c.take(id)
	if unanswered == nil {
		return nil // End has already called then.
	}
	return err
}

// Call sends a request and decodes its reply into result, unless that is nil.
// The error is an *Error, ctx's, the writer's or the one given to End.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	type reply struct {
		result json.RawMessage
		err    error
	}
	replies := make(chan reply, 1)
	if err := c.Go(method, params, func(result json.RawMessage, err error) { replies <- reply{result, err} }); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case r := <-replies:
		if r.err != nil || result == nil || r.result == nil {
			return r.err
		}
		return Decode(r.result, result)
	}
}

// Notify sends a notification.
func (c *Conn) Notify(method string, params any) error {
	return c.send(outgoing{Method: method, Params: params})
}

// Reply answers the peer's request with a result that is not nil.
func (c *Conn) Reply(id json.RawMessage, result any) error {
	return c.send(outgoing{ID: id, Result: result})
}

// Refuse answers a request that we do not know, so that the peer does not wait for ever.
func (c *Conn) Refuse(request Message) error {
	return c.send(outgoing{ID: request.ID, Error: &Error{Code: CodeMethodNotFound, Message: "method not found: " + request.Method}})
}

func (c *Conn) send(message outgoing) error {
	message.Version = "2.0"
	return c.write(message)
}

// take removes a pending call, and returns its callback or nil.
func (c *Conn) take(id json.RawMessage) func(json.RawMessage, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	then := c.pending[string(id)]
	delete(c.pending, string(id))
	return then
}
