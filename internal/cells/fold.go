package cells

import (
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var caseFolder = cases.Fold()

// Fold evens out letter case and full and half width, so that a search for
// "ガス a" finds "ｶﾞｽ Ａ". Every search folds both its query and its text with it.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	return caseFolder.String(norm.NFKC.String(text))
}

// A Span is the bytes From:To of a text.
type Span struct{ From, To int }

// FoldParts yields Fold(text) in its smallest parts, each with the span that it came from.
func FoldParts(text string) iter.Seq2[Span, string] {
	return func(yield func(Span, string) bool) {
		for from := 0; from < len(text); {
			to := from + max(norm.NFKC.NextBoundaryInString(text[from:], true), 1)
			if !yield(Span{from, to}, Fold(text[from:to])) {
				return
			}
			from = to
		}
	}
}
