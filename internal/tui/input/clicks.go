package input

import "time"

// clickGap is the longest pause between the presses of a double click.
const clickGap = 400 * time.Millisecond

// Clicks tells single, double and triple clicks apart, which terminals report alike.
type Clicks struct {
	x, y, count int
	last        time.Time
}

// Count takes a press, and returns 1, 2 or 3.
func (c *Clicks) Count(x, y int, now time.Time) int {
	if x != c.x || y != c.y || now.Sub(c.last) > clickGap {
		c.count = 0
	}
	*c = Clicks{x: x, y: y, count: c.count%3 + 1, last: now}
	return c.count
}
