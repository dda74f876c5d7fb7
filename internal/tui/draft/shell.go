package draft

import (
	"context"
	"errors"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/shell"
	"tasuki/internal/tui/theme"
)

// RunShell runs a line in the user's shell, and puts its output in the draft as a chip. No other may be running.
func (d *Draft) RunShell(line string) {
	ctx, cancel := context.WithCancel(d.opts.Loop.Context())
	d.stopShell = cancel
	dir := d.opts.Session.Snapshot().State.Dir
	d.opts.Loop.Go(func() {
		defer cancel()
		output, exit, err := shell.Output(ctx, dir, line)
		d.opts.Loop.Post(func() { d.shellEnded(line, output, exit, err) })
	})
}

func (d *Draft) shellEnded(line, output string, exit int, err error) {
	d.opts.AfterShell(line)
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
		lineCount := strings.Count(strings.TrimRight(output, "\n"), "\n") + 1
		d.lastShell = shellOutput{chip: d.MakePaste(output), command: cells.Line(line), lineCount: lineCount}
		d.Insert(d.lastShell.chip)
	}
}

// A shellOutput shows above the draft for as long as its chip is in it.
type shellOutput struct {
	chip      chat.Segment
	command   string
	lineCount int
}

// maxShownBytes is more than any screen holds.
const maxShownBytes = 32 << 10

// ShellRows returns the last command with the end of its output, in at most so many rows.
func (d *Draft) ShellRows(width, most int) []string {
	out := d.lastShell
	if out.lineCount == 0 || most < 2 {
		return nil
	}
	lines := strings.Split(strings.TrimRight(chat.Tail(out.chip.Text, maxShownBytes), "\n"), "\n")
	lines = lines[max(len(lines)-most+1, 0):]
	head := " " + theme.Chip.Paint("!") + theme.Bold.Paint(out.command)
	if hidden := out.lineCount - len(lines); hidden > 0 {
		head += "  " + theme.Dim.Paint(i18n.ShellAbove.F(hidden))
	}
	rows := []string{cells.Cut(head, width)}
	for _, line := range lines {
		text := strings.ReplaceAll(cells.Clean(chat.Head(line, 8*width)), "\t", "    ")
		rows = append(rows, cells.Cut(" "+theme.Dim.Paint("│")+" "+text, width))
	}
	return rows
}

// ShellRuns reports whether the last RunShell has yet to end.
func (d *Draft) ShellRuns() bool { return d.stopShell != nil }

// StopShell ends the command that runs. Its output so far still comes.
func (d *Draft) StopShell() { d.stopShell() }
