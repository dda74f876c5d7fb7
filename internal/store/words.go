package store

import (
	"iter"
	"strings"
	"unicode"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
)

// MaxQueryWords is the most words that a search takes.
const MaxQueryWords = 256

// words splits text at spaces, with letter case and full and half width evened out.
func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(cells.Fold(text), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	})
}

func queryWords(query string) (all [][]byte, err error) {
	for word := range words(query) {
		all = append(all, []byte(word))
		if len(all) > MaxQueryWords {
			return nil, i18n.StoreLongQuery.Err(MaxQueryWords)
		}
	}
	return all, nil
}

// A wordList is the distinct words of some texts. A word of a query has no space
// in it, so it is somewhere in the list exactly if it is in one of those texts.
// That finds parts of words, and Japanese, with no tokenizer.
type wordList struct {
	text []byte
	seen map[string]bool
}

// maxSeen bounds the memory of a list. Past it, a word may be there twice.
const maxSeen = 50_000

func (l *wordList) add(text string) {
	for word := range words(text) {
		if l.seen == nil || len(l.seen) > maxSeen {
			l.seen = map[string]bool{}
		}
		if !l.seen[word] {
			l.seen[strings.Clone(word)] = true
			l.text = append(append(l.text, word...), ' ')
		}
	}
}
