package policy

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// matches is path.Match, for which a pattern that is not well formed is plain text.
func matches(pattern, text string) bool {
	matched, err := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), text)
	if err != nil {
		matched, _ = path.Match(strings.ReplaceAll(pattern, "[", `\[`), text)
	}
	return matched
}

// matchesText is matches for a command or a name. It lets "*" stand for slashes too, and a last " *" for nothing.
func matchesText(pattern, text string) bool {
	pattern, text = strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(text, "/", "\x00")
	bare, open := strings.CutSuffix(pattern, " *")
	return matches(pattern, text) || open && matches(bare, text)
}

// maxAlternatives is how many patterns the braces in one may stand for.
const maxAlternatives = 64

// Alternatives spells out the braces in a pattern, as in "*.{pem,key}".
func Alternatives(pattern string) []string {
	done, todo := []string{}, []string{pattern}
	for len(todo) > 0 && len(done) < maxAlternatives {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		end := strings.IndexByte(next, '}')
		start := strings.LastIndexByte(next[:max(end, 0)], '{')
		hasChoices := start >= 0 && !strings.HasSuffix(next[:start], `\`) && strings.Contains(next[start:end], ",")
		if !hasChoices || len(next) > maxPath {
			done = append(done, next)
			continue
		}
		for choice := range strings.SplitSeq(next[start+1:end], ",") {
			todo = append(todo, next[:start]+choice+next[end+1:])
		}
	}
	return done
}

// matchesPath reports whether a pattern matches a path or a folder above it. It
// ignores letter case, as the file systems of macOS and Windows do.
func matchesPath(pattern, file string) bool {
	split := func(s string) []string { return strings.Split(strings.Trim(strings.ToLower(s), "/"), "/") }
	names := split(filepath.ToSlash(file))
	return slices.ContainsFunc(Alternatives(pattern), func(pattern string) bool {
		parts, part := split(pattern), 0
		resumePart, resumeName := -1, 0 // After a mismatch, the last "**" takes one more folder from here.
		for name := 0; part < len(parts); {
			switch {
			case parts[part] == "**":
				part++
				resumePart, resumeName = part, name
			case name < len(names) && matches(parts[part], names[name]):
				part, name = part+1, name+1
			case resumePart >= 0 && resumeName < len(names):
				resumeName++
				part, name = resumePart, resumeName
			default:
				return false
			}
		}
		return true
	})
}
