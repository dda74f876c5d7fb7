package grok

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"tasuki/internal/agents/acp"
)

// maxMention is longer than any path that the system would open.
const maxMention = 4200

// inert keeps text from running a command or attaching a file, which Grok has
// no switch for. Text that would do neither stays as it is.
func inert(text, dir string) string {
	var out strings.Builder
	files := map[string]bool{}
	for rest := acp.NoCommand(text); ; {
		before, after, found := strings.Cut(rest, "@")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteByte('@')
		rest = after
		if previous, _ := utf8.DecodeLastRuneInString(before); unicode.IsLetter(previous) || unicode.IsDigit(previous) {
			continue // an address
		}
		word := after[:min(len(after), maxMention)]
		if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
			word = word[:end]
		}
		if _, known := files[word]; !known {
			files[word] = len(word) < maxMention && namesFile(word, dir)
		}
		if files[word] {
			out.WriteString(acp.Inert)
		}
	}
}

// namesFile reports whether a word is a file's path, alone or before ":10-20".
func namesFile(word, dir string) bool {
	for _, path := range []string{word, word[:max(strings.LastIndexByte(word, ':'), 0)]} {
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return true
		}
	}
	return false
}

// original undoes inert.
func original(text string) string {
	text = strings.ReplaceAll(text, "@"+acp.Inert, "@")
	if plain := strings.Replace(text, acp.Inert, "", 1); acp.NoCommand(plain) == text {
		return plain
	}
	return text
}
