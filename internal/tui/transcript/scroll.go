package transcript

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"tasuki/internal/cells"
)

const (
	down = 1
	up   = -1

	far = math.MaxInt32 // past the last section, piece or row
)

// A pieceID names a piece, whatever is added or removed around its block.
type pieceID struct {
	block          int64
	section, piece int
}

// A place is a row of the conversation at the present width.
type place struct {
	pieceID
	row int
}

// A line is a row in its place.
type line struct {
	place place
	cells.Row
	section *section
	piece   []cells.Row // all the rows of its piece
}

// An anchor holds the top of the view. It stays as it is through a resize, so
// going back to a width goes back to the very row.
type anchor struct {
	place     place
	width, at int
}

// drawn is a piece's rows, and what they were drawn from.
type drawn struct {
	rows        []cells.Row
	from        content
	width, size int
	last        bool
}

func (m *Model) rows(e *entry, id pieceID) []cells.Row {
	s := &e.sections[id.section]
	if s.live {
		return e.rows(id.section, id.piece, m.width-margins)
	}
	d, _ := m.pieces.get(id)
	size, last := len(s.Source(id.piece)), id.piece == s.Len()-1
	if d.from != s.content || d.width != m.width || d.size != size || d.last != last {
		d = drawn{e.rows(id.section, id.piece, m.width-margins), s.content, m.width, size, last}
		m.pieces.put(id, d, len(d.rows)+1)
	}
	return d.rows
}

// indexes yields the indexes of n things, in a direction, from the given one or the nearest.
func indexes(from, n, direction int) iter.Seq[int] {
	if direction == up {
		from = min(from, n-1)
	}
	return func(yield func(int) bool) {
		for i := from; i >= 0 && i < n && yield(i); {
			i += direction
		}
	}
}

// edge is where a walk in a direction enters a block.
func edge(block int64, direction int) place {
	if direction == up {
		return place{pieceID{block, far, far}, far}
	}
	return place{pieceID{block: block}, 0}
}

// firstPiece returns where a walk from a piece starts in an entry: there, or at the edge if that is another block's.
func (e *entry) firstPiece(from pieceID, direction int) (pieceID, bool) {
	if from.block != e.block.ID {
		from = edge(e.block.ID, direction).pieceID
	}
	return e.nearestPiece(from, direction)
}

func (e *entry) nextPiece(id pieceID, direction int) (pieceID, bool) {
	id.piece += direction
	return e.nearestPiece(id, direction)
}

// nearestPiece returns the piece id if there is one, and otherwise the entry's next in a direction.
func (e *entry) nearestPiece(id pieceID, direction int) (pieceID, bool) {
	if direction == up && id.section >= len(e.sections) {
		id.section, id.piece = len(e.sections)-1, far
	}
	for ; id.section >= 0 && id.section < len(e.sections); id.section += direction {
		n := e.sections[id.section].Len()
		if direction == up {
			id.piece = min(id.piece, n-1)
		}
		if id.piece >= 0 && id.piece < n {
			return id, true
		}
		id.piece = edge(id.block, direction).piece
	}
	return id, false
}

// lines walks the conversation from a place, that place included, drawing as it goes.
// It runs for every key, so its inner loops are plain ones, which allocate nothing.
func (m *Model) lines(from place, direction int) iter.Seq[line] {
	return func(yield func(line) bool) {
		for slot, r := range m.slots(from.block, direction) {
			if r.closed() && slot != r.first && slot != r.last { // The last may end a turn.
				continue
			}
			e := m.entry(slot, r)
			for id, ok := e.firstPiece(from.pieceID, direction); ok; id, ok = e.nextPiece(id, direction) {
				rows, row := m.rows(e, id), edge(id.block, direction).row
				if id == from.pieceID {
					row = from.row
				}
				if direction == up {
					row = min(row, len(rows)-1)
				}
				for ; row >= 0 && row < len(rows); row += direction {
					if !yield(line{place{id, row}, rows[row], &e.sections[id.section], rows}) {
						return
					}
				}
			}
		}
	}
}

// take returns at most n lines of a walk.
func (m *Model) take(from place, direction, n int) []line {
	taken := make([]line, 0, min(max(n, 0), m.height+1))
	if n > 0 {
		for l := range m.lines(from, direction) {
			taken = append(taken, l)
			if len(taken) == n {
				break
			}
		}
	}
	return taken
}

func (m *Model) compare(a, b place) int {
	slotA, _ := m.order.find(a.block)
	slotB, _ := m.order.find(b.block)
	return cmp.Or(slotA-slotB, a.section-b.section, a.piece-b.piece, a.row-b.row)
}

// window returns the lines in view. Once the end is among them, the view follows it.
func (m *Model) window() []line {
	if m.top != nil {
		if lines := m.take(m.anchored(), down, m.height+1); len(lines) > m.height || m.moreFollows {
			return lines[:min(len(lines), m.height)]
		}
		m.top = nil
	}
	m.lastSeenEnd = m.ending()
	lines := m.take(edge(math.MaxInt64, up), up, m.height)
	slices.Reverse(lines)
	return lines
}

// anchored returns the place of the top row at the present width.
func (m *Model) anchored() place {
	top := m.top.place
	if m.top.width == m.width {
		return top
	}
	top.row = far
	for l := range m.lines(top, up) {
		if l.place.pieceID != top.pieceID {
			break
		}
		top.row = l.place.row
		if l.At <= m.top.at {
			break
		}
	}
	return top
}

// scrollTo puts at the top the line that lies some rows from a place, or the nearest.
func (m *Model) scrollTo(from place, rows int) {
	direction := down
	if rows < 0 {
		direction, rows = up, -rows
	}
	for l := range m.lines(from, direction) {
		m.top = &anchor{l.place, m.width, l.At}
		rows--
		if rows < 0 {
			break
		}
	}
}

// Scroll moves the view down by rows, or up if that is negative.
func (m *Model) Scroll(rows int) {
	if lines := m.window(); len(lines) > 0 {
		m.scrollTo(lines[0].place, rows)
		m.window()
	}
}

// Top goes to the start of the loaded blocks.
func (m *Model) Top() {
	m.top = &anchor{place: edge(none, down), width: m.width}
	m.scrollTo(m.top.place, 0)
}

// Bottom goes to the end, and follows it.
func (m *Model) Bottom() { m.top = nil }

// Following reports whether the end is in view.
func (m *Model) Following() bool {
	if m.top != nil {
		m.window()
	}
	return m.top == nil
}

// NearTop reports whether less than a screen lies above the view: it is time to load an older page.
func (m *Model) NearTop() bool { return len(m.beyond(up)) <= m.height }

// NearBottom is NearTop for what lies below.
func (m *Model) NearBottom() bool { return len(m.beyond(down)) <= m.height }

// Nearby returns the IDs of the first and the last block within a screen of the view.
func (m *Model) Nearby() (first, last int64) {
	above, below := m.beyond(up), m.beyond(down)
	if len(above) == 0 {
		return none, math.MaxInt64
	}
	return above[len(above)-1].place.block, below[len(below)-1].place.block
}

// beyond returns the line at one edge of the view, and up to a screen of those past it.
func (m *Model) beyond(direction int) []line {
	lines := m.window()
	if len(lines) == 0 {
		return nil
	}
	from := lines[0]
	if direction == down {
		from = lines[len(lines)-1]
	}
	return m.take(from.place, direction, m.height+1)
}
