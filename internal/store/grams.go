package store

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"tasuki/internal/i18n"
)

// The limits of a search query.
const (
	MaxQueryWords = 64
	MaxWordBytes  = 1024
)

// shortMark pads a word of one or two characters to a trigram. No folded text holds it.
const shortMark = "\x1f"

// foldText evens out letter case and full and half width, and makes a space of all that parts words.
func foldText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, cases.Fold().String(norm.NFKC.String(text)))
}

// withShortWords appends each distinct character and pair of characters, padded,
// since a trigram index cannot find anything shorter than three by itself.
func withShortWords(folded string) string {
	var out strings.Builder
	out.WriteString(folded)
	seen := map[string]bool{}
	add := func(short string) bool {
		if seen[short] {
			return false
		}
		seen[short] = true
		out.WriteString(shortMark)
		out.WriteString(short)
		return true
	}
	for word := range strings.SplitSeq(folded, " ") {
		before := 0
		for i, r := range word {
			end := i + utf8.RuneLen(r)
			if add(word[before:end]) {
				add(word[i:end])
			}
			before = i
		}
	}
	out.WriteString(shortMark)
	return out.String()
}

// phrases turns a query into one quoted FTS5 phrase for each word, so that nothing in it is syntax.
func phrases(query string) ([]string, error) {
	words := strings.Fields(foldText(query))
	for i, word := range words {
		if len(word) > MaxWordBytes || i == MaxQueryWords {
			return nil, i18n.StoreLongQuery.Err(MaxWordBytes, MaxQueryWords)
		}
		switch utf8.RuneCountInString(word) {
		case 1:
			word = shortMark + word + shortMark
		case 2:
			word = shortMark + word
		}
		words[i] = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return words, nil
}
