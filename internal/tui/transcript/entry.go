package transcript

import (
	"cmp"
	"fmt"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/markdown"
	"tasuki/internal/tui/theme"
)

const (
	// Every entry begins with a blank row and the agent's name, either of which
	// may be empty. The head is next: all that a folded block shows.
	headSection = 2

	maxIndent     = 4  // levels of sub-agents
	maxToHandover = 64 // blocks between a switch and the message that carries its handoff
)

// An entry is a block laid out.
type entry struct {
	layout
	sections []section

	// The block's text is cut into pieces once, however often the block changes.
	text   string
	doc    *markdown.Doc
	output *plain
}

// A layout is all that an entry's sections depend on.
type layout struct {
	block               *chat.Block
	rev, depth          int
	open, spaced, named bool
	cutOff              bool
	handover            *chat.Handover
}

func (m *Model) entry(slot int) *entry {
	l := m.layout(slot)
	e, ok := m.entries.get(l.block.ID)
	if ok && e.layout == l {
		return e
	}
	if !ok || !strings.HasPrefix(l.block.Text, e.text) {
		e = &entry{doc: &markdown.Doc{}, output: verbatim("")}
		m.entries.put(l.block.ID, e, 1)
	}
	e.layout, e.text = l, l.block.Text
	e.sections = []section{nothing(), nothing()}
	if l.spaced {
		e.sections[0] = label("")
	}
	if l.named {
		e.sections[1] = label(m.name(l.block))
	}
	e.sections = append(e.sections, m.body(e)...)
	if l.cutOff {
		e.sections = append(e.sections, label(theme.Warning.Paint("■ "+i18n.TranscriptInterrupted.String())))
	}
	return e
}

func (m *Model) layout(slot int) layout {
	b, above, below := m.order.at(slot), m.order.at(slot-1), m.order.at(slot+1)
	l := layout{block: b, rev: b.Rev, depth: m.order.depth(slot), open: m.isOpen(b)}
	inRun := byAgent(b) && above != nil && byAgent(above) && above.Agent == b.Agent
	l.named = byAgent(b) && !inRun && b.Agent != ""
	l.spaced = above != nil && (!inRun || !folds(b) || above.Kind == chat.BlockDecision)
	// A stopped card and the notice of an interrupt say it themselves.
	l.cutOff = b.CutOff && (b.Tool == nil || b.Tool.State != chat.ToolStopped) &&
		(below == nil || below.Notice == nil || below.Notice.Kind != chat.NoticeInterrupted)
	if b.Kind == chat.BlockSwitch {
		l.handover = cmp.Or(b.Handover, m.handoverAfter(slot))
	}
	return l
}

func byAgent(b *chat.Block) bool {
	return folds(b) || b.Kind == chat.BlockReply || b.Kind == chat.BlockDecision
}

func (m *Model) handoverAfter(slot int) *chat.Handover {
	for i := range maxToHandover {
		switch b := m.order.at(slot + 1 + i); {
		case b == nil || b.Kind == chat.BlockSwitch:
			return nil
		case b.Kind == chat.BlockUser:
			return b.Handover
		}
	}
	return nil
}

func title(b *chat.Block) string { return cells.Line(chat.AgentTitle(b.Agent)) }

func (m *Model) name(b *chat.Block) string {
	return m.accents.Of(b.Agent).And(theme.Bold).Paint(title(b))
}

// gutter sets off what an open block holds.
func gutter(depth int) string { return indent(depth) + "  " + theme.Dim.Paint("│ ") }

func indent(depth int) string { return strings.Repeat("  ", min(depth, maxIndent)) }

// body returns an entry's sections from the head on.
func (m *Model) body(e *entry) []section {
	switch b := e.block; {
	case b.Kind == chat.BlockUser:
		return m.message(e)
	case b.Kind == chat.BlockReasoning:
		return reasoning(e)
	case b.Kind == chat.BlockSwitch:
		return []section{m.divider(b, e.handover)}
	case b.Kind == chat.BlockOpinion:
		bar := m.accents.Of(b.Agent).Paint("┆ ")
		return []section{
			label(m.name(b) + theme.Dim.Paint(" · "+i18n.TranscriptOpinion.String())),
			{content: verbatim(b.Question), lead: bar, style: theme.Dim},
			{content: e.markdown(), lead: bar},
		}
	case b.Tool != nil:
		return m.tool(e)
	case b.Decision != nil:
		return decision(b.Decision, m.dir)
	case b.Notice != nil:
		return []section{notice(b)}
	default:
		return []section{{content: e.markdown()}}
	}
}

func (e *entry) markdown() *markdown.Doc {
	e.doc.Grow(e.text)
	return e.doc
}

func reasoning(e *entry) []section {
	text := "∴ " + i18n.TranscriptThinking.String()
	if e.open {
		return []section{label(theme.Dim.Paint(text)), {content: e.markdown(), lead: gutter(0), style: theme.Dim}}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(chat.Head(e.text, maxPiece)), "\n")
	return []section{label(theme.Dim.Paint(strings.TrimSpace(text + "  " + strings.Trim(cells.Line(first), "*# "))))}
}

// divider puts the figures of the handoff on a row of their own if it has to.
func (m *Model) divider(b *chat.Block, handover *chat.Handover) section {
	text := " " + m.accents.Of(b.Agent).Paint(i18n.TranscriptSwitch.F(title(b)))
	figures := ""
	if handover != nil {
		figures = i18n.TranscriptHandedOver.F(handover.Messages, fmt.Sprintf("%.1f KB", max(float64(handover.Bytes)/1000, 0.1)))
	}
	return section{content: &small{func(width int) []cells.Row {
		row := cells.Row{Lead: theme.Dim.Paint("───"), Text: text, Gap: "\n"}
		var below []cells.Row
		if figures != "" {
			if cells.Width(row.Lead+text+" · "+figures) < width {
				row.Text += theme.Dim.Paint(" · " + figures)
			} else {
				below = cells.Indent(cells.Rows(theme.Dim.Paint(figures), width-4), "    ", "    ")
			}
		}
		room := width - cells.Width(row.Lead+row.Text) - 1
		row.Tail = " " + theme.Dim.Paint(cells.Rule(room))
		return append([]cells.Row{row}, below...)
	}}}
}

func notice(b *chat.Block) section {
	text := i18n.Notice(b.Agent, b.Notice)
	switch b.Notice.Kind {
	case chat.NoticeUsageLimit, chat.NoticeLoggedOut, chat.NoticeConflict:
		return note("! ", text, theme.Warning)
	case chat.NoticeNotInstalled, chat.NoticeLaunchFailed, chat.NoticeServerError, chat.NoticeOffline,
		chat.NoticeOverflow, chat.NoticeCrashed, chat.NoticeLineTooLong, chat.NoticeTurnFailed:
		return note("✗ ", text, theme.Bad)
	default:
		return note("· ", text, theme.Dim)
	}
}
