//go:build linux

package main

import (
	"fmt"
	"slices"
)

// A goal is what is required of a row. The zero one requires nothing.
type goal struct {
	text string
	met  func(*row) bool
}

// ahead wants the best peer's figure to be so many times tasuki's.
func ahead(ratio float64) goal {
	return goal{fmt.Sprintf("%g×", ratio), func(r *row) bool { return r.lead() >= ratio }}
}

// aheadOnEach is ahead for each vendor, in their order.
func aheadOnEach(text string, ratios ...float64) goal {
	return goal{text, func(r *row) bool {
		for i, v := range vendors {
			if met := r.leadOn(v.name) >= ratios[i]; !met { // A figure that is missing meets nothing.
				return false
			}
		}
		return true
	}}
}

// under wants the large case to take less than so many times the small one.
func under(ratio float64) goal {
	return goal{fmt.Sprintf("under %g×", ratio), func(r *row) bool { return r.growth() < ratio }}
}

// below wants every case to stay under a limit.
func below(limit float64, unit string) goal {
	return goal{fmt.Sprintf("under %g %s", limit, unit), func(r *row) bool { return slices.Max(each(r.columns, r.median)) < limit }}
}

// adds wants the large case to take less than so many milliseconds more than the small one.
func adds(limit float64) goal {
	return goal{fmt.Sprintf("adds under %g ms", limit), func(r *row) bool { return r.large()-r.small() < limit }}
}

var never = goal{"none", func(r *row) bool { return r.own() == 0 }}
