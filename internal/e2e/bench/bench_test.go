//go:build linux

package main

import (
	"slices"
	"strings"
	"testing"
)

func TestARowGivesMediansAndRatiosAndSaysWhatFallsShort(t *testing.T) {
	type sample struct {
		column string
		values []float64
	}
	peers := []sample{
		{oursOn("claude"), []float64{8}}, {oursOn("codex"), []float64{900, 10, 12}}, {oursOn("grok"), []float64{10}},
		{"claude", []float64{300}}, {"codex", []float64{20, 40}}, {"grok", []float64{31}},
	}
	sizes := []sample{{"1 MB", []float64{10}}, {"100 MB", []float64{25}}}
	for _, c := range []struct {
		cells    func(*row) []string
		samples  []sample
		required goal
		want     string
	}{
		{againstPeers, peers, ahead(2.5), "12 ms | 300 ms | 30 ms | 31 ms | 2.5× | 2.5×"},
		{againstPeers, peers, ahead(3), "12 ms | 300 ms | 30 ms | 31 ms | 2.5× | **✗** 3×"},
		{byVendor, peers, aheadOnEach("4×", 4, 4, 4), "8 vs 300 ms: 37.5× | 12 vs 30 ms: 2.5× | 10 vs 31 ms: 3.1× | **✗** 4×"},
		{bySize, sizes, under(2), "1 MB: 10 ms | 100 MB: 25 ms | 2.5× | **✗** under 2×"},
		{bySize, sizes, below(30, "ms"), "1 MB: 10 ms | 100 MB: 25 ms | 2.5× | under 30 ms"},
		{bySize, sizes, adds(15), "1 MB: 10 ms | 100 MB: 25 ms | 2.5× | **✗** adds under 15 ms"},
	} {
		f := figure{&table{}, "Launch", "ms", c.required}
		for _, s := range c.samples {
			f.record(s.column, s.values...)
		}
		r := f.table.rows[0]
		if got := strings.Join(append(c.cells(r), r.verdict()), " | "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestEachKilobyteOfAShapeHasItsMark(t *testing.T) {
	for _, s := range shapes {
		pieces := slices.Collect(slices.Chunk([]byte(s.text()), kilobyte))
		if len(pieces) != s.kilobytes {
			t.Fatalf("%s has %d kilobytes", s.name, len(pieces))
		}
		for i, piece := range pieces {
			if !strings.HasSuffix(string(piece), mark(i+1)+s.lineStop) {
				t.Fatalf("%s: kilobyte %d is %q", s.name, i+1, piece)
			}
		}
	}
}
