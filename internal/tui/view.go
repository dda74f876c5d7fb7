package tui

import (
	"tasuki/internal/cells"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/status"
	"tasuki/internal/tui/terminal"
)

// view stacks the parts where the last layOut put them. It changes nothing.
func (c *chatView) view() terminal.Frame {
	l := &c.layout
	padding := make([]string, l.padding)
	frame := dialog.Frame{Rows: make([]string, 0, l.height)}
	frame.AddRows(c.header.Draw())
	frame.AddRows(padding...)
	frame.AddRows(c.transcriptRows()...)
	frame.AddRows(padding...)
	frame.AddRows(l.notes...)
	if l.dialog != nil {
		frame.Add(l.dialog.Draw())
	}
	if l.draft.rows > 0 {
		frame.Add(c.draft.Draw())
	}
	frame.AddRows(c.footer.Draw())

	// Only a terminal that is too small for the boxes has anything cut here.
	shown := terminal.Frame{Rows: frame.Rows[:min(len(frame.Rows), l.height)], Width: l.width, Title: status.WindowTitle(c.session.Snapshot())}
	for y := l.box.top; y < len(shown.Rows); y++ {
		shown.Rows[y] = cells.Cut(shown.Rows[y], l.width)
	}
	if at := frame.Cursor; at != nil && at.Y < len(shown.Rows) {
		shown.Cursor = terminal.Cursor{X: min(at.X, l.width-1), Y: at.Y, Visible: true}
	}
	return shown
}

func (c *chatView) transcriptRows() []string {
	if l := &c.layout; l.welcome != nil || l.transcript.rows == 0 {
		rows := make([]string, l.transcript.rows)
		copy(rows, l.welcome)
		return rows
	}
	return c.transcript.Draw()
}
