package menu

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/sahilm/fuzzy"
)

// maxRanked bounds the cost of a query that fits much of a large repository. Only the shortest names are ranked, since they score best.
const maxRanked = 5000

// match returns the indexes of the names that hold the query's letters in order and that fit:
// an exact one first, then the best. An empty query matches all, in their order.
func match(query string, names []string, most int, fits func(name string) bool) (indexes []int) {
	if query == "" {
		for i := range min(len(names), most) {
			indexes = append(indexes, i)
		}
		return indexes
	}
	if exact := slices.Index(names, query); exact >= 0 {
		indexes = append(indexes, exact)
	}
	var possible []int
	for i, name := range names {
		if name != query && mayHold(name, query) {
			possible = append(possible, i)
		}
	}
	if len(possible) > maxRanked {
		slices.SortFunc(possible, func(a, b int) int { return cmp.Or(len(names[a])-len(names[b]), a-b) })
	}
	var candidates []string
	var places []int // Each candidate's index in names.
	for _, i := range possible {
		if len(places) < maxRanked && fits(names[i]) {
			candidates, places = append(candidates, names[i]), append(places, i)
		}
	}
	for _, m := range fuzzy.Find(query, candidates) {
		if len(indexes) < most {
			indexes = append(indexes, places[m.Index])
		}
	}
	return indexes
}

// mayHold rules most names out before the costly ranking: it looks for the query's ASCII characters in order.
func mayHold(name, query string) bool {
	const caseBit = 0x20
	at := 0
	for _, letter := range []byte(query) {
		if letter >= utf8.RuneSelf {
			continue
		}
		for at < len(name) && name[at]|caseBit != letter|caseBit {
			at++
		}
		if at == len(name) {
			return false
		}
		at++
	}
	return true
}

// spells reports whether the query is a piece of the name, and then the starts of later words
// in it. A capital matches only a capital. Letters found just anywhere would not do: some long
// path holds those of any word, and Enter would put it in the place of @alice or @Override.
func spells(query, name string) bool {
	letters := []rune(query)
	// matchedHere[i] says that a match of the first i letters ends at the last character, and matchedEarlier[i] that one has ended anywhere.
	matchedHere, matchedEarlier := make([]bool, len(letters)+1), make([]bool, len(letters)+1)
	matchedHere[0] = true
	last := ' '
	for _, r := range name {
		newWord := startsWord(last, r)
		for i, letter := range slices.Backward(letters) {
			canGoOn := matchedHere[i] || newWord && matchedEarlier[i]
			matchedHere[i+1] = canGoOn && (letter == r || letter == unicode.ToLower(r))
			matchedEarlier[i+1] = matchedEarlier[i+1] || matchedHere[i+1]
		}
		last = r
	}
	return matchedEarlier[len(letters)]
}

// startsWord reports whether a character of a name starts a word, as a capital does in camel case. Whatever is not a letter is a word by itself.
func startsWord(last, r rune) bool {
	if unicode.IsLetter(last) && unicode.IsLetter(r) {
		return unicode.IsUpper(r) && !unicode.IsUpper(last)
	}
	return true
}
