package transcript

import (
	"iter"
	"path/filepath"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// maxNamed is how many files a run's row names, if there is room.
const maxNamed = 12

// A run is the slots first to last. Where it has several, they are reads and
// searches that follow one another, and they show as one row until that is opened.
type run struct {
	first, last int
	revs        int // the sum of its blocks' revisions
	open        bool
}

func (r run) several() bool       { return r.last > r.first }
func (r run) holds(slot int) bool { return slot >= r.first && slot <= r.last }
func (r run) closed() bool        { return r.several() && !r.open }

func isReadOrSearch(t *chat.Tool) bool { return t.Kind == chat.ToolRead || t.Kind == chat.ToolSearch }

// joinsRuns reports whether a block is a read or a search with nothing to remark on.
func joinsRuns(b *chat.Block) bool {
	return b != nil && b.Tool != nil && isReadOrSearch(b.Tool) && (b.Tool.State == chat.ToolDone || b.Tool.State == chat.ToolRunning)
}

// runAt returns the run that a slot is in.
func (m *Model) runAt(slot int) run {
	r, own := run{first: slot, last: slot}, m.order.at(slot)
	if !joinsRuns(own) {
		return r
	}
	joins := func(b *chat.Block) bool {
		return joinsRuns(b) && b.Agent == own.Agent && b.Tool.Parent == own.Tool.Parent
	}
	for joins(m.order.at(r.first - 1)) {
		r.first--
	}
	for r.last = r.first - 1; joins(m.order.at(r.last + 1)); r.last++ {
		r.revs += m.order.at(r.last + 1).Rev
	}
	// A read that was opened on its own stays in view when more follow it.
	leader := m.order.at(r.first).ID
	r.open = m.allOpen || m.details[leader] == whole
	if open, chosen := m.openRuns[leader]; chosen {
		r.open = open
	}
	if peeked, ok := m.order.find(m.search.opened); ok && r.holds(peeked) {
		r.open = true
	}
	return r
}

// slots yields the slots from a block's on, each with its run. If the block is gone, its neighbour's is first.
func (m *Model) slots(from int64, direction int) iter.Seq2[int, run] {
	start, ok := m.order.find(from)
	if !ok && direction == up {
		start--
	}
	return func(yield func(int, run) bool) {
		r := run{first: -1, last: -1}
		for slot := range indexes(start, m.order.len(), direction) {
			if !r.holds(slot) {
				r = m.runAt(slot)
			}
			if !yield(slot, r) {
				return
			}
		}
	}
}

// runRow sums a run up: "Read 7 files · searched 4 times", and then what names fit.
func (m *Model) runRow(r run) section {
	var files []string
	var searches int
	var busy *chat.Tool
	read := map[string]bool{}
	for slot := r.first; slot <= r.last; slot++ {
		t := m.order.at(slot).Tool
		if t.State == chat.ToolRunning {
			busy = t
		}
		if t.Kind == chat.ToolSearch {
			searches++
		} else if !read[t.Target] {
			read[t.Target] = true
			if len(files) < maxNamed {
				files = append(files, cells.Line(filepath.Base(t.Target)))
			}
		}
	}
	text, names := runSummary(len(read), searches), strings.Join(files, ", ")
	switch {
	case r.open:
		names = ""
	case busy != nil:
		names = cells.Line(target(busy, m.dir))
	case len(read) > len(files):
		names += ", …"
	}
	row := oneRow(func(width int) cells.Row {
		mark := theme.Dim.Paint("✓")
		if busy != nil {
			mark = theme.Focus.Paint(spin(m.clock()))
		}
		row := cells.Row{Lead: mark + " ", Text: theme.Dim.Paint(cells.Cut(text, width-2))}
		if room := width - cells.Width(row.Lead+row.Text+"  "); names != "" && room >= min(minTarget, cells.Width(names)) {
			row.Tail = "  " + theme.Dim.Paint(cells.Cut(names, room))
		}
		return row
	})
	row.live = busy != nil
	return indented([]section{row}, m.order.depth(r.first))[0]
}

func runSummary(files, searches int) string {
	switch {
	case searches == 0:
		return i18n.TranscriptRead.F(files)
	case files == 0:
		return i18n.TranscriptSearched.F(searches)
	default:
		return i18n.TranscriptRead.F(files) + " · " + i18n.TranscriptAndSearched.F(searches)
	}
}
