package transcript

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// SpinnerFrame is how often View changes while Animating.
const SpinnerFrame = 100 * time.Millisecond

const (
	spinner = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"

	verbWidth    = 5
	maxVerbWidth = 24
	minTarget    = 12  // cells that the figures leave to the target
	plainCard    = 160 // the width of a card outside the screen
)

// Card is a tool call on one line without styles.
func Card(b *chat.Block) string {
	if b.Tool == nil {
		return ""
	}
	return cells.Plain(newCard(b, "").row(plainCard, time.Time{}).Draw(plainCard))
}

func running(b *chat.Block) bool { return b.Tool != nil && b.Tool.State == chat.ToolRunning }

// A card is a tool call on one row.
type card struct {
	tool         *chat.Tool
	began        time.Time
	verb, target string
	figures      []string // the most telling first
}

func newCard(b *chat.Block, dir string) card {
	t := b.Tool
	c := card{tool: t, began: b.Time, target: cells.Line(target(t, dir))}
	c.verb = cells.Cut(cells.Line(i18n.TranscriptTool(t)), maxVerbWidth)
	c.verb = cells.Pad(c.verb, max(cells.Width(c.verb), verbWidth))
	if _, word, style := c.state(); word != "" {
		c.figures = append(c.figures, style.Paint(word))
	}
	if t.Exit != nil && *t.Exit != 0 {
		c.figures = append(c.figures, theme.Bad.Paint(i18n.TranscriptExit.F(*t.Exit)))
	}
	if counts := counts(t.Changes...); counts != "" {
		c.figures = append(c.figures, counts)
	}
	if t.State != chat.ToolRunning && t.Duration >= 100*time.Millisecond {
		c.figures = append(c.figures, theme.Dim.Paint(duration(t.Duration)))
	}
	return c
}

// target is what a call works on, in full.
func target(t *chat.Tool, dir string) string {
	switch {
	case len(t.Changes) > 0:
		return changedFiles(t.Changes, dir)
	case t.Kind == chat.ToolRun:
		return t.Target
	default:
		return relative(t.Target, dir)
	}
}

func changedFiles(changes []chat.FileChange, dir string) string {
	text := relative(changes[0].Path, dir)
	if len(changes) > 1 {
		text += " " + i18n.TranscriptMoreFiles.F(len(changes)-1)
	}
	return text
}

func relative(path, dir string) string {
	if dir == "" {
		return path
	}
	return strings.TrimPrefix(path, dir+string(filepath.Separator))
}

func (c card) state() (mark, word string, style theme.Style) {
	switch c.tool.State {
	case chat.ToolDone:
		return "✓", "", theme.Good
	case chat.ToolFailed:
		return "✗", "", theme.Bad
	case chat.ToolDenied:
		return "⊘", i18n.TranscriptDenied.String(), theme.Warning
	case chat.ToolStopped:
		return "■", i18n.TranscriptInterrupted.String(), theme.Warning
	case chat.ToolBackground:
		return "◌", i18n.TranscriptBackground.String(), theme.Dim
	default:
		return "▸", "", theme.Focus
	}
}

// row draws the card. A running one spins and counts, unless now is zero.
func (c card) row(width int, now time.Time) cells.Row {
	mark, _, style := c.state()
	figures := c.figures
	if c.tool.State == chat.ToolRunning && !now.IsZero() {
		frames := []rune(spinner)
		mark = string(frames[uint64(now.UnixMilli()/SpinnerFrame.Milliseconds())%uint64(len(frames))])
		if elapsed := now.Sub(c.began); !c.began.IsZero() && elapsed >= time.Second {
			figures = append(figures[:len(figures):len(figures)], theme.Dim.Paint(duration(elapsed)))
		}
	}
	row := cells.Row{Lead: style.Paint(mark) + " " + theme.Bold.Paint(c.verb) + " "}
	room := width - cells.Width(row.Lead)
	for i, figure := range figures {
		if i == 0 || room-cells.Width(row.Tail+figure)-2 >= min(minTarget, cells.Width(c.target)) {
			row.Tail += "  " + figure
		}
	}
	room -= cells.Width(row.Tail)
	if row.Text = cells.Cut(c.target, room); row.Text != c.target && (c.tool.Kind == chat.ToolRead || c.tool.Kind == chat.ToolEdit) {
		row.Text = cutFolders(chat.Tail(c.target, 1024), room)
	}
	return row
}

// cutFolders shortens a path from its start, to keep the file's name.
func cutFolders(path string, width int) string {
	for rest, found := path, true; found; {
		if _, rest, found = strings.Cut(rest, string(filepath.Separator)); found {
			if path = "…" + string(filepath.Separator) + rest; cells.Width(path) <= width {
				break
			}
		}
	}
	return cells.Cut(path, width)
}

func duration(d time.Duration) string {
	switch seconds := int(d.Seconds()); {
	case seconds < 1:
		return fmt.Sprintf("0.%ds", d.Milliseconds()/100)
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm %02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh %02dm", seconds/3600, seconds/60%60)
	}
}

// tool lays out a card and, if it is open, whatever of its target did not fit, its diff and its output.
func (m *Model) tool(e *entry) []section {
	t, c, lead := e.block.Tool, newCard(e.block, m.dir), gutter(e.depth)
	head := oneRow(func(width int) cells.Row { return c.row(width, m.now) })
	head.lead = indent(e.depth)
	if !e.open {
		return []section{head}
	}
	full := verbatim(target(t, m.dir))
	wrap := full.draw
	full.draw = func(s stretch, text string, width int) []cells.Row {
		if c.row(width+cells.Width(gutter(0)), m.now).Text == text {
			return nil
		}
		return wrap(s, text, width)
	}
	e.output.text = e.text
	output := section{content: e.output, lead: lead}
	if e.text == "" && len(t.Changes) == 0 && t.State != chat.ToolRunning {
		output = section{content: verbatim(i18n.TranscriptNoOutput.String()), lead: lead, style: theme.Dim}
	}
	sections := []section{head, {content: full, lead: lead, style: theme.Bold}}
	sections = append(sections, diffs(t.Changes, m.dir, lead, len(t.Changes) > 1)...)
	return append(sections, output)
}
