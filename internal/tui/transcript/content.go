package transcript

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/markdown"
	"tasuki/internal/tui/theme"
)

const maxPiece = 4096

// content is text in pieces that are drawn one at a time. Only the last piece
// may change, and only by growing.
type content interface {
	Len() int
	Source(piece int) string // empty if the rows have to be drawn to tell
	Rows(piece, width int) []cells.Row
}

// A section is some content of an entry, and how it is set.
type section struct {
	content
	first, lead string      // in front of the first row, and of the others
	style       theme.Style // if set, replaces the content's styles
	tint        theme.Style // behind its rows, from edge to edge of the screen
	live        bool        // It changes with the time, and so is never cached.
	excerpt     bool        // Its row without text stands for what is left out.
}

func (s section) rows(piece, width int) []cells.Row {
	first := s.lead
	if piece == 0 && s.first != "" {
		first = s.first
	}
	rows := s.Rows(piece, width-cells.Width(first))
	if s.style != "" {
		for i := range rows {
			rows[i].Text = s.style.Paint(cells.Plain(rows[i].Text))
		}
	}
	return cells.Indent(rows, first, s.lead)
}

// onePiece is content of one piece.
type onePiece struct{ draw func(width int) []cells.Row }

func (*onePiece) Len() int                        { return 1 }
func (*onePiece) Source(int) string               { return "" }
func (s *onePiece) Rows(_, width int) []cells.Row { return s.draw(width) }

// oneRow is a section of one row, which depends on the width.
func oneRow(draw func(width int) cells.Row) section {
	return section{content: &onePiece{func(width int) []cells.Row {
		row := draw(width)
		row.Gap = "\n"
		return []cells.Row{row}
	}}}
}

func label(styled string) section {
	return oneRow(func(width int) cells.Row { return cells.Row{Text: cells.Cut(styled, width)} })
}

// nothing holds a section's place in an entry.
func nothing() section { return section{content: &plain{}} }

func document(source string) *markdown.Doc {
	var d markdown.Doc
	d.Grow(source)
	return &d
}

// plain is content that is cut into pieces between lines.
type plain struct {
	text   string
	pieces []plainPiece // all but the last
	last   plainPiece
	draw   func(s plainPiece, text string, width int) []cells.Row
}

// A plainPiece is a piece of plain text.
type plainPiece struct {
	start       int
	line        int  // where its first line starts, which is earlier in a very long line
	overwritten bool // it ends in a carriage return, and its line goes on
}

// verbatim is outside text as it stands.
func verbatim(text string) *plain {
	return &plain{text: text, draw: func(s plainPiece, text string, width int) []cells.Row {
		if s.overwritten {
			return nil
		}
		return cells.Rows(cells.Clean(text), width)
	}}
}

// note is outside text in one style, hanging from a mark.
func note(mark, text string, style theme.Style) section {
	return section{
		content: verbatim(text), style: style,
		first: style.Paint(mark), lead: strings.Repeat(" ", cells.Width(mark)),
	}
}

// Len also cuts whatever text is new.
func (p *plain) Len() int {
	for len(p.text)-p.last.start > maxPiece {
		head := p.text[p.last.start:][:maxPiece]
		next := p.last
		if end := strings.LastIndexByte(head, '\n'); end >= 0 {
			next.start += end + 1
			next.line = next.start
		} else {
			next.start += cells.Seam(head)
			p.last.overwritten = p.text[next.start-1] == '\r' && p.text[next.start] != '\n'
		}
		p.pieces, p.last = append(p.pieces, p.last), next
	}
	if p.text == "" {
		return 0
	}
	return len(p.pieces) + 1
}

func (p *plain) pieceAt(piece int) plainPiece {
	if piece < len(p.pieces) {
		return p.pieces[piece]
	}
	return p.last
}

func (p *plain) Source(piece int) string {
	if piece == len(p.pieces) {
		return p.text[p.last.start:]
	}
	return p.text[p.pieces[piece].start:p.pieceAt(piece+1).start]
}

func (p *plain) Rows(piece, width int) []cells.Row {
	s, text := p.pieceAt(piece), strings.TrimSuffix(p.Source(piece), "\n")
	if s.line == s.start || p.text[s.start-1] == '\r' {
		return p.draw(s, text, width)
	}
	gap, text := cells.AfterSeam(text)
	rows := p.draw(s, text, width)
	if len(rows) > 0 {
		rows[0].Gap = gap
	}
	return rows
}
