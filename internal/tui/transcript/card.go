package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"charm.land/bubbles/v2/spinner"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// SpinnerFrame is how often the view changes while Animating.
const SpinnerFrame = 100 * time.Millisecond

const (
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
	return cells.Plain(newCard(b, "", false).row(plainCard, time.Time{}).Draw(plainCard))
}

// spin is the mark of what runs. The frame comes from the time, so that no spinner needs a state or a tick of its own.
func spin(now time.Time) string {
	if now.IsZero() {
		return "▸"
	}
	frames := spinner.MiniDot.Frames
	return frames[uint64(now.UnixMilli()/SpinnerFrame.Milliseconds())%uint64(len(frames))]
}

// A card is a tool call on one row.
type card struct {
	tool         *chat.Tool
	began        time.Time
	verb, target string
	figures      []string // the most telling first
}

// newCard makes a block's card. One that the user denied says so, however its CLI reports that.
func newCard(b *chat.Block, dir string, denied bool) card {
	t := b.Tool
	if denied {
		t = &chat.Tool{Kind: t.Kind, Name: t.Name, Target: t.Target, Changes: t.Changes, State: chat.ToolDenied}
	}
	c := card{tool: t, began: b.Time, target: cells.Line(target(t, dir))}
	c.verb = cells.Cut(cells.Line(i18n.TranscriptTool(t)), maxVerbWidth)
	c.verb = cells.Pad(c.verb, max(cells.Width(c.verb), verbWidth))
	if _, word, style := c.state(); word != "" {
		c.figures = append(c.figures, style.Paint(word))
	}
	if t.Exit != nil && *t.Exit != 0 {
		c.figures = append(c.figures, theme.Bad.Paint(i18n.TranscriptExit.F(*t.Exit)))
	}
	if counts := counts(t.Changes); counts != "" {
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
	if rest, below := strings.CutPrefix(path, dir); below && dir != "" && rest != "" && os.IsPathSeparator(rest[0]) {
		return rest[1:]
	}
	return path
}

func (c card) state() (mark, word string, style theme.Style) {
	switch c.tool.State {
	case chat.ToolDone:
		if isReadOrSearch(c.tool) {
			return "✓", "", theme.Dim
		}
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
		return spin(time.Time{}), "", theme.Focus
	}
}

// row draws the card. A running one spins and counts, unless now is zero.
func (c card) row(width int, now time.Time) cells.Row {
	mark, _, style := c.state()
	figures := c.figures
	if c.tool.State == chat.ToolRunning && !now.IsZero() {
		mark = spin(now)
		if elapsed := now.Sub(c.began); !c.began.IsZero() && elapsed >= time.Second {
			figures = append(figures[:len(figures):len(figures)], theme.Dim.Paint(duration(elapsed)))
		}
	}
	verbStyle, targetStyle := theme.Bold, theme.Style("")
	if c.tool.State == chat.ToolDone && isReadOrSearch(c.tool) {
		verbStyle, targetStyle = theme.Dim, theme.Dim
	}
	row := cells.Row{Lead: style.Paint(mark) + " " + verbStyle.Paint(c.verb) + " "}
	room := width - cells.Width(row.Lead)
	for i, figure := range figures {
		if i == 0 || room-cells.Width(row.Tail+figure)-2 >= min(minTarget, cells.Width(c.target)) {
			row.Tail += "  " + figure
		}
	}
	room -= cells.Width(row.Tail)
	row.Text = cells.Cut(c.target, room)
	if row.Text != c.target && (c.tool.Kind == chat.ToolRead || c.tool.Kind == chat.ToolEdit) {
		row.Text = cutFolders(chat.Tail(c.target, 1024), room)
	}
	row.Text = targetStyle.Paint(row.Text)
	return row
}

// cutFolders shortens a path from its start, to keep the file's name.
func cutFolders(path string, width int) string {
	const separator = string(filepath.Separator)
	for rest := path; strings.Contains(rest, separator) && cells.Width(path) > width; {
		_, rest, _ = strings.Cut(rest, separator)
		path = "…" + separator + rest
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
