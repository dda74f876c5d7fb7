package status

import (
	"fmt"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// maxTodoRows is how many items show under the heading.
const maxTodoRows = 5

// todoRows shows an unfinished list: on one row if it fits, and otherwise from just before the current item.
func todoRows(todos []chat.Todo, width, most int) []string {
	current := slices.IndexFunc(todos, func(t chat.Todo) bool { return t.State == chat.TodoActive })
	if current < 0 {
		current = slices.IndexFunc(todos, func(t chat.Todo) bool { return t.State != chat.TodoDone })
	}
	if current < 0 || most <= 0 {
		return nil
	}
	done, items := 0, make([]string, len(todos))
	for i, todo := range todos {
		items[i] = todoItem(todo)
		if todo.State == chat.TodoDone {
			done++
		}
	}
	const gap = "   "
	heading := " " + theme.Bold.Paint(i18n.Todos.String()) + " " + theme.Dim.Paint(fmt.Sprintf("%d/%d", done, len(todos)))
	if row := heading + gap + strings.Join(items, gap); cells.Width(row) < width {
		return []string{row}
	}
	shown := min(most-1, maxTodoRows, len(items))
	if shown < min(3, len(items)) { // Rows are scarce.
		return []string{cells.Cut(heading+gap+items[current], width)}
	}
	rows := []string{heading}
	first := max(min(current-1, len(items)-shown), 0)
	for _, item := range items[first : first+shown] {
		rows = append(rows, cells.Cut(gap+item, width))
	}
	return rows
}

func todoItem(todo chat.Todo) string {
	switch text := cells.Line(todo.Text); todo.State {
	case chat.TodoDone:
		return theme.Good.Paint("✓") + " " + theme.Dim.Paint(text)
	case chat.TodoActive:
		return theme.Focus.And(theme.Bold).Paint("▸") + " " + text
	default:
		return theme.Dim.Paint("○ " + text)
	}
}
