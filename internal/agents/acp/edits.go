package acp

import (
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// maxPreview is the size of the largest file that an edit is tried on.
const maxPreview = 8 << 20

// An Edit is a diff as an agent gives it: of a whole file, or of a fragment.
type Edit struct {
	Path, Old, New string
	Everywhere     bool // Old is replaced wherever it occurs.
}

func editsIn(contents Contents, dir string) []Edit {
	var edits []Edit
	for _, content := range contents {
		if content.Type == "diff" && content.Path != "" {
			edits = append(edits, Edit{Path: fspath.Absolute(dir, content.Path), Old: content.OldText, New: content.NewText})
		}
	}
	return edits
}

func changes(edits []Edit) []chat.FileChange {
	var changes []chat.FileChange
	for _, edit := range edits {
		changes = append(changes, edit.change())
	}
	return changes
}

func (e Edit) change() chat.FileChange {
	if e.Old != "" && !strings.HasSuffix(e.Old, "\n") && !strings.HasSuffix(e.New, "\n") {
		return agents.Change(e.Path, e.Old+"\n", e.New+"\n") // A fragment's end is not the file's.
	}
	return agents.Change(e.Path, e.Old, e.New)
}

// Preview tries an edit on its file before it is made. That gives a fragment its
// context, and shows what is lost when a file that is said to be new is not.
func (e Edit) Preview() chat.FileChange {
	before, ok := agents.ReadText(e.Path, maxPreview)
	switch {
	case !ok:
		return e.change()
	case e.Old == "":
		return agents.Change(e.Path, before, e.New)
	case e.Everywhere && strings.Contains(before, e.Old), strings.Count(before, e.Old) == 1:
		return agents.Change(e.Path, before, strings.ReplaceAll(before, e.Old, e.New))
	default:
		return e.change()
	}
}
