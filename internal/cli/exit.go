package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"tasuki/internal/cells"
)

// The exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitLogin       = 3
	exitLimit       = 4
	exitInterrupted = 130
	exitClosedPipe  = 141
)

// An exitError ends tasuki with its own code. Without a cause it prints nothing.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }
func (e exitError) Unwrap() error { return e.cause }

func usageError(cause error) error { return exitError{exitUsage, cause} }

// exitFor gives any error its exit code.
func exitFor(err error) exitError {
	exit, has := errors.AsType[exitError](err)
	switch {
	case err == nil, has && exit.cause == nil:
		return exit
	case has:
		return exitError{exit.code, err}
	case errors.Is(err, syscall.EPIPE):
		return exitError{code: exitClosedPipe}
	default:
		return exitError{exitFailed, err}
	}
}

func report(err error) (code int) {
	exit := exitFor(err)
	if exit.cause != nil {
		warn(exit.cause.Error())
	}
	return exit.code
}

func warn(text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(os.Stderr, "tasuki: "+cells.Clean(strings.TrimSuffix(line, "\n")))
	}
}

// withCloseError keeps the exit code of err, and says why closing failed too, unless that is the same save failing again.
func withCloseError(err, closeErr error) error {
	switch {
	case err == nil:
		return closeErr
	case closeErr != nil && closeErr.Error() != err.Error():
		return exitError{exitFor(err).code, errors.Join(exitFor(err).cause, closeErr)}
	default:
		return err
	}
}
