package status

import (
	"fmt"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// Each state has a sign of its own, which tells it apart without words or colour.
var pullLooks = map[chat.PullState]struct {
	sign  string
	style theme.Style
}{
	chat.PullDraft:         {"◌", theme.Dim},
	chat.PullOpen:          {"●", theme.Good},
	chat.PullChecksRunning: {"◐", theme.Warning},
	chat.PullChecksFailed:  {"✗", theme.Bad},
	chat.PullMerged:        {"✓", theme.Keyword},
	chat.PullClosed:        {"⊘", theme.Dim},
}

// PullCell is a link to a pull request, with its state in words if that fits in room. It is empty if there is none.
func PullCell(pull chat.PullRequest, room int) string {
	if pull.Number == 0 {
		return ""
	}
	look := pullLooks[pull.State]
	text := fmt.Sprintf("#%d %s", pull.Number, look.sign)
	if worded := text + " " + i18n.PullStates[pull.State].String(); cells.Width(worded) <= room {
		text = worded
	}
	return cells.Link(cells.Line(pull.URL), look.style.Paint(text))
}
