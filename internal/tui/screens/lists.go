package screens

import (
	"strings"

	"tasuki/internal/i18n"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/theme"
)

// someOf names the first few paths, and counts the rest.
func someOf(paths []string) string {
	const most = 8
	if len(paths) > most {
		return i18n.AndMore.F(strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}

// section lists paths or commits under a heading, and is empty if there are none. The user answers for them, so controls are spelled out.
func section(style theme.Style, heading i18n.Text, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	lines := []string{style.Paint(heading.String())}
	for _, item := range items {
		lines = append(lines, "  "+diff.RevealPath(item))
	}
	return lines
}
