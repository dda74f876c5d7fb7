package policy

import (
	"slices"
	"strings"
)

// Publishes reports whether a shell line pushes a branch or opens a pull request.
func Publishes(line string) bool {
	if !strings.Contains(line, "push") && !strings.Contains(line, "gh ") {
		return false
	}
	return slices.ContainsFunc(parse(line, "/", "/home").commands, func(c command) bool {
		return slices.ContainsFunc(c.spellings(), func(spelt string) bool {
			return strings.HasPrefix(spelt+" ", "git push ") || strings.HasPrefix(spelt+" ", "gh pr create ")
		})
	})
}
