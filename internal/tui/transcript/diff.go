package transcript

import (
	"fmt"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
)

// Diff draws changes in colour, each under its file's name. People approve what
// it shows, so controls in it are spelled out and not dropped.
func Diff(changes []chat.FileChange, width int) []string {
	return drawAll(width, diffs(changes, "", "", true)...)
}

func diffs(changes []chat.FileChange, dir, lead string, headed bool) (sections []section) {
	for i, change := range changes {
		if headed {
			text := theme.Bold.Paint(strings.ReplaceAll(cells.Reveal(relative(change.Path, dir)), "\n", `\n`))
			if counts := counts(change); counts != "" {
				text += "  " + counts
			}
			if i > 0 {
				text = "\n" + text
			}
			heading := &small{func(width int) []cells.Row { return cells.Rows(text, width) }}
			sections = append(sections, section{content: heading, lead: lead})
		}
		sections = append(sections, section{content: hunks(change.Diff), lead: lead})
	}
	return sections
}

// counts is "+3 −1", or nothing if no line changes.
func counts(changes ...chat.FileChange) string {
	added, removed := 0, 0
	for _, change := range changes {
		plus, minus := change.Counts()
		added, removed = added+plus, removed+minus
	}
	if added+removed == 0 {
		return ""
	}
	return theme.Good.Paint(fmt.Sprintf("+%d", added)) + " " + theme.Bad.Paint(fmt.Sprintf("−%d", removed))
}

// hunks keeps each line's sign in the gutter, so that a copy is plain code.
func hunks(diff string) *plain {
	return &plain{text: diff, draw: func(s stretch, text string, width int) (rows []cells.Row) {
		if s.line < s.start {
			text = diff[s.line:s.line+1] + text // the rest of a long line has that line's sign
		}
		at := 0
		for line := range strings.SplitSeq(text, "\n") {
			sign, code, style := signOf(line)
			code = cells.Reveal(strings.TrimSuffix(code, "\r"))
			for _, row := range cells.Rows(style.Paint(code), width-cells.Width(sign)) {
				row.Lead, row.At = style.Paint(sign), at+min(row.At, len(line))
				rows = append(rows, row)
			}
			at += len(line) + 1
		}
		return rows
	}}
}

func signOf(line string) (sign, code string, style theme.Style) {
	switch chat.Head(line, 1) {
	case "+":
		return "+ ", line[1:], theme.Good
	case "-":
		return "- ", line[1:], theme.Bad
	case " ":
		return "  ", line[1:], ""
	default:
		return "", line, theme.Dim
	}
}
