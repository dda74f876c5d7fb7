package composer

import "strings"

// maxCount is the largest count that a command takes.
const maxCount = 10_000

// A command is what some keys stand for: [count] [operator [count]] name [argument].
type command struct {
	count    int // It is 0 if none is given.
	operator string
	name     string
	argument string // The character after f, t, r or g, or the kind of a text object.
}

func (c command) times() int { return max(c.count, 1) }

// parse reads keys as a command, and reports whether it is whole. It need not be a known one.
func parse(keys []string, visual bool) (c command, whole bool) {
	next := func() (key string) {
		if len(keys) > 0 {
			key, keys = keys[0], keys[1:]
		}
		return key
	}
	nextAfterCount := func() string {
		count, key := 0, next()
		for ; isOneOf(key, "123456789") || key == "0" && count > 0; key = next() {
			count = min(10*count+int(key[0]-'0'), maxCount)
		}
		if count > 0 {
			c.count = min(c.times()*count, maxCount)
		}
		return key
	}
	c.name = nextAfterCount()
	if !visual && isOneOf(c.name, "dcy<>") {
		c.operator, c.name = c.name, nextAfterCount()
	}
	namesObject := isOneOf(c.name, "ia") && (visual || c.operator != "")
	if namesObject || isOneOf(c.name, "fFtTrg") {
		c.argument = next()
		return c, c.argument != ""
	}
	return c, c.name != ""
}

func isOneOf(key, letters string) bool { return len(key) == 1 && strings.Contains(letters, key) }
