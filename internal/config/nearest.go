package config

import (
	"strings"

	"tasuki/internal/cells"
)

const (
	maxEdits  = 3 // A typo changes no more letters than this, and no more than half of the word.
	minPrefix = 3 // A shorter start is shared by chance.
)

// Nearest returns the name that a word is most likely a typo of, or "" if none is near.
// A name that begins with the word, or that the word begins with, comes first.
func Nearest(word string, names []string) (nearest string) {
	const notAPrefix = 1000 // It is more than any edit distance between names.
	word, best := cells.Fold(word), 0
	for _, name := range names {
		distance := editDistance(word, name)
		shared := min(len(word), len(name))
		isPrefix := shared >= minPrefix && strings.HasPrefix(name, word[:shared])
		if !isPrefix {
			if distance > min(maxEdits, len(word)/2) {
				continue
			}
			distance += notAPrefix
		}
		if nearest == "" || distance < best {
			nearest, best = name, distance
		}
	}
	return nearest
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
