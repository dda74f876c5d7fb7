package draft

import (
	"context"
	"errors"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/desktop"
)

// RunShell runs a line in the user's shell, and puts its output in the draft as a chip. No other may be running.
func (d *Draft) RunShell(line string) {
	ctx, cancel := context.WithCancel(d.opts.Loop.Context())
	d.stopShell = cancel
	dir := d.opts.Session.Snapshot().State.Dir
	d.opts.Loop.Go(func() {
		defer cancel()
		output, exit, err := desktop.Shell(ctx, dir, line)
		d.opts.Loop.Post(func() { d.shellEnded(output, exit, err) })
	})
}

func (d *Draft) shellEnded(output string, exit int, err error) {
	d.stopShell = nil
	switch {
	case errors.Is(err, context.Canceled):
		d.opts.Flash.Say(i18n.ScreenShellStopped.String())
	case err != nil:
		d.opts.Flash.Fail(err)
	case exit != 0 || output == "":
		d.opts.Flash.Say(i18n.ScreenShellExit.F(exit))
	}
	if output != "" {
		d.Insert(d.NewPaste(chat.Normalize(output)))
	}
}

// ShellRuns reports whether the last RunShell has yet to end.
func (d *Draft) ShellRuns() bool { return d.stopShell != nil }

// StopShell ends the command that runs. Its output so far still comes.
func (d *Draft) StopShell() { d.stopShell() }
