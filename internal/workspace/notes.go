package workspace

import (
	"maps"
	"slices"
	"strings"
)

// A note is something about a path that a git tree cannot hold.
type note byte

const (
	noteOmitted note = 'o' // there, but ignored or unreadable
	noteLarge   note = 'l' // there, but untracked and too large
	notePrivate note = 'p' // recorded, and for its owner's eyes only
)

// notes are kept by path. That of a whole folder ends in a slash.
type notes map[string]note

func (n notes) encode() string {
	var text strings.Builder
	for _, path := range slices.Sorted(maps.Keys(n)) {
		text.WriteString(string(n[path]) + path + "\x00")
	}
	return text.String()
}

func decodeNotes(text string) notes {
	n := notes{}
	for _, record := range splitNUL(text) {
		n[record[1:]] = note(record[0])
	}
	return n
}

// omit reports whether a path may have been there, though the checkpoint lacks it.
func (n notes) omit(path string) bool {
	for i := range len(path) {
		if path[i] == '/' && n[path[:i+1]] == noteOmitted {
			return true
		}
	}
	return n[path] == noteOmitted || n[path] == noteLarge
}
