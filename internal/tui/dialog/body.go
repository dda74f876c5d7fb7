package dialog

import (
	"fmt"

	"tasuki/internal/cells"
)

// A Body is the part of a dialog that scrolls. It need lay out only what is in view.
type Body interface {
	// Height returns how many rows it has at a width, and counts no further than most.
	Height(width, most int) int
	// Layout fits it to a size, and returns the rows in view.
	Layout(width, height int) []string
	// Scroll moves down by rows, or up if that is negative.
	Scroll(rows int)
	// Position says where the last Layout is in the whole.
	Position() string
}

// Lines is a Body that is drawn whole, once for each width.
type Lines struct {
	draw     func(width int) []string
	rows     []string
	drawnFor widthRule
	top, end int
}

// A widthRule is all that decides how text is fitted into rows.
type widthRule struct {
	width         int
	ambiguousWide bool
}

// NewLines returns the Body that a function draws.
func NewLines(draw func(width int) []string) *Lines { return &Lines{draw: draw} }

// Text returns a Body of clean text, which may be styled.
func Text(text string) *Lines {
	return NewLines(func(width int) []string { return cells.Wrap(text, width) })
}

// Refresh has the rows drawn anew.
func (l *Lines) Refresh() { l.drawnFor = widthRule{} }

func (l *Lines) rowsFor(width int) []string {
	if rule := (widthRule{width, cells.AmbiguousWide()}); l.drawnFor != rule {
		l.rows, l.drawnFor = l.draw(width), rule
	}
	return l.rows
}

// Height implements Body.
func (l *Lines) Height(width, most int) int { return min(len(l.rowsFor(width)), most) }

// Layout implements Body.
func (l *Lines) Layout(width, height int) []string {
	rows := l.rowsFor(width)
	l.top = max(min(l.top, len(rows)-height), 0)
	l.end = min(l.top+height, len(rows))
	return rows[l.top:l.end]
}

// Scroll implements Body.
func (l *Lines) Scroll(rows int) { l.top += rows }

// Position implements Body.
func (l *Lines) Position() string { return fmt.Sprintf("↕ %d–%d/%d", l.top+1, l.end, len(l.rows)) }

// A Preview shows the selected item. It returns at most height rows.
type Preview interface {
	Layout(width, height int) []string
}
