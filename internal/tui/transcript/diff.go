package transcript

import (
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/diff"
)

// diffs returns the sections of an edit, and how many lines they have. One file's name is on its card already.
func diffs(changes []chat.FileChange, dir string) (sections []section, lines int) {
	for _, change := range changes {
		if len(changes) > 1 {
			change.Path = relative(change.Path, dir)
			title := &onePiece{func(width int) []cells.Row { return cells.Rows(diff.Title(change), width) }}
			sections = append(sections, section{content: title, lead: "  "})
			lines++
		}
		file := diff.NewFile(change)
		sections = append(sections, section{content: file, lead: "  "})
		lines += file.Lines()
	}
	return sections, lines
}

// counts is "+3 −1", or nothing if no line changes.
func counts(changes []chat.FileChange) string {
	added, removed := 0, 0
	for _, change := range changes {
		plus, minus := change.Counts()
		added, removed = added+plus, removed+minus
	}
	return diff.Counts(added, removed)
}
