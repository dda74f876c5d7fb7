package transcript

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

const (
	slowToCount = 64 << 10 // bytes of a paste
	roomForTime = 56       // in fewer cells, a message shows its time only where that is free

	// A chip's spaces are swapped for this while wrapping, to keep the chip on one row.
	chipSpace = "\x7f"
)

// A chipID names a segment of a message.
type chipID struct {
	block   int64
	segment int
}

// messageText is a message, with a stamp at the right of its first row.
func messageText(segments []chat.Segment, label func(segment int) string, stamp string) *plain {
	var text strings.Builder
	for i, s := range segments {
		if s.Kind == chat.SegmentText {
			text.WriteString(cells.Clean(s.Text))
		} else {
			text.WriteString(theme.Chip.Paint(strings.ReplaceAll(cells.Line(label(i)), " ", chipSpace)))
		}
	}
	return &plain{text: text.String(), draw: func(s plainPiece, text string, width int) []cells.Row {
		inner, stamped := width, s.start == 0 && stamp != ""
		if stamped && width >= roomForTime {
			inner -= cells.Width(stamp) + 2
		}
		rows := cells.Rows(text, inner)
		for i := range rows {
			rows[i].Text = strings.ReplaceAll(rows[i].Text, chipSpace, " ")
		}
		if gap := width - cells.Width(rows[0].Text+stamp); stamped && gap >= 2 {
			rows[0].Tail = strings.Repeat(" ", gap) + theme.Dim.Paint(stamp)
		}
		return rows
	}}
}

func (m *Model) message(e *entry) []section {
	b := e.block
	label := func(i int) string {
		id := chipID{b.ID, i}
		if len(b.Segments[i].Text) < slowToCount {
			return b.Segments[i].Label()
		}
		if m.labels[id] == "" {
			m.labels[id] = b.Segments[i].Label()
		}
		return m.labels[id]
	}
	var stamp []string
	if b.Steer {
		stamp = append(stamp, i18n.TranscriptSteer.String())
	}
	if !b.Time.IsZero() {
		stamp = append(stamp, i18n.Clock(b.Time))
	}
	text := messageText(b.Segments, label, strings.Join(stamp, " · "))
	sections := []section{{content: text, first: theme.Focus.And(theme.Bold).Paint("❯") + " ", lead: "  ", tint: theme.Band}}
	for i, s := range b.Segments {
		if e.detail == whole && s.Kind == chat.SegmentPaste {
			sections = append(sections, note("  ", label(i), theme.Chip), section{content: verbatim(s.Text), lead: outputIndent})
		}
	}
	return sections
}
