// Package i18n holds every string that tasuki shows, in English and Japanese
// side by side, one file for each area of the product.
package i18n

import (
	"fmt"
	"strings"
	"sync/atomic"
)

// A Language is one that the catalogue is written in.
type Language string

// The languages.
const (
	English  Language = "en"
	Japanese Language = "ja"
)

var japanese atomic.Bool

// Use sets the language of the process from the first name that is not empty,
// such as "ja" or "ja_JP.UTF-8". Any other language reads English.
func Use(names ...string) {
	for _, name := range names {
		if name != "" {
			japanese.Store(strings.HasPrefix(strings.ToLower(name), string(Japanese)))
			return
		}
	}
}

// Current returns the language in use.
func Current() Language {
	if japanese.Load() {
		return Japanese
	}
	return English
}

// A Text is one message in both languages. It may hold fmt verbs, which
// Japanese reorders by index, as in %[2]s.
type Text struct{ en, ja string }

// In returns the message in one language.
func (t Text) In(language Language) string {
	if language == Japanese {
		return t.ja
	}
	return t.en
}

func (t Text) String() string { return t.In(Current()) }

// F fills in the message's verbs.
func (t Text) F(args ...any) string { return fmt.Sprintf(t.String(), args...) }

// A Plural is a message whose English depends on its first argument being 1.
type Plural struct{ one, other, ja string }

// F fills in the message's verbs, n first.
func (p Plural) F(n int, args ...any) string {
	t := Text{p.other, p.ja}
	if n == 1 {
		t.en = p.one
	}
	return t.F(append([]any{n}, args...)...)
}
