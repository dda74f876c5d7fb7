//go:build linux

package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"tasuki/internal/e2e/rig"
)

// A measure takes the samples of a few figures.
type measure struct {
	name   string
	rounds int
	run    func(*bench)
	long   bool // it runs only when it is named
}

var measures = []measure{
	{"launch", 9, launch, false},
	{"reopen", 5, reopen, false},
	{"stream", 2, streamIn(5000), false},
	{"chunks", 2, streamIn(500), false},
	{"edits", 1, manyEdits, false},
	{"memory", 1, memory, false},
	{"prompt", 5, launchWithPrompt, false},
	{"echo", 1, echo, false},
	{"paste", 3, paste, false},
	{"rest", 1, rest, false},
	{"exchange", 1, longSession(oneExchange), false},
	{"turns", 1, longSession(manyTurns), false},
	{"unpaced", 1, unpacedReply, false},
	{"flood", 1, flood, false},
	{"sessions", 5, manySessions, false},
	{"files", 3, manyFiles, false},
	{"messages", 2, manyMessages, false},
	{"reply", 1, longReply, false},
	{"eight", 1, eightSessions, false},
	{"enter", 9, enterToRequest, false},
	{"run", 9, oneShot, false},
	{"export", 1, exportAndImport, false},
	{"diff", 2, diffAndUndo, false},
	{"wide", 1, wideDiff, false},
	{"chip", 1, editChip, false},
	{"soak", 1, soak, true},
}

// A bench is one measure at work. Whatever goes wrong in it panics, and fails that measure alone.
type bench struct {
	binary string
	rounds int

	mu       sync.Mutex
	cleanups []func()
}

func main() {
	rounds := flag.Int("rounds", 0, "rounds of each measure, in place of its own number")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, "usage: bench [-rounds N] [MEASURE...] BINARY\nmeasures:")
		for _, m := range measures {
			fmt.Fprint(os.Stderr, " ", m.name)
		}
		fmt.Fprintln(os.Stderr)
	}
	flag.Parse()
	chosen := choose(flag.Args()[:max(flag.NArg()-1, 0)])
	if flag.NArg() == 0 || chosen == nil || *rounds < 0 {
		flag.Usage()
		os.Exit(2)
	}
	binary := must(filepath.EvalSymlinks(must(filepath.Abs(flag.Arg(flag.NArg() - 1)))))
	must(rig.Install())
	os.Clearenv() // An adapter passes this process's environment on to its CLI.

	fmt.Println(machine())
	code := take(chosen, binary, *rounds)
	for _, t := range tables {
		t.print()
	}
	os.Exit(code)
}

// take runs measures until they are done or interrupted, and returns the exit code.
func take(chosen []measure, binary string, rounds int) (code int) {
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	for _, m := range chosen {
		b := &bench{binary: binary, rounds: cmp.Or(rounds, m.rounds)}
		began, ended := time.Now(), make(chan any, 1)
		go func() {
			defer func() { ended <- recover() }()
			m.run(b)
		}()
		select {
		case <-interrupt:
			b.cleanUp()
			return 130
		case failure := <-ended:
			b.cleanUp()
			if failure != nil {
				fmt.Printf("\nThe measure %q failed: %v\n", m.name, failure)
				code = 1
			}
		}
		fmt.Fprintf(os.Stderr, "bench: %s took %.0f s; load %s\n", m.name, time.Since(began).Seconds(), load())
	}
	return code
}

// choose returns the named measures, or nil if a name is unknown.
func choose(names []string) (chosen []measure) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(measures), func(m measure) bool { return m.long })
	}
	for _, name := range names {
		i := slices.IndexFunc(measures, func(m measure) bool { return m.name == name })
		if i < 0 {
			return nil
		}
		chosen = append(chosen, measures[i])
	}
	return chosen
}

// interleave gives each subject a turn in every round, and each round starts with the next one.
func interleave[T any](b *bench, subjects []T, turn func(T)) {
	for round := range b.rounds {
		for i := range subjects {
			turn(subjects[(round+i)%len(subjects)])
		}
	}
}

func each[T, U any](items []T, convert func(T) U) (results []U) {
	for _, item := range items {
		results = append(results, convert(item))
	}
	return results
}

func (b *bench) later(cleanup func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cleanups = append(b.cleanups, cleanup)
}

func (b *bench) cleanUp() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, cleanup := range slices.Backward(b.cleanups) {
		cleanup()
	}
	b.cleanups = nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
