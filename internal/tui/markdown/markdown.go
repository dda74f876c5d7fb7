// Package markdown draws Markdown as styled rows. A text is cut into pieces of
// at most 4 KB that are parsed and drawn on their own, so that a stream redoes
// only its last piece and a screen draws only the pieces that it shows.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"tasuki/internal/cells"
)

// A Doc is a Markdown text that may grow. The zero value is empty.
type Doc struct {
	// With Recolour set, code whose language has yet to be loaded is drawn plain.
	// It is called, on another goroutine, once drawing that again would colour it.
	Recolour func()

	text string
	done []piece // these never change
	tail piece
}

// Grow sets the text, which must start with the text so far. Where the pieces
// are cut does not depend on how it arrived.
func (d *Doc) Grow(text string) {
	if len(text) == len(d.text) {
		return
	}
	d.text = text
	for {
		next := d.tail.split(text[d.tail.start:])
		if len(next) == 0 {
			return
		}
		for _, p := range next {
			d.done, d.tail = append(d.done, d.tail), p
		}
	}
}

// Len returns the number of pieces, which is at least one.
func (d *Doc) Len() int { return len(d.done) + 1 }

func (d *Doc) piece(i int) piece {
	if i < len(d.done) {
		return d.done[i]
	}
	return d.tail
}

// Source returns the text of piece i.
func (d *Doc) Source(i int) string {
	if i == len(d.done) {
		return d.text[d.tail.start:]
	}
	return d.text[d.done[i].start:d.piece(i+1).start]
}

// Rows draws piece i.
func (d *Doc) Rows(i, width int) []cells.Row {
	p, gap, text := d.piece(i), "", d.Source(i)
	if p.midLine() {
		gap, text = cells.AfterSeam(text)
	}
	r := renderer{tree: p.parse(cells.Clean(text)), piece: p, last: i == len(d.done), recolour: d.Recolour}
	rows := r.children(r.root, width, 0)
	if p.midLine() && len(rows) > 0 {
		rows[0].Gap = gap
	}
	return rows
}

// Render draws the whole of a Markdown text.
func Render(source string, width int) []string {
	var (
		d     Doc
		lines []string
	)
	d.Grow(source)
	for i := range d.Len() {
		lines = append(lines, cells.Draw(d.Rows(i, width), width)...)
	}
	return lines
}

// Ending draws at most the last n rows of a Markdown text, and reports whether they are all of it.
func Ending(source string, width, n int) (lines []string, whole bool) {
	var d Doc
	d.Grow(source)
	for i := d.Len() - 1; i >= 0 && len(lines) <= n; i-- {
		lines = append(cells.Draw(d.Rows(i, width), width), lines...)
	}
	return lines[max(len(lines)-n, 0):], len(lines) <= n
}

// CodeBlocks returns the source of each code block, without its final newline.
func CodeBlocks(source string) []string {
	var (
		d     Doc
		parts [][]string
	)
	d.Grow(source)
	for i := range d.Len() {
		t := d.piece(i).blocks(d.Source(i))
		for _, code := range codeIn(t.root) {
			text := t.code(code)
			if i < len(d.done) && d.piece(i+1).midLine() && t.endsIn(code) {
				text = strings.TrimSuffix(text, "\n")
			}
			if !t.resumed(code) || len(parts) == 0 {
				parts = append(parts, nil)
			}
			parts[len(parts)-1] = append(parts[len(parts)-1], text)
		}
	}
	blocks := make([]string, len(parts))
	for i, part := range parts {
		blocks[i] = strings.TrimSuffix(strings.Join(part, ""), "\n")
	}
	return blocks
}

func codeIn(n ast.Node) (found []*ast.CodeBlock) {
	if code, ok := n.(*ast.CodeBlock); ok {
		return append(found, code)
	}
	for child := range n.Children() {
		found = append(found, codeIn(child)...)
	}
	return found
}
