package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A todo is an item of what the CLI calls its task list.
type todo struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	Status  string `json:"status"`
}

// A todoList is kept here because the CLI reports only changes to it.
type todoList []todo

// savedTodos reads the list of an earlier process, which later changes may name.
func savedTodos(dir string) (list todoList) {
	files, _ := os.ReadDir(dir) // A session that never had a list has no folder.
	for _, file := range files {
		var item todo
		if parse([]byte(readFile(filepath.Join(dir, file.Name()))), &item) && item.ID != "" {
			list = append(list, item)
		}
	}
	// The ids are numbers, so a shorter one is smaller.
	slices.SortFunc(list, func(a, b todo) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) })
	return list
}

// update takes a call that has succeeded, and emits the list if that has changed it. A sub-agent's list is not shown.
func (list *todoList) update(c *card, detail toolDetail, emit func(agents.Event)) {
	if c.Parent != "" {
		return
	}
	changed := list.apply(c, detail)
	if changed {
		emit(agents.Todos{Items: list.items()})
	}
}

// apply takes a call that has succeeded, and reports whether it changed the list.
func (list *todoList) apply(c *card, detail toolDetail) bool {
	switch in := c.input; c.Name {
	case "TaskCreate":
		*list = append(*list, detail.Task)
	case "TaskUpdate":
		at := slices.IndexFunc(*list, func(item todo) bool { return item.ID == in.TaskID })
		if at < 0 {
			return false
		}
		item := &(*list)[at]
		item.Subject, item.Status = cmp.Or(in.Subject, item.Subject), cmp.Or(in.Status, item.Status)
	case "TodoWrite":
		*list = nil
		for _, item := range in.Todos {
			*list = append(*list, todo{Subject: item.Content, Status: item.Status})
		}
	default:
		return false
	}
	return true
}

func (list *todoList) items() (items []chat.Todo) {
	for _, item := range *list {
		state := chat.TodoPending
		switch item.Status {
		case "deleted":
			continue
		case "in_progress":
			state = chat.TodoActive
		case "completed":
			state = chat.TodoDone
		}
		items = append(items, chat.Todo{Text: item.Subject, State: state})
	}
	return items
}
