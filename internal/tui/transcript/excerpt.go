package transcript

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// slack is how many rows an excerpt may run over, since saying that they are left out takes a row too.
const slack = 2

// startOf shows the first rows of some sections, which have so many lines in all.
func startOf(most, lines int, sections ...section) section {
	return section{excerpt: true, content: &onePiece{func(width int) (rows []cells.Row) {
		for _, s := range sections {
			for piece := 0; piece < s.Len() && len(rows) <= most+slack; piece++ {
				rows = append(rows, s.rows(piece, width)...)
			}
		}
		if len(rows) <= most+slack {
			return rows
		}
		end := most
		for i := most; i >= most-slack && i > most/2; i-- { // The start of a line alone would mislead.
			if rows[i].Gap == "\n" {
				end = i
				break
			}
		}
		// A line that is cut counts among those left out.
		return append(rows[:end], leftOut(lines-lineCount(rows[:end+1])+1))
	}}}
}

// endOf shows the last rows of a command's output.
func endOf(most int, output string, style theme.Style) section {
	return section{excerpt: true, content: &onePiece{func(width int) []cells.Row {
		output := strings.TrimRight(output, " \t\r\n")
		tail := lastLines(output, most+slack)
		text := section{content: verbatim(tail), lead: outputIndent, style: style}
		if text.Len() == 0 {
			return nil
		}
		rows := text.rows(0, width)
		lines := strings.Count(output, "\n") + 1
		if len(rows) <= most+slack && lineCount(rows) == lines {
			return rows
		}
		rows = rows[max(len(rows)-most, 0):]
		return slices.Insert(rows, 0, leftOut(lines-lineCount(rows)))
	}}}
}

// lastLines returns at most n lines and one piece. It starts with a line unless the last is longer than that.
func lastLines(text string, n int) string {
	tail := chat.Tail(text, maxPiece)
	start := len(tail)
	for range n {
		end := strings.LastIndexByte(tail[:start], '\n')
		switch {
		case end >= 0:
			start = end
		case len(tail) == len(text) || start == len(tail):
			return tail
		}
	}
	return tail[start+1:]
}

// lineCount counts the lines that start in rows.
func lineCount(rows []cells.Row) (n int) {
	for _, row := range rows {
		if row.Gap == "\n" {
			n++
		}
	}
	return n
}

// leftOut has no Text, so that it is neither copied nor found.
func leftOut(lines int) cells.Row {
	return cells.Row{Lead: outputIndent + theme.Dim.Paint("… "+i18n.TranscriptMoreLines.F(max(lines, 1)))}
}
