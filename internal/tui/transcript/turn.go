package transcript

import (
	"strings"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/markdown"
	"tasuki/internal/tui/theme"
)

// maxToHandoff is how many blocks may lie between a switch and the message that carries its handoff.
const maxToHandoff = 64

// turnEnd is the line that ends a turn: what it changed and how long it took.
// That of the newest turn names the commands which work on it.
func turnEnd(end chat.Ending, newest bool) section {
	took := duration(max(end.Duration, 100*time.Millisecond))
	text := theme.Dim.Paint(i18n.TranscriptTook.F(took))
	if end.Files > 0 {
		changed := strings.TrimSuffix(theme.Dim.Paint(i18n.TranscriptFiles.F(end.Files))+" "+diff.Counts(end.Added, end.Removed), " ")
		text = changed + theme.Dim.Paint(" · "+took)
		if newest {
			text += theme.Dim.Paint(" · /diff /undo")
		}
	}
	// As a Lead it is no part of the reply, so it is neither copied nor found.
	return oneRow(func(width int) cells.Row { return cells.Row{Lead: cells.Cut(text, width)} })
}

// Parting is the end of a reply in at most so many rows, for the terminal to keep. It says so if the start is cut.
func Parting(reply string, width, rows int) []string {
	lines, isWhole := markdown.Ending(reply, width, rows)
	if !isWhole && len(lines) > 0 {
		lines[0] = theme.Dim.Paint(cells.Cut(i18n.TranscriptStartCut.String(), width))
	}
	return lines
}

func (m *Model) handoffAfter(slot int) *chat.HandoffSize {
	for i := range maxToHandoff {
		switch b := m.order.at(slot + 1 + i); {
		case b == nil || b.Kind == chat.BlockSwitch:
			return nil
		case b.Kind == chat.BlockUser:
			return b.HandoffSize
		}
	}
	return nil
}

// divider marks a switch, in the next agent's colour. The figures of the handoff get a row of their own if they need it,
// and what of the user's kit has stayed behind always does.
func (m *Model) divider(b *chat.Block, handoffSize *chat.HandoffSize) section {
	accent := m.accents.Of(b.Agent)
	text := accent.And(theme.Bold).Paint(i18n.TranscriptSwitch.F(title(b)))
	figures := ""
	if handoffSize != nil {
		figures = i18n.HandoffSize(*handoffSize)
	}
	return section{content: &onePiece{func(width int) []cells.Row {
		row := cells.Row{Lead: accent.Paint("───") + " ", Text: text, Gap: "\n"}
		var notes []string
		if figures != "" && cells.Width(row.Lead+text+" · "+figures) < width {
			row.Text += theme.Dim.Paint(" · " + figures)
		} else if figures != "" {
			notes = append(notes, theme.Dim.Paint(figures))
		}
		if left := i18n.LeftBehind(b.Left); left != "" {
			notes = append(notes, theme.Dim.Paint(cells.Line(left)))
		}
		var below []cells.Row
		for _, note := range notes {
			below = append(below, cells.Indent(cells.Rows(note, width-4), "    ", "    ")...)
		}
		room := width - cells.Width(row.Lead+row.Text) - 1
		row.Tail = " " + accent.Paint(cells.Rule(room))
		return append([]cells.Row{row}, below...)
	}}}
}
