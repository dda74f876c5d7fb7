package screens

import (
	"maps"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

func showTurnDiff(c *Chat) error {
	showDiff(c, false)
	return nil
}

func showSessionDiff(c *Chat) error {
	showDiff(c, true)
	return nil
}

// showDiff shows what the last turn, or the whole session, did to the files.
func showDiff(c *Chat, whole bool) {
	title, other, since := i18n.DiffSession, i18n.HintLastTurn, int64(0)
	if !whole {
		title, other = i18n.DiffTurn, i18n.HintWholeSession
		if message := lastMessage(c); message != nil {
			since = message.ID
		}
	}
	c.Session.Query(api.ShowDiff{Range: api.Range{Since: since}}, func(reply api.Reply) {
		found := reply.Diff
		if found.NoRepository && len(found.Files) == 0 {
			c.Flash.Fail(i18n.GitNoRepository.Err())
			return
		}
		d := &dialog.Dialog{Title: title.String(), Tall: len(found.Files) > 0, Body: diffBody(c, found)}
		d.Actions = []dialog.Action{{Name: keymap.Complete, Hint: other, Run: func() {
			c.Dialogs.Close(d)
			showDiff(c, !whole)
		}}}
		c.Dialogs.Open(d)
	})
}

func diffBody(c *Chat, found *api.Diff) dialog.Body {
	caveats := strings.Join(coverageLines(found.Coverage, found.Shared, len(found.Files) == 0), "\n")
	if len(found.Files) == 0 {
		return dialog.Text(caveats)
	}
	changes := make([]diff.Change, len(found.Files))
	for i, file := range found.Files {
		changes[i] = diff.Change{FileChange: file.FileChange, Note: changedBy(c, file)}
	}
	pane := diff.NewPane(changes)
	pane.Above = caveats
	return pane
}

func changedBy(c *Chat, file chat.FileDiff) string {
	var by []string
	for _, agent := range file.Agents {
		by = append(by, c.inColour(agent))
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
	return strings.Join(by, ", ")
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
