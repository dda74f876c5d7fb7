package transcript

import (
	"cmp"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/markdown"
	"tasuki/internal/tui/theme"
)

// Every entry begins with these sections, any of which may be empty.
const (
	spaceSection = iota // a blank row
	nameSection         // the agent's name
	runSection          // the row of the run that the block is the first of
	headSection         // all that a folded block shows
)

const maxIndent = 4 // levels of sub-agents

// An entry is a block laid out.
type entry struct {
	layout
	sections []section
	gutter   string // in front of every row of an agent's turn

	// The block's text is cut into pieces once, however often the block changes.
	text   string
	doc    *markdown.Doc
	output *plain
}

// A layout is all that an entry's sections depend on.
type layout struct {
	block      *chat.Block
	rev, depth int
	detail     detail

	spaced, named bool
	hidden        bool // Another entry speaks for it.
	cutOff        bool
	newest        bool

	leads       run // the run that it is the first of, counted from itself
	denial      *chat.Decision
	handoffSize *chat.HandoffSize
}

func (m *Model) entry(slot int, r run) *entry {
	l := m.layout(slot, r)
	e, ok := m.entries.get(l.block.ID)
	if ok && e.layout == l {
		return e
	}
	if !ok || !strings.HasPrefix(l.block.Text, e.text) {
		e = &entry{doc: &markdown.Doc{Recolour: m.recolour}, output: verbatim("")}
		m.entries.put(l.block.ID, e, 1)
	}
	e.layout, e.text = l, l.block.Text
	e.sections = []section{nothing(), nothing(), nothing()}
	if inTurn(l.block) {
		e.gutter = m.accents.Of(l.block.Agent).Paint("▎") + " "
	}
	if l.spaced {
		e.sections[spaceSection] = label("")
	}
	if l.named {
		e.sections[nameSection] = label(m.name(l.block))
	}
	if l.leads.several() {
		e.sections[runSection] = m.runRow(r)
	}
	e.sections = append(e.sections, m.body(e)...)
	if l.cutOff {
		e.sections = append(e.sections, label(theme.Warning.Paint("■ "+i18n.TranscriptInterrupted.String())))
	}
	if l.block.Ended != nil {
		if l.block.Kind == chat.BlockReply && strings.Contains(strings.TrimSpace(e.text), "\n\n") {
			e.sections = append(e.sections, label("")) // Or it would read as a part of the last paragraph.
		}
		e.sections = append(e.sections, turnEnd(*l.block.Ended, l.newest))
	}
	return e
}

func (m *Model) layout(slot int, r run) layout {
	b, above, below := m.order.at(slot), m.order.at(slot-1), m.order.at(slot+1)
	l := layout{block: b, rev: b.Rev, depth: m.order.depth(slot), detail: m.detailOf(b), newest: below == nil && !m.moreFollows && !m.waiting}
	l.hidden = r.closed() || m.deniedCard(slot) != nil
	l.denial = m.denialOf(slot)
	if r.several() {
		l.depth++
	}
	if r.several() && slot == r.first {
		l.leads = run{last: r.last - r.first, revs: r.revs, open: r.open}
	}
	goesOn := inTurn(b) && above != nil && inTurn(above) && above.Agent == b.Agent
	l.named = inTurn(b) && !goesOn && b.Agent != ""
	afterDecision := above != nil && above.Decision != nil && m.deniedCard(slot-1) == nil
	l.spaced = above != nil && (!goesOn || afterDecision || !folds(b) && !l.hidden)
	// A stopped card, and the notice of an interrupt or a failure, say it themselves.
	l.cutOff = b.CutOff && (b.Tool == nil || b.Tool.State != chat.ToolStopped) && !m.causeFollows(slot)
	if b.Kind == chat.BlockSwitch {
		l.handoffSize = cmp.Or(b.HandoffSize, m.handoffAfter(slot))
	}
	return l
}

// causeFollows reports whether one of the notices straight after a block says why its turn stopped.
func (m *Model) causeFollows(slot int) bool {
	for slot++; ; slot++ {
		b := m.order.at(slot)
		if b == nil || b.Notice == nil {
			return false
		}
		if b.Notice.Failure() || b.Notice.Kind == chat.NoticeInterrupted {
			return true
		}
	}
}

// inTurn reports whether a block is a part of what an agent says and does.
func inTurn(b *chat.Block) bool {
	return folds(b) || b.Kind == chat.BlockReply || b.Kind == chat.BlockDecision
}

// rows draws a piece of one of the entry's sections, behind the gutter.
func (e *entry) rows(section, piece, width int) []cells.Row {
	if e.gutter == "" || section == spaceSection && e.named {
		return e.sections[section].rows(piece, width)
	}
	s := e.sections[section]
	s.first, s.lead = e.gutter+cmp.Or(s.first, s.lead), e.gutter+s.lead
	return s.rows(piece, width)
}

func title(b *chat.Block) string { return cells.Line(chat.AgentTitle(b.Agent)) }

func (m *Model) name(b *chat.Block) string {
	return m.accents.Of(b.Agent).And(theme.Bold).Paint(title(b))
}

// body returns an entry's sections from the head on.
func (m *Model) body(e *entry) []section {
	switch b := e.block; {
	case e.hidden:
		return []section{nothing()}
	case b.Kind == chat.BlockUser:
		return m.message(e)
	case b.Kind == chat.BlockReasoning:
		return reasoning(e)
	case b.Kind == chat.BlockSwitch:
		return []section{m.divider(b, e.handoffSize)}
	case b.Kind == chat.BlockOpinion:
		return m.opinion(e)
	case b.Tool != nil:
		return m.tool(e)
	case b.Decision != nil:
		return decision(b.Decision, m.dir)
	case b.Notice != nil:
		return []section{notice(e)}
	default:
		return []section{{content: e.markdown()}}
	}
}

func (m *Model) opinion(e *entry) []section {
	b, about := e.block, " · "+i18n.TranscriptOpinion.String()
	if b.HandoffSize != nil {
		about += i18n.Masked(*b.HandoffSize)
	}
	bar := m.accents.Of(b.Agent).Paint("┆") + " "
	heading := &onePiece{func(width int) []cells.Row { return cells.Rows(m.name(b)+theme.Dim.Paint(about), width) }}
	return []section{
		{content: heading, lead: bar},
		{content: verbatim(b.Question), lead: bar, style: theme.Dim},
		{content: e.markdown(), lead: bar},
	}
}

func (e *entry) markdown() *markdown.Doc {
	e.doc.Grow(e.text)
	return e.doc
}

func reasoning(e *entry) []section {
	text := "∴ " + i18n.TranscriptThinking.String()
	if e.detail > brief {
		return []section{label(theme.Dim.Paint(text)), {content: e.markdown(), lead: outputIndent, style: theme.Dim}}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(chat.Head(e.text, maxPiece)), "\n")
	return []section{label(theme.Dim.Paint(strings.TrimSpace(text + "  " + strings.Trim(cells.Line(first), "*# "))))}
}

func notice(e *entry) section {
	b := e.block
	switch b.Notice.Kind {
	case chat.NoticeFromAgent: // A hook's message, for one. The gutter tells whose it is.
		if e.detail > brief {
			return note("· ", b.Notice.Detail, theme.Dim)
		}
		return oneRow(func(width int) cells.Row {
			mark := theme.Dim.Paint("· ")
			first, _, goesOn := strings.Cut(strings.TrimSpace(b.Notice.Detail), "\n")
			first = cells.Line(first)
			if goesOn {
				first += " …"
			}
			return cells.Row{Lead: mark, Text: theme.Dim.Paint(cells.Cut(first, width-cells.Width(mark)))}
		})
	case chat.NoticeUsageLimit, chat.NoticeLoggedOut, chat.NoticeConflict:
		return note("! ", i18n.Notice(b.Agent, b.Notice), theme.Warning)
	case chat.NoticeNotInstalled, chat.NoticeLaunchFailed, chat.NoticeServerError, chat.NoticeOffline,
		chat.NoticeOverflow, chat.NoticeCrashed, chat.NoticeLineTooLong, chat.NoticeTurnFailed:
		return note("✗ ", i18n.Notice(b.Agent, b.Notice), theme.Bad)
	default:
		return note("· ", i18n.Notice(b.Agent, b.Notice), theme.Dim)
	}
}
