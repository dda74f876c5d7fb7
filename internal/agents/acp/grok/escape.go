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

// escape keeps text from running a command or attaching a file, which Grok has
// no switch for. Text that would do neither stays as it is.
func escape(text, dir string) string {
	isFile := map[string]bool{} // A paste may repeat a word many times.
	attaches := func(word string) bool {
		if len(word) >= maxMention {
			return false
		}
		if _, known := isFile[word]; !known {
			isFile[word] = namesFile(word, dir)
		}
		return isFile[word]
	}

	text = acp.EscapeCommand(text)
	var out strings.Builder
	wordEnd, previous := 0, ' '
	for at, char := range text {
		out.WriteRune(char)
		isMention := char == '@' && !unicode.IsLetter(previous) && !unicode.IsDigit(previous) // It is no e-mail address.
		previous = char
		if !isMention {
			continue
		}
		if wordEnd <= at { // A word with several "@" signs is scanned only once.
			wordEnd = len(text)
			if space := strings.IndexFunc(text[at:], unicode.IsSpace); space >= 0 {
				wordEnd = at + space
			}
		}
		if attaches(text[at+1 : wordEnd]) {
			out.WriteString(acp.ZeroWidthSpace)
		}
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

// unescape undoes escape.
func unescape(text string) string {
	text = strings.ReplaceAll(text, "@"+acp.ZeroWidthSpace, "@")
	if plain := strings.Replace(text, acp.ZeroWidthSpace, "", 1); acp.EscapeCommand(plain) == text {
		return plain
	}
	return text
}
