package diff

import (
	"fmt"
	"path/filepath"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
)

// maxNameWidth is the width in cells of the longest ShortName.
const maxNameWidth = 20

// ShortName is a file's name without its folders, for the caption of a dialog.
func ShortName(path string) string { return cells.Cut(cells.Line(filepath.Base(path)), maxNameWidth) }

// A Pane is a View as the body of a dialog.
type Pane struct {
	*View
	// SkipContext starts the Pane at the first changed line, if that would be out of view, until it is scrolled.
	SkipContext bool
}

// NewApproval returns a Pane on at least one change. The user answers for it, so no row loses its end, whatever widths the terminal has.
func NewApproval(changes []chat.FileChange) *Pane {
	plain := make([]Change, len(changes))
	for i, change := range changes {
		plain[i].FileChange = change
	}
	p := &Pane{View: NewView(plain)}
	p.wrap = cells.SafeRows
	return p
}

// Height returns how many rows there are at a width, and counts no further than most.
func (p *Pane) Height(width, most int) (rows int) {
	p.SetSize(width, p.height)
	for range p.walk(firstPlace, down) {
		if rows >= most {
			break
		}
		rows++
	}
	return rows
}

// Layout fits the Pane to a size, and returns the rows in view.
func (p *Pane) Layout(width, height int) []string {
	p.SetSize(width, height)
	if p.SkipContext {
		p.showFirstChange()
	}
	rows := make([]string, len(p.rows))
	for y, row := range p.rows {
		rows[y] = row.Draw(width)
	}
	return rows
}

// showFirstChange shows the start if that has the first changed line and one more, and otherwise starts at that line.
func (p *Pane) showFirstChange() {
	p.ShowFile(0)
	offset, found := p.file(0).firstChange()
	if !found || len(p.rows) < 2 {
		return
	}
	lastButOne := p.rows[len(p.rows)-2]
	if lastButOne.File == 0 && lastButOne.At < offset {
		p.Show(0, offset)
	}
}

// Scroll moves down by rows, or up if that is negative.
func (p *Pane) Scroll(rows int) {
	p.SkipContext = false
	p.View.Scroll(rows)
}

// Position names the file at the bottom of the view, and says how much of its diff has been passed.
func (p *Pane) Position() string {
	if len(p.rows) == 0 {
		return ""
	}
	last := p.rows[len(p.rows)-1]
	change := p.changes[last.File]
	text := ShortName(change.Path)
	if len(p.changes) > 1 {
		text += fmt.Sprintf(" %d/%d", last.File+1, len(p.changes))
	}
	passed := 0
	if last.At >= 0 {
		lineEnd := last.At + len(lineFrom(change.Diff, last.At)) + 1
		passed = min(100*lineEnd/max(len(change.Diff), 1), 99)
	}
	if p.atEnd() {
		passed = 100
	}
	return fmt.Sprintf("%s ↕ %d%%", text, passed)
}

func (p *Pane) atEnd() bool { return p.step(p.top, len(p.rows)) == p.step(p.top, len(p.rows)-1) }
