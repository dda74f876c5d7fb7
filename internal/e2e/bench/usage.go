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

func proportionalMB(pid int) float64 { return amount(read(proc(pid, "smaps_rollup")), "Pss") / 1024 }
func residentMB(pid int) float64     { return amount(read(proc(pid, "status")), "VmRSS") / 1024 }
func highWaterMB(pid int) float64    { return amount(read(proc(pid, "status")), "VmHWM") / 1024 }
func threads(pid int) float64        { return amount(read(proc(pid, "status")), "Threads") }
func openFiles(pid int) float64      { return float64(len(must(os.ReadDir(proc(pid, "fd"))))) }

// peakMB is the proportional size, and all that the process has given back since it was at its largest.
func peakMB(pid int) float64 { return proportionalMB(pid) + highWaterMB(pid) - residentMB(pid) }

// cpuMS is what a process has used, with those of its children that have ended, such as git.
func cpuMS(pid int) float64 {
	const childUser, childSystem, tickMS = 13, 14, 10
	var used unix.Timespec                         // Unlike /proc, the clock counts in nanoseconds.
	_ = unix.ClockGettime(int32(^pid<<3|2), &used) // The id is clock_getcpuclockid's; zero for one that has ended.
	stat := read(proc(pid, "stat"))
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= childSystem {
		return 0
	}
	children := must(strconv.ParseFloat(fields[childUser], 64)) + must(strconv.ParseFloat(fields[childSystem], 64))
	return ms(time.Duration(used.Nano())) + children*tickMS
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

// A use is a gauge summed over processes. Own leaves out the CLI under tasuki; all of a vendor's client is its own.
type use struct{ own, all float64 }

// sum takes the stage's live processes, daemons included.
func (s *stage) sum(g gauge) (u use) {
	for _, p := range s.Strays() {
		value := g(p.PID)
		u.all += value
		if s.owns(p.PID) {
			u.own += value
		}
	}
	return u
}

// owns counts as tasuki's its windows, its hosts, and the shells that they keep.
func (s *stage) owns(pid int) bool {
	program, _ := os.Readlink(proc(pid, "exe")) // It may have just ended.
	return !s.isOurs() || program == s.program || strings.HasPrefix(program, "/usr/bin/") || strings.HasPrefix(program, "/bin/")
}

// meter returns a function that gives a counter's rise since now.
func (s *stage) meter(counter gauge) func() use {
	before := map[int]float64{}
	for _, p := range s.Strays() {
		before[p.PID] = counter(p.PID)
	}
	return func() use { return s.sum(func(pid int) float64 { return max(counter(pid)-before[pid], 0) }) }
}

// settle waits until the stage has all but stopped working, or is plainly not going to.
func (s *stage) settle() { s.settleWithin(2 * time.Second) }

func (s *stage) settleWithin(limit time.Duration) {
	const step, quietMS = 100 * time.Millisecond, 5
	for range limit / step {
		used := s.meter(cpuMS)
		time.Sleep(step)
		if used().all < quietMS {
			return
		}
	}
}
