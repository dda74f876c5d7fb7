package store

import (
	"errors"
	"io/fs"

	"tasuki/internal/i18n"
)

// Why a session cannot be had.
var (
	ErrNoSession = i18n.StoreNoSession.Err()
	ErrInUse     = i18n.StoreInUse.Err()
	ErrNewer     = i18n.StoreNewer.Err()
)

// ErrMissing is one of the four outcomes of a load, beside nil, *damagedError and
// *UnreadableError. Only the last forbids writing.
var ErrMissing = errors.New("missing")

// An UnreadableError says that a file may well exist, but cannot be read just now.
type UnreadableError struct {
	Path  string
	Cause error
}

func (e *UnreadableError) Error() string { return e.Worded().Error() }

// Worded is the error in the form that i18n.Portable passes on.
func (e *UnreadableError) Worded() error {
	return i18n.StoreUnreadable.Err(e.Path, withoutPath(e.Cause))
}

// IsUnreadable reports whether err is or wraps an UnreadableError.
func IsUnreadable(err error) bool {
	_, is := errors.AsType[*UnreadableError](err)
	return is
}

// A damagedError says that a file was read, and does not hold what it should.
type damagedError struct {
	path  string
	cause error
}

func (e *damagedError) Error() string { return i18n.StoreDamaged.F(e.path, e.cause) }

func isDamaged(err error) bool {
	_, is := errors.AsType[*damagedError](err)
	return is
}

func notSaved(path string, err error) error {
	if err == nil || IsUnreadable(err) {
		return err
	}
	return i18n.StoreNotSaved.Err(path, withoutPath(err))
}

// withoutPath drops the path from an error, for a message that names it already.
func withoutPath(err error) error {
	if inner, is := errors.AsType[*fs.PathError](err); is {
		return inner.Err
	}
	return err
}
