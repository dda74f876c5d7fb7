package cells

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Class is what a word is made of. Japanese has no spaces, so there a change of script ends a word.
type Class int

// The classes.
const (
	Gap     Class = iota // spaces and punctuation
	Joining              // a mark, which belongs to the word on either side
	Letters
	Han
	Hiragana
	Katakana
)

// ClassOf returns the class of a character.
func ClassOf(r rune) Class {
	switch {
	case unicode.IsMark(r), strings.ContainsRune("ーｰﾞﾟ", r):
		return Joining
	case unicode.Is(unicode.Han, r):
		return Han
	case unicode.Is(unicode.Hiragana, r):
		return Hiragana
	case unicode.Is(unicode.Katakana, r):
		return Katakana
	case r == '_', unicode.IsLetter(r), unicode.IsNumber(r):
		return Letters
	default:
		return Gap
	}
}

// pathMarks are the punctuation that a path, a glob or an address is selected with.
const pathMarks = `/\.-~:@%+#?&=*`

// WordAt returns what a double click at a byte of plain text selects: a word, a
// whole path or address, or else the one character.
func WordAt(text string, at int) Span {
	classOf := func(r rune) Class {
		if strings.ContainsRune(pathMarks, r) {
			return Letters
		}
		return ClassOf(r)
	}
	if at >= len(text) {
		return Span{at, at}
	}
	clicked, _ := utf8.DecodeRuneInString(text[at:])
	word, single := classOf(clicked), at+Cluster(text[at:])
	if word == Joining {
		last, _ := utf8.DecodeLastRuneInString(text[:at])
		word = classOf(last)
	}
	if word == Gap {
		return Span{at, single}
	}
	inWord := func(r rune) bool { return classOf(r) == word || classOf(r) == Joining }
	from := len(strings.TrimRightFunc(text[:at], inWord))
	from = len(text) - len(strings.TrimLeftFunc(text[from:], func(r rune) bool { return classOf(r) == Joining }))
	to := len(text) - len(strings.TrimLeftFunc(text[at:], inWord))
	// The mark that ends a sentence is no part of its last word.
	return Span{min(from, at), max(len(strings.TrimRight(text[:to], ".:?")), single)}
}
