package syntax

import (
	"strings"
	"sync"
	"sync/atomic"

	"tasuki/internal/crash"
)

var (
	listed atomic.Bool // languages has been called
	loaded sync.Map    // the lexers whose rules are compiled
)

// Loaded reports whether Highlight can colour a language at once. If not, it loads that in the
// background and then calls done. Compiling a lexer's rules takes longer than a whole launch.
func Loaded(language string, done func()) bool {
	language = strings.ToLower(language)
	if language == "" {
		return true
	}
	if listed.Load() {
		lexer := languages()[language]
		if _, compiled := loaded.Load(lexer); compiled || lexer == nil {
			return true
		}
	}
	crash.Go(func() {
		if lexer := languages()[language]; lexer != nil {
			snippet{lexer, "x"}.colour()
			loaded.Store(lexer, true)
		}
		listed.Store(true)
		done()
	})
	return false
}
