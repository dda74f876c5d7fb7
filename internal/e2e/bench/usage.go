//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// read gives "" for a file of a process that has just ended.
func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func proc(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

// field returns the value of a line "name: value".
func field(text, name string) string {
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func amount(text, name string) float64 {
	value, _ := strconv.ParseFloat(strings.TrimSuffix(field(text, name), " kB"), 64)
	return value
}

// A gauge reads one quantity of a process.
type gauge func(pid int) float64

func residentMB(pid int) float64 { return amount(read(proc(pid, "status")), "VmRSS") / 1024 }
func peakMB(pid int) float64     { return amount(read(proc(pid, "status")), "VmHWM") / 1024 }
func threads(pid int) float64    { return amount(read(proc(pid, "status")), "Threads") }
func openFiles(pid int) float64  { return float64(len(must(os.ReadDir(proc(pid, "fd"))))) }

// cpuMS reads the process's CPU clock, which unlike /proc counts in nanoseconds.
func cpuMS(pid int) float64 {
	var used unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|2), &used) // the id is clock_getcpuclockid's; zero for one that has ended
	return ms(time.Duration(used.Nano()))
}

// switches returns a gauge of how often a process's threads have left a CPU. It
// remembers each thread, so that the count does not fall when one ends.
func switches() gauge {
	seen := map[int]map[string]float64{}
	return func(pid int) (count float64) {
		if seen[pid] == nil {
			seen[pid] = map[string]float64{}
		}
		for _, path := range must(filepath.Glob(proc(pid, "task/*/status"))) {
			status := read(path)
			seen[pid][path] = max(seen[pid][path], amount(status, "voluntary_ctxt_switches")+amount(status, "nonvoluntary_ctxt_switches"))
		}
		for _, n := range seen[pid] {
			count += n
		}
		return count
	}
}

// total sums a gauge over the stage's live processes, daemons included.
func (s *stage) total(g gauge) (sum float64) {
	for _, p := range s.Strays() {
		sum += g(p.PID)
	}
	return sum
}

// meter returns a function that gives a counter's rise since now, in the
// window's own process and in all of its stage that are still alive.
func (w *window) meter(counter gauge) func() (own, all float64) {
	before := map[int]float64{}
	for _, p := range w.Strays() {
		before[p.PID] = counter(p.PID)
	}
	rise := func(pid int) float64 { return max(counter(pid)-before[pid], 0) }
	return func() (own, all float64) { return rise(w.Pid()), w.total(rise) }
}

// settle waits until the stage has all but stopped working, or is plainly not going to.
func (s *stage) settle() {
	const step, steps, quietMS = 100 * time.Millisecond, 20, 5
	for range steps {
		before := s.total(cpuMS)
		if time.Sleep(step); s.total(cpuMS)-before < quietMS {
			return
		}
	}
}
