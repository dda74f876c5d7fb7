// Package shell runs a line of the user's own in their shell.
package shell

import (
	"context"
	"io"
	"time"

	"tasuki/internal/i18n"
)

// outputGrace is how long a command's output is awaited after its end, when a background child holds it open.
const outputGrace = 500 * time.Millisecond

// Run gives a line no input and no terminal, and sends its output and errors to out. Cancelling ends all that it started.
func Run(ctx context.Context, dir, line string, out io.Writer) (exit int, err error) {
	cmd := command(ctx, line)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, out, out, outputGrace
	if err := cmd.Run(); cmd.ProcessState == nil {
		return -1, i18n.DesktopShellFailed.Err(err)
	}
	return cmd.ProcessState.ExitCode(), ctx.Err()
}
