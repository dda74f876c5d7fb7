package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// A table whose columns would have to be narrower than this is drawn as a list of fields.
const minColumn = 8

// tableRows returns the rows of a table, the header first.
func tableRows(n ast.Node) (rows []ast.Node) {
	if first := n.FirstChild(); first != nil && first.Kind() == gfm.KindTableCell {
		return append(rows, n)
	}
	for child := range n.Children() {
		rows = append(rows, tableRows(child)...)
	}
	return rows
}

// measure styles a table's cells, and finds the width that each column would like.
func (r *renderer) measure(table *gfm.Table) (texts [][]string, columns []int) {
	rows := tableRows(table)
	columns = make([]int, rows[0].ChildCount())
	if r.resumed(table) {
		copy(columns, r.piece.columns)
	}
	style := theme.Bold
	for _, row := range rows {
		line := make([]string, len(columns))
		for i, cell := 0, row.FirstChild(); i < len(columns) && cell != nil; i, cell = i+1, cell.NextSibling() {
			line[i] = r.inline(cell, style)
			if i == len(columns)-1 {
				line[i] += style.Paint(r.surplus(cell.(*gfm.TableCell)))
			}
			for part := range strings.SplitSeq(line[i], "\n") {
				columns[i] = max(columns[i], cells.Width(part))
			}
		}
		texts, style = append(texts, line), ""
	}
	return texts, columns
}

// surplus returns what a row has after the cell in its last column, which the parser drops.
func (r *renderer) surplus(last *gfm.TableCell) string {
	source := last.Source()
	if len(source) == 0 {
		return ""
	}
	rest, _, _ := strings.Cut(r.source[source[0].Stop:], "\n")
	return cells.Clean(strings.TrimRight(rest, "| \t"))
}

// narrowColumns narrows the widest columns until all fit in room, and reports whether they do.
func narrowColumns(columns []int, room int) bool {
	for i, want := range slices.Sorted(slices.Values(columns)) {
		if share := room / (len(columns) - i); want > share {
			for j := range columns {
				columns[j] = min(columns[j], share)
			}
			return share >= minColumn
		}
		room -= want
	}
	return room >= 0
}

func (r *renderer) table(table *gfm.Table, width int) (rows []cells.Row) {
	texts, columns := r.measure(table)
	bar := theme.Dim.Paint(" │ ")
	fits := narrowColumns(columns, width-(len(columns)-1)*cells.Width(bar))
	header := tableRows(table)[0]
	for i, line := range texts {
		var drawn []cells.Row
		switch {
		case i == 0 && (r.resumed(table) || !fits && len(texts) > 1):
		case !fits:
			drawn = fields(texts[0], line, i == 0, width)
			if i > 1 || r.resumed(table) {
				drawn = slices.Insert(drawn, 0, cells.Row{Gap: "\n"})
			}
		default:
			drawn = gridRow(header, line, columns, bar)
			if i == 0 {
				drawn = append(drawn, cells.Row{Text: headerRule(columns), Gap: "\n"})
			}
		}
		for j := range drawn {
			drawn[j].At = r.at + j
		}
		r.at += maxPiece
		rows = append(rows, drawn...)
	}
	return rows
}

func headerRule(columns []int) string {
	rules := make([]string, len(columns))
	for i, width := range columns {
		rules[i] = cells.Rule(width)
	}
	return theme.Dim.Paint(strings.Join(rules, cells.Rule(1)+"┼"+cells.Rule(1)))
}

// gridRow draws one row of a table, wrapping each cell in its column.
func gridRow(header ast.Node, texts []string, columns []int, bar string) (rows []cells.Row) {
	wrapped, height := make([][]string, len(texts)), 0
	for i, text := range texts {
		wrapped[i] = cells.Wrap(text, columns[i])
		height = max(height, len(wrapped[i]))
	}
	for y := range height {
		parts := make([]string, len(texts))
		for i, cell := 0, header.FirstChild(); cell != nil; i, cell = i+1, cell.NextSibling() {
			if y < len(wrapped[i]) {
				parts[i] = wrapped[i][y]
			}
			spare, left := columns[i]-cells.Width(parts[i]), 0
			switch cell.(*gfm.TableCell).Alignment {
			case gfm.AlignRight:
				left = spare
			case gfm.AlignCenter:
				left = spare / 2
			default:
			}
			parts[i] = strings.Repeat(" ", left) + parts[i] + strings.Repeat(" ", spare-left)
		}
		rows = append(rows, cells.Row{Text: strings.TrimRight(strings.Join(parts, bar), " "), Gap: "\n"})
	}
	return rows
}

// fields draws one row of a table as "name: value" lines.
func fields(names, values []string, isHeader bool, width int) (rows []cells.Row) {
	for i, value := range values {
		if value == "" {
			continue
		}
		if !isHeader && names[i] != "" {
			value = names[i] + ": " + value
		}
		rows = append(rows, cells.Indent(cells.Rows(value, width-2), "", "  ")...)
	}
	return rows
}
