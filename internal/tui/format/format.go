// Package format words the values that several parts of the screen show. Each result is one clean line.
package format

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// Agent is an agent's name as people read it.
func Agent(name string) string { return cells.Line(chat.AgentTitle(name)) }

// AgentColumn is the width that holds any of the agents' names.
func AgentColumn(names []string) (width int) {
	for _, name := range names {
		width = max(width, cells.Width(Agent(name)))
	}
	return width
}

// Title is a session's title, or what stands for it until there is one.
func Title(title string) string { return cmp.Or(cells.Line(title), i18n.NewSession.String()) }

// Path is a path with ~ in place of the home folder.
func Path(path string) string {
	home, _ := os.UserHomeDir()
	if rest, inside := fspath.Relative(home, path); inside {
		path = filepath.Join("~", rest)
	}
	return cells.Line(path)
}

var onOneLine = strings.NewReplacer("\n", " ", "\t", " ")

// Message is the start of a message, with each chip as its label.
func Message(segments []chat.Segment) string {
	var line strings.Builder
	for _, s := range segments {
		if s.Kind == chat.SegmentText {
			line.WriteString(onOneLine.Replace(cells.Clean(chat.Head(s.Text, 1024))))
		} else {
			line.WriteString(theme.Chip.Paint(cells.Line(s.Label())))
		}
	}
	return line.String()
}

// TimeLeft is a wait, rounded up to the minute.
func TimeLeft(wait time.Duration) string {
	minutes := int(wait.Minutes()) + 1
	if minutes < 60 {
		return i18n.Minutes.F(minutes)
	}
	return i18n.Hours.F(minutes/60) + " " + i18n.Minutes.F(minutes%60)
}

// TrustedBy returns a warning for each agent that trusts a folder whatever the user answers here.
func TrustedBy(agents []string) (lines []string) {
	for _, agent := range agents {
		lines = append(lines, theme.Warning.Paint(i18n.GuardTrustedBy.F(Agent(agent))))
	}
	return lines
}
