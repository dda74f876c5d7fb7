package transcript

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

const outputIndent = "    "

// How many rows show under a card.
const (
	editRows    = 10
	failureRows = 5
	liveRows    = 3
	reasonRows  = 2

	// These are for when all cards are open.
	openEditRows   = 100
	openOutputRows = 20
	openReadRows   = 5
)

// tool lays out a card, and as much under it as its level of detail asks for.
func (m *Model) tool(e *entry) []section {
	c := newCard(e.block, m.dir, e.denial != nil)
	sections := []section{oneRow(func(width int) cells.Row { return c.row(width, m.clock()) })}
	sections[0].live = c.tool.State == chat.ToolRunning
	if e.denial != nil {
		sections = append(sections, note("  ❯ ", e.denial.Answer.Message, ""))
	}
	switch e.detail {
	case folded:
	case brief:
		sections = append(sections, m.preview(e))
	case expanded, whole:
		sections = append(append(sections, m.fullTarget(c)), m.results(e)...)
	}
	return indented(sections, e.depth)
}

// preview is what matters of a call without opening it: an edit, the end of a failure, or how far it has come.
func (m *Model) preview(e *entry) section {
	switch t := e.block.Tool; {
	case e.denial != nil: // Its output only repeats the denial, for the model.
		return nothing()
	case t.State == chat.ToolFailed && t.Kind == chat.ToolRun:
		return endOf(failureRows, e.text, "")
	case t.State == chat.ToolFailed || t.State == chat.ToolDenied:
		return e.outputStart(reasonRows, theme.Dim)
	case t.State == chat.ToolRunning && t.Kind == chat.ToolRun:
		return endOf(liveRows, e.text, theme.Dim)
	case t.State == chat.ToolDone && len(t.Changes) > 0:
		sections, lines := diffs(t.Changes, m.dir)
		return startOf(editRows, lines, sections...)
	default:
		return nothing()
	}
}

// fullTarget has rows only if the card could not show all of the target.
func (m *Model) fullTarget(c card) section {
	full := verbatim(target(c.tool, m.dir))
	wrap := full.draw
	full.draw = func(s plainPiece, text string, width int) []cells.Row {
		if cells.Plain(c.row(width+len(outputIndent), m.clock()).Text) == text {
			return nil
		}
		return wrap(s, text, width)
	}
	return section{content: full, lead: outputIndent, style: theme.Bold}
}

// results are the diff and the output of an open card.
func (m *Model) results(e *entry) []section {
	t := e.block.Tool
	sections, lines := diffs(t.Changes, m.dir)
	if e.detail == expanded {
		sections = []section{startOf(openEditRows, lines, sections...)}
	}
	switch {
	case e.denial != nil:
		return sections
	case e.text == "" && len(t.Changes) == 0 && t.State != chat.ToolRunning:
		return append(sections, note(outputIndent, i18n.TranscriptNoOutput.String(), theme.Dim))
	case e.detail == whole:
		return append(sections, e.wholeOutput(""))
	case t.Kind == chat.ToolRun:
		return append(sections, endOf(openOutputRows, e.text, ""))
	case isReadOrSearch(t):
		return append(sections, e.outputStart(openReadRows, ""))
	default:
		return append(sections, e.outputStart(openOutputRows, ""))
	}
}

func (e *entry) wholeOutput(style theme.Style) section {
	e.output.text = e.text
	return section{content: e.output, lead: outputIndent, style: style}
}

func (e *entry) outputStart(rows int, style theme.Style) section {
	return startOf(rows, strings.Count(strings.TrimSuffix(e.text, "\n"), "\n")+1, e.wholeOutput(style))
}

// indented moves sections to the right, under a sub-agent or in a run.
func indented(sections []section, depth int) []section {
	indent := strings.Repeat("  ", min(depth, maxIndent))
	for i := range sections {
		s := &sections[i]
		if s.first != "" {
			s.first = indent + s.first
		}
		s.lead = indent + s.lead
	}
	return sections
}
