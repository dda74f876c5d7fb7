package process

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Login runs a vendor's sign-in command in an empty folder. It shows each line
// that the command prints, as plain text, and types each line of input into it.
// Only the command itself is ever ended, since its child may be the user's browser.
func Login(ctx context.Context, spec Spec, show func(line string), input <-chan string) error {
	return InEmptyFolder(spec, func(spec Spec) error {
		cmd, err := spec.command()
		if err != nil {
			return err
		}
		screen := &lineWriter{show: show}
		cmd.Stdout, cmd.Stderr = screen, screen
		stdin, err := cmd.StdinPipe()
		if err != nil {
			return launchFailed(err)
		}
		exited, err := launch(cmd, func() {})
		if err != nil {
			return launchFailed(err)
		}
		defer context.AfterFunc(ctx, func() {
			terminate(cmd.Process)
			select {
			case <-exited:
			case <-time.After(termWait):
				_ = cmd.Process.Kill()
			}
		})()

		typeInto(stdin, input, exited)
		screen.flush()
		if cmd.ProcessState.Success() && ctx.Err() == nil {
			return nil
		}
		return cmp.Or(ctx.Err(), errors.New(cmp.Or(screen.last, cmd.ProcessState.String())))
	})
}

func typeInto(stdin io.Writer, input <-chan string, exited <-chan struct{}) {
	for {
		select {
		case <-exited:
			return
		case line, open := <-input:
			if open {
				_, _ = io.WriteString(stdin, line+"\n") // A command that has gone reports for itself.
			} else {
				input = nil
			}
		}
	}
}

// A lineWriter shows whole lines, and a prompt that waits at the end of one.
type lineWriter struct {
	show          func(line string)
	partial, last string
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range strings.Lines(string(data)) {
		w.partial += piece
		if strings.HasSuffix(piece, "\n") || strings.HasSuffix(piece, "> ") {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if line := strings.TrimSpace(ansi.Strip(w.partial)); line != "" {
		w.last = line
		w.show(line)
	}
	w.partial = ""
}
