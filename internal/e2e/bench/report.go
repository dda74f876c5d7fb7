//go:build linux

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
)

// A figure is a row of a table.
type figure struct {
	table      *table
	name, unit string
	required   goal
}

// A table gathers figures, and prints them in the order in which they came.
type table struct {
	title string
	heads []string
	cells func(*row) []string
	rows  []*row
}

type row struct {
	figure
	columns []string
	samples map[string][]float64
}

// The columns that a table's layout knows by name. A vendor's own client is under its name.
const (
	ours = "tasuki"
	bare = "bare CLI"
)

// oursOn is the column of tasuki on a vendor's CLI.
func oursOn(vendor string) string { return ours + " on " + vendor }

var (
	vendorTable = &table{title: "With its CLI, against that vendor's client", cells: byVendor, heads: vendorTitles()}
	peerTable   = &table{title: "By itself, against the best of the three", cells: againstPeers,
		heads: slices.Concat([]string{ours}, vendorTitles(), []string{"Best ÷ tasuki"})}
	growthTable = &table{title: "As the history grows", cells: bySize, heads: sizeHeads}
	bareTable   = &table{title: "Over the bare CLI", cells: againstBare,
		heads: []string{"Bare CLI", "Through tasuki", "Ratio"}}
	featureTable = &table{title: "Other features", cells: bySize, heads: sizeHeads}

	tables    = []*table{vendorTable, peerTable, growthTable, bareTable, featureTable}
	sizeHeads = []string{"Small", "Large", "Ratio"}
)

func vendorTitles() []string {
	return each(vendors, func(v vendor) string { return chat.AgentTitle(v.name) })
}

func (f figure) record(column string, values ...float64) {
	t := f.table
	i := slices.IndexFunc(t.rows, func(r *row) bool { return r.name == f.name })
	if i < 0 {
		i, t.rows = len(t.rows), append(t.rows, &row{figure: f, samples: map[string][]float64{}})
	}
	r := t.rows[i]
	if !slices.Contains(r.columns, column) {
		r.columns = append(r.columns, column)
	}
	r.samples[column] = append(r.samples[column], values...)
}

func (t *table) print() {
	if len(t.rows) == 0 {
		return
	}
	line := func(first string, middle []string, last string) {
		fmt.Printf("| %s | %s | %s |\n", first, strings.Join(middle, " | "), last)
	}
	fmt.Printf("\n### %s\n\n", t.title)
	line("Measure", t.heads, "Required")
	line("---", slices.Repeat([]string{"--:"}, len(t.heads)), "---")
	for _, r := range t.rows {
		line(r.name, t.cells(r), r.verdict())
	}
}

// verdict is what is required, with a mark if the row falls short of it.
func (r *row) verdict() string {
	if r.required.met == nil || r.required.met(r) {
		return r.required.text
	}
	return "**✗** " + r.required.text
}

func byVendor(r *row) []string {
	return each(vendors, func(v vendor) string {
		return fmt.Sprintf("%s vs %s: %s", number(r.median(oursOn(v.name)), ""), r.cell(v.name), times(r.leadOn(v.name)))
	})
}

func againstPeers(r *row) []string {
	peers := each(vendors, func(v vendor) string { return r.cell(v.name) })
	return slices.Concat([]string{r.withUnit(r.own())}, peers, []string{times(r.lead())})
}

func againstBare(r *row) []string { return []string{r.cell(bare), r.cell(ours), times(r.growth())} }

func bySize(r *row) []string {
	cell := func(size string) string { return size + ": " + r.cell(size) }
	return []string{cell(r.columns[0]), cell(r.columns[len(r.columns)-1]), times(r.growth())}
}

// bestPeer is the vendor whose client has the lowest figure.
func (r *row) bestPeer() string {
	return slices.MinFunc(vendors, func(a, b vendor) int { return cmp.Compare(r.median(a.name), r.median(b.name)) }).name
}

// own is tasuki's figure. Where it was measured on each CLI, it is that on the best peer's.
func (r *row) own() float64 {
	if slices.Contains(r.columns, ours) {
		return r.median(ours)
	}
	return r.median(oursOn(r.bestPeer()))
}

// lead is how many times tasuki's figure goes into that of the best peer.
func (r *row) lead() float64 { return r.median(r.bestPeer()) / r.own() }

func (r *row) leadOn(vendor string) float64 { return r.median(vendor) / r.median(oursOn(vendor)) }

func (r *row) small() float64  { return r.median(r.columns[0]) }
func (r *row) large() float64  { return r.median(r.columns[len(r.columns)-1]) }
func (r *row) growth() float64 { return r.large() / r.small() }

func (r *row) median(column string) float64 { return median(r.samples[column]) }

// median is NaN for no values.
func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	if len(sorted) == 0 {
		return math.NaN()
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func (r *row) cell(column string) string { return r.withUnit(r.median(column)) }

func (r *row) withUnit(value float64) string { return strings.TrimSpace(number(value, " "+r.unit)) }

func times(ratio float64) string { return number(ratio, "×") }

func number(value float64, unit string) string {
	decimals := 0
	switch size := math.Abs(value); {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return "–"
	case size >= 100 || size == math.Trunc(size):
	case size >= 2:
		decimals = 1
	default:
		decimals = 2
	}
	return fmt.Sprintf("%.*f%s", decimals, value, unit)
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

func thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}
