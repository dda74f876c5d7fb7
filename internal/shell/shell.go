// Package shell runs a line of the user's own in their shell.
package shell

import (
	"bytes"
	"context"
	"io"
	"os/exec"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// outputGrace is how long a command's output is awaited after its end, when a background child holds it open.
const outputGrace = 500 * time.Millisecond

// Run gives a line no input and no terminal, and sends its output and errors to out. Cancelling ends all that it started.
func Run(ctx context.Context, dir, line string, out io.Writer) (exit int, err error) {
	cmd := command(ctx, line)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	Detach(cmd)
	err = cmd.Run()
	if cmd.ProcessState == nil { // The shell did not start. Any other failure shows in its exit status.
		return -1, i18n.DesktopShellFailed.Err(err)
	}
	return cmd.ProcessState.ExitCode(), ctx.Err()
}

// Detach keeps a command off the terminal, and has cancelling end its children too.
func Detach(cmd *exec.Cmd) {
	OffTerminal(cmd)
	cmd.Cancel, cmd.WaitDelay = func() error { return killAll(cmd.Process.Pid) }, outputGrace
}

// Output is Run for a paste: it returns the output as chat.Normalize leaves it, and ends a line that prints
// more than chat.MaxPaste. The output so far is returned even with an error.
func Output(ctx context.Context, dir, line string) (output string, exit int, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	out := Capped{Limit: chat.MaxPaste + 1, Full: stop}
	exit, err = Run(ctx, dir, line, &out)
	output = chat.Normalize(out.Kept.String())
	if max(out.Kept.Len(), len(output)) > chat.MaxPaste {
		err = i18n.DesktopOutputCut.Err(chat.MaxPaste >> 20)
	}
	return chat.Head(output, chat.MaxPaste), exit, err
}

// Capped keeps the start of what a command writes.
type Capped struct {
	Kept  bytes.Buffer
	Limit int
	Full  func() // If set, it is called at each write once Limit is reached.
}

func (c *Capped) Write(p []byte) (int, error) {
	c.Kept.Write(p[:min(len(p), c.Limit-c.Kept.Len())])
	if c.Kept.Len() == c.Limit && c.Full != nil {
		c.Full()
	}
	return len(p), nil
}
