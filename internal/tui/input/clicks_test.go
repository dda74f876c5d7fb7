package input

import (
	"testing"
	"time"
)

func TestClicksAreCountedInOnePlaceAndInQuickSuccession(t *testing.T) {
	var clicks Clicks
	now := time.Now()
	for i, press := range []struct{ x, pause, want int }{{0, 0, 1}, {0, 200, 2}, {0, 300, 3}, {0, 100, 1}, {5, 100, 1}, {5, 900, 1}, {5, 100, 2}} {
		now = now.Add(time.Duration(press.pause) * time.Millisecond)
		if got := clicks.Count(press.x, 0, now); got != press.want {
			t.Errorf("press %d counts as %d, want %d", i, got, press.want)
		}
	}
}
