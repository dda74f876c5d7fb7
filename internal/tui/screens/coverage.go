package screens

import (
	"maps"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// coverageLines warns of changes that a diff or an undo may have missed, or that may be someone else's.
// If it found none, and can have missed none, the lines say that nothing changed.
func coverageLines(coverage chat.Coverage, shared, empty bool) (lines []string) {
	warn := func(text string) { lines = append(lines, theme.Warning.Paint(cells.Line(text))) }
	switch {
	case coverage.NoRepository:
		warn(i18n.UndoNoRepository.String())
	case coverage.Unchecked:
		warn(strings.TrimSpace(i18n.TurnUnchecked.String() + " " + coverage.Failure))
	case coverage.Unfinished:
		warn(strings.TrimSpace(i18n.TurnUnfinished.String() + " " + coverage.Failure))
	}
	if shared && !empty {
		warn(i18n.FolderShared.String())
	}
	byReason := map[chat.OmitReason][]string{}
	for _, left := range coverage.LeftOut {
		byReason[left.Reason] = append(byReason[left.Reason], left.Path)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		warn(i18n.Omissions[reason].F(someOf(byReason[reason])))
	}
	if empty && coverage.Complete() {
		lines = append(lines, theme.Dim.Paint(i18n.NoChanges.String()))
	}
	return lines
}
