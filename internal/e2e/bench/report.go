//go:build linux

package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A figure is a row of a table.
type figure struct{ name, unit, required string }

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

// The columns that a table's layout knows by name.
const (
	ours    = "tasuki"
	withCLI = "with its CLI"
	bare    = "bare CLI"
)

var (
	peerTable = &table{title: "Beside the vendors' clients", cells: againstPeers,
		heads: []string{ours, withCLI, "Claude", "Codex", "Grok", "Best peer", "Best peer ÷ tasuki"}}
	bareTable = &table{title: "Over the bare CLI", cells: againstBare,
		heads: []string{"Bare CLI", "Through tasuki", "Added", "Ratio"}}
	growthTable  = &table{title: "As the history grows", cells: bySize, heads: sizeHeads}
	featureTable = &table{title: "Other features", cells: bySize, heads: sizeHeads}

	sizeHeads = []string{"Usual", "Larger", "Largest", "Largest ÷ usual"}
)

func (t *table) record(f figure, column string, values ...float64) {
	i := slices.IndexFunc(t.rows, func(r *row) bool { return r.figure == f })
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
	fmt.Printf("\n## %s\n\n", t.title)
	line("Measure", t.heads, "Required")
	line("---", slices.Repeat([]string{"--:"}, len(t.heads)), "---")
	for _, r := range t.rows {
		line(r.name, t.cells(r), r.required)
	}
}

func againstPeers(r *row) []string {
	peers := []string{"Claude", "Codex", "Grok"}
	best := slices.MinFunc(peers, func(a, b string) int { return cmp.Compare(r.median(a), r.median(b)) })
	return append(each(append([]string{ours, withCLI}, peers...), r.cell), best, r.ratio(best, ours))
}

func againstBare(r *row) []string {
	return []string{r.cell(bare), r.cell(ours), number(r.median(ours)-r.median(bare), " "+r.unit), r.ratio(ours, bare)}
}

func bySize(r *row) []string {
	cells := make([]string, 3)
	copy(cells, each(r.columns, func(size string) string { return size + ": **" + r.cell(size) + "**" }))
	return append(cells, r.ratio(r.columns[len(r.columns)-1], r.columns[0]))
}

func (r *row) median(column string) float64 { return median(r.samples[column]) }

// median is NaN for no values.
func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	if len(sorted) == 0 {
		return math.NaN()
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func (r *row) cell(column string) string {
	return strings.TrimSpace(number(r.median(column), " "+r.unit))
}

func (r *row) ratio(over, under string) string { return number(r.median(over)/r.median(under), "×") }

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

func machine() string {
	return fmt.Sprintf("%s, %d cores, %.0f GB, Linux %s, %s. A small write with its sync takes %s. Load at the start: %s.",
		field(read("/proc/cpuinfo"), "model name"), runtime.NumCPU(), amount(read("/proc/meminfo"), "MemTotal")/(1<<20),
		strings.TrimSpace(read("/proc/sys/kernel/osrelease")), runtime.Version(), number(syncMS(), " ms"), load())
}

// syncMS times what the journal does before a message goes out, on the disk that holds the worlds.
func syncMS() float64 {
	file := must(os.CreateTemp("/var/tmp", "tasuki-"))
	defer os.Remove(file.Name())
	defer file.Close()
	return median(each(make([][200]byte, 15), func(record [200]byte) float64 {
		began := time.Now()
		must(file.Write(record[:]))
		check(file.Sync())
		return ms(time.Since(began))
	}))
}

func load() string { return strings.Fields(read("/proc/loadavg"))[0] }
