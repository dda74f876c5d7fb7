package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/syntax"
	"tasuki/internal/tui/theme"
)

// minCode is how many cells the code needs. Line numbers are left out if they would leave it fewer.
const minCode = 16

// A look is how one kind of line is drawn.
type look struct {
	sign               string
	colour, tint, word theme.Style
}

var looks = [...]look{
	Context:   {sign: " ", colour: theme.Dim},
	Added:     {"+", theme.Good, theme.Added, theme.AddedWord},
	Removed:   {"−", theme.Bad, theme.Removed, theme.RemovedWord},
	HunkStart: {sign: "⋮", colour: theme.Dim},
	Remark:    {sign: " ", colour: theme.Dim},
}

// Rows lays a piece out. Numbers and signs are in each row's Lead, so that a copy is plain code.
func (f *File) Rows(piece, width int) (rows []cells.Row) {
	from, to := f.partsOf(piece)
	digits := f.digits
	if width-digits < minCode {
		digits = 0
	}
	edits := f.edits(from, to)
	for i, code := range f.code(from, to, edits) {
		if f.shows(from + i) {
			rows = append(rows, f.partRows(from+i, code, edits[from+i].words, digits, width)...)
		}
	}
	return rows
}

func (f *File) partRows(i int, code string, words []cells.Span, digits, width int) []cells.Row {
	p := f.parts[i]
	look := looks[p.kind]
	if look.tint != "" {
		code = cells.Highlight(code, string(look.tint), string(look.word), words)
	}
	lead := func(number int32) string {
		column := ""
		if digits > 0 {
			column = strings.Repeat(" ", digits+2)
		}
		if digits > 0 && number > 0 {
			column = fmt.Sprintf(" %*d ", digits, number)
		}
		return look.colour.And(look.tint).Paint(column + look.sign + " ")
	}
	first, rest, gap := lead(cmp.Or(p.new, p.old)), lead(0), "\n"
	if p.continued {
		first, gap = rest, ""
	}
	room := width - cells.Width(rest)
	rows := cells.Indent(f.wrap(code, room), first, rest)
	rows[0].Gap = gap
	at := f.offset(i)
	for y := range rows {
		rows[y].At = min(at, f.offset(i+1)-1)
		at += len(rows[y].Gap) + len(cells.Plain(rows[y].Text))
		if look.tint != "" {
			rows[y].Tail = look.tint.Paint(strings.Repeat(" ", max(room-cells.Width(rows[y].Text), 0)))
		}
	}
	return rows
}

// shown is a part's text as the screen has it. The CR of a CRLF shows only where it is what changed.
func (f *File) shown(i int, withCR bool) string {
	text := f.text(i)
	if !withCR {
		text = strings.TrimSuffix(text, "\r")
	}
	if f.parts[i].kind == Remark && text == `\ No newline at end of file` {
		return i18n.TranscriptNoNewline.String()
	}
	return cells.Reveal(text)
}

// code returns the styled text of the parts from:to.
func (f *File) code(from, to int, edits map[int]edit) []string {
	plain, styled := make([]string, to-from), make([]string, to-from)
	for i := range plain {
		plain[i] = f.shown(from+i, edits[from+i].withCR)
		styled[i] = theme.Dim.Paint(plain[i])
	}
	for start, end := 0, 0; start < len(plain); start = end {
		for end < len(plain) && f.parts[from+end].hunk == f.parts[from+start].hunk {
			end++
		}
		f.colourHunk(f.parts[from+start:from+end], plain[start:end], styled[start:end])
	}
	return styled
}

// colourHunk puts the coloured text of a hunk's parts in styled. Each side is coloured as one
// text, so that a comment or a string may span lines. Unchanged lines get the new side's colours.
func (f *File) colourHunk(parts []part, plain, styled []string) {
	colourSide := func(side Kind) {
		var indexes []int
		var lines []string
		for i, p := range parts {
			if p.kind == side || p.kind == Context {
				indexes, lines = append(indexes, i), append(lines, plain[i])
			}
		}
		if len(lines) == 0 {
			return
		}
		coloured := syntax.Highlight(f.language, strings.Join(lines, "\n"))
		for n, line := range strings.Split(coloured, "\n") {
			styled[indexes[n]] = line
		}
	}
	if slices.ContainsFunc(parts, func(p part) bool { return p.kind == Removed }) {
		colourSide(Removed)
	}
	colourSide(Added)
}

// Counts is "+3 −1", or nothing if no line changes.
func Counts(added, removed int) string {
	if added+removed == 0 {
		return ""
	}
	return theme.Good.Paint(fmt.Sprintf("+%d", added)) + " " + theme.Bad.Paint(fmt.Sprintf("−%d", removed))
}

// RevealPath is a path on one line, with its controls spelled out.
func RevealPath(path string) string { return strings.ReplaceAll(cells.Reveal(path), "\n", `\n`) }

// Title is a file's name with its counts, on one line.
func Title(change chat.FileChange) string {
	name := theme.Bold.Paint(RevealPath(change.Path))
	return strings.TrimSuffix(name+"  "+Counts(change.Counts()), "  ")
}
