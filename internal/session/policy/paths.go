package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"tasuki/internal/chat"
)

// guarded names hold hooks, servers or permissions, so that an edit there
// would let an agent run a command unasked.
var guarded = []string{
	".git", ".githooks", ".husky", ".envrc",
	".claude", ".claude.json", ".claude-plugin", ".codex", ".grok", ".agents", ".cursor", ".gemini", ".mcp.json",
}

// editable reports whether the changes keep to the ordinary files of dir.
func editable(dir string, changes []chat.FileChange) bool {
	for _, change := range changes {
		rel, ok := inside(dir, change.Path)
		if !ok || rel == "." || slices.ContainsFunc(strings.Split(filepath.ToSlash(rel), "/"), isGuarded) {
			return false
		}
	}
	return len(changes) > 0
}

// inside returns an absolute path relative to dir, if it is dir or below it.
func inside(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsAbs(path) && filepath.IsLocal(rel)
}

// isGuarded knows the other spellings that file systems accept: any letter
// case, invisible characters on macOS, and on Windows a stream's name, trailing
// dots and a short name such as GIT~1.
func isGuarded(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, strings.TrimRight(name, ". "))
	stem, _, short := strings.Cut(strings.ToLower(name), "~")
	return slices.ContainsFunc(guarded, func(g string) bool {
		return strings.EqualFold(name, g) || short && len(stem) >= 3 && strings.HasPrefix(g[1:], stem)
	})
}
