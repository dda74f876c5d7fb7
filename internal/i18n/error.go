package i18n

import (
	"encoding/json"
	"errors"
	"fmt"

	"tasuki/internal/chat"
)

// An Error is a kind of failure with its arguments. It is put into words only
// when it is shown, so it can pass from a host to a window in another language.
type Error struct {
	Kind Text
	Args []any
}

// Err is F as an error, in which %w wraps. With no arguments, it makes a target for errors.Is.
func (t Text) Err(args ...any) error { return &Error{t, args} }

func (e *Error) Error() string { return fmt.Errorf(e.Kind.String(), e.Args...).Error() }

// Is reports whether target is an Error of the same kind.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Kind == e.Kind
}

// Unwrap leads errors.Is and errors.As to the arguments that %w names. It leaves finding them to fmt.
func (e *Error) Unwrap() []error {
	return []error{fmt.Errorf(e.Kind.en, e.Args...)}
}

// AgentFailure is an agent's error, which may be a notice, in words that name the agent.
func AgentFailure(agent string, err error) error {
	if notice, ok := errors.AsType[*chat.Notice](err); ok {
		return verbatim.Err(agentNotice{agent, notice})
	}
	return err
}

type agentNotice struct {
	Agent  string
	Notice *chat.Notice
}

func (n agentNotice) String() string { return Notice(n.Agent, n.Notice) }

var (
	verbatim = Text{"%v", "%v"}
	joined   = Text{"%w\n%w", "%w\n%w"}
)

// Portable returns any error as an Error, which can pass between processes, and nil for nil.
// An error from elsewhere keeps the words that it has.
func Portable(err error) *Error {
	switch err := err.(type) { //nolint:errorlint // A wrapper round an Error has words of its own, which errors.As would drop.
	case nil:
		return nil
	case *Error:
		return err
	case interface{ Worded() error }:
		return Portable(err.Worded())
	case interface{ Unwrap() []error }:
		all := err.Unwrap()
		if len(all) == 1 {
			return Portable(all[0])
		}
		if len(all) > 1 {
			return &Error{joined, []any{all[0], errors.Join(all[1:]...)}}
		}
	}
	return &Error{verbatim, []any{err.Error()}}
}

// A wireError is an Error as JSON.
type wireError struct {
	Kind [2]string // The English and the Japanese.
	Args []wireArg `json:",omitempty"`
}

// A wireArg has exactly one of its fields set.
type wireArg struct {
	Text   *string      `json:",omitempty"`
	Number *int64       `json:",omitempty"`
	Error  *Error       `json:",omitempty"`
	Notice *agentNotice `json:",omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (e *Error) MarshalJSON() ([]byte, error) {
	wire := wireError{Kind: [2]string{e.Kind.en, e.Kind.ja}, Args: make([]wireArg, len(e.Args))}
	for i, arg := range e.Args {
		switch arg := arg.(type) {
		case int:
			wire.Args[i].Number = new(int64(arg))
		case int64:
			wire.Args[i].Number = &arg
		case error:
			wire.Args[i].Error = Portable(arg)
		case Text:
			wire.Args[i].Error = &Error{Kind: arg}
		case agentNotice:
			wire.Args[i].Notice = &arg
		default:
			wire.Args[i].Text = new(fmt.Sprint(arg))
		}
	}
	return json.Marshal(wire)
}

// UnmarshalJSON implements json.Unmarshaler.
func (e *Error) UnmarshalJSON(data []byte) error {
	var wire wireError
	err := json.Unmarshal(data, &wire)
	*e = Error{Kind: Text{wire.Kind[0], wire.Kind[1]}}
	for _, arg := range wire.Args {
		switch {
		case arg.Number != nil:
			e.Args = append(e.Args, *arg.Number)
		case arg.Error != nil:
			e.Args = append(e.Args, arg.Error)
		case arg.Notice != nil:
			e.Args = append(e.Args, *arg.Notice)
		case arg.Text != nil:
			e.Args = append(e.Args, *arg.Text)
		}
	}
	return err
}
