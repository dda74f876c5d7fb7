//go:build linux

package main

import (
	"slices"
	"strings"
	"testing"
)

func TestATableGivesMediansAndRatios(t *testing.T) {
	var results table
	for column, values := range map[string][]float64{
		ours: {900, 10, 12}, "Claude": {300}, "Codex": {20, 40}, "Grok": {31}, bare: {9.5},
	} {
		results.record(figure{"Launch", "ms", ""}, column, values...)
	}
	for _, c := range []struct {
		cells func(*row) []string
		want  string
	}{
		{againstPeers, "12 ms | – | 300 ms | 30 ms | 31 ms | Codex | 2.5×"},
		{againstBare, "9.5 ms | 12 ms | 2.5 ms | 1.26×"},
	} {
		if got := strings.Join(c.cells(results.rows[0]), " | "); got != c.want {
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
