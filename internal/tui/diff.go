package tui

import (
	"maps"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
)

// showDiff shows what the last turn, or the whole session, did to the files.
func (c *chatView) showDiff(whole bool) {
	heading, other, since := i18n.DiffSession, i18n.HintLastTurn, int64(0)
	if !whole {
		heading, other = i18n.DiffTurn, i18n.HintWholeSession
		if message := c.scrollback.lastMessage(); message != nil {
			since = message.ID
		}
	}
	c.query(api.ShowDiff{Range: api.Range{Since: since}}, func(reply api.Reply) {
		diff := reply.Diff
		if diff.NoRepository && len(diff.Files) == 0 {
			c.fail(i18n.GitNoRepository.Err())
			return
		}
		d := c.open(&dialog.Dialog{Title: heading.String(), Tall: len(diff.Files) > 0, Body: func(width int) []string { return c.diffRows(diff, width) }})
		d.Actions = []dialog.Action{{Name: keyComplete, Hint: other, Run: func() {
			c.close(d)
			c.showDiff(!whole)
		}}}
	})
}

func (c *chatView) diffRows(diff *api.Diff, width int) (rows []string) {
	for _, line := range coverageLines(diff.Coverage, diff.Shared, len(diff.Files) == 0) {
		rows = append(rows, cells.Wrap(line, width)...)
	}
	for _, file := range diff.Files {
		var by []string
		for _, agent := range file.Agents {
			by = append(by, c.accents.Of(agent).Paint(title(agent)))
		}
		if file.Undone {
			by = append(by, "/undo")
		}
		if file.ByOthers() {
			by = append(by, theme.Warning.Paint(i18n.Cautions[chat.CautionNotTheAgents].String()))
		}
		if file.Binary {
			by = append(by, theme.Dim.Paint(i18n.DiffBinary.String()))
		}
		if len(rows) > 0 {
			rows = append(rows, "")
		}
		lines := transcript.Diff([]chat.FileChange{file.FileChange}, width)
		rows = append(append(rows, cells.Wrap(lines[0]+"  "+strings.Join(by, ", "), width)...), lines[1:]...)
	}
	return rows
}

// coverageLines says what a diff or an undo cannot vouch for and, if it found nothing, as much as is known of that.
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

// someOf names the first of any number of paths.
func someOf(paths []string) string {
	const most = 8
	if len(paths) > most {
		return i18n.AndMore.F(strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
