package screens

import (
	"maps"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/status"
	"tasuki/internal/tui/theme"
)

// worktreesAtOnce is how many worktrees are looked at before the list shows their marks. Each takes a run of git.
const worktreesAtOnce = 8

// sessionTag is a row's pull request and its mark for unmerged work. With neither it is nil.
func sessionTag(pull chat.PullRequest, unmerged bool) func(room int) string {
	unmerged = unmerged && pull.State != chat.PullMerged // A squash leaves the branch's own commits unmerged for ever.
	if pull.Number == 0 && !unmerged {
		return nil
	}
	return func(room int) string {
		cell, mark := status.PullCell(pull, room), theme.Warning.Paint(i18n.MarkUnmerged.String())
		crowded := cell != "" && cells.Width(cell+mark) >= room
		if !unmerged || crowded {
			return cell
		}
		return strings.TrimSpace(mark + " " + cell)
	}
}

// findUnmerged looks at the listed worktrees from the top down, for as long as the list shows.
func (l *sessionList) findUnmerged() {
	c, found := l.chat, map[string]bool{}
	for _, s := range l.found {
		if _, known := l.unmerged[s.ID]; s.Branch != "" && !known && len(found) < worktreesAtOnce {
			found[s.ID] = false
		}
	}
	if l.findingUnmerged || len(found) == 0 || !c.Dialogs.Holds(l.dialog) {
		return
	}
	l.findingUnmerged = true
	c.Loop.Async(func() func() {
		for id := range found {
			found[id] = c.Manager.Unmerged(c.Loop.Context(), id)
		}
		return func() {
			l.findingUnmerged = false
			maps.Copy(l.unmerged, found)
			l.fill()
		}
	})
}
