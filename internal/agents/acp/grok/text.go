package grok

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"tasuki/internal/agents/acp"
)

// maxMention is longer than any path that the system would open.
const maxMention = 4200

// inert keeps text from running a command or attaching a file, which Grok has
// no switch for. Text that would do neither stays as it is.
func inert(text, dir string) string {
	text = acp.NoCommand(text)
	var out strings.Builder
	files := map[string]bool{}
	wordEnd, previous := 0, ' '
	for at, char := range text {
		out.WriteRune(char)
		if char == '@' && !unicode.IsLetter(previous) && !unicode.IsDigit(previous) { // not in an address
			if wordEnd <= at {
				wordEnd = len(text)
				if space := strings.IndexFunc(text[at:], unicode.IsSpace); space >= 0 {
					wordEnd = at + space
				}
			}
			if word := text[at+1 : wordEnd]; len(word) < maxMention {
				if _, known := files[word]; !known {
					files[word] = namesFile(word, dir)
				}
				if files[word] {
					out.WriteString(acp.Inert)
				}
			}
		}
		previous = char
	}
	return out.String()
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
