//go:build unix

package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// largeRepository commits files of about 4 KB, 20 to a folder.
func largeRepository(b *testing.B, files int) string {
	repo := repository(b, "git config gc.auto 0; echo '*.o' >.gitignore")
	for i := range files {
		path := fmt.Sprintf("%s/pkg%d/sub%d/file%d.go", repo, i/400, i/20, i)
		text := strings.Repeat(fmt.Sprintf("func line%d() { return something }\n", i), 110)
		check(b, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)))
	}
	sh(b, repo, "commit")
	return repo
}

func BenchmarkCheckpoints(b *testing.B) {
	for _, files := range []int{20, 10_000} {
		repo := largeRepository(b, files)
		run := func(name string, step func(s *session)) {
			b.Run(fmt.Sprintf("%s/%d", name, files), func(b *testing.B) {
				s := newSession(b, repo)
				s.open("grok")
				for b.Loop() {
					step(s)
				}
			})
		}
		edits := 0
		edit := func() {
			edits++
			check(b, os.WriteFile(repo+"/pkg0/sub0/file0.go", fmt.Append(nil, edits), 0o644))
		}
		open := func(s *session) {
			s.seq++
			check(b, s.OpenTurn(ctx, Turn{Ref: s.seq}))
		}
		run("first", func(*session) { open(newSession(b, repo)) })
		run("an idle turn", func(s *session) { s.close(); open(s) })
		run("an edit", func(s *session) { s.during(edit, "pkg0/sub0/file0.go") })
		run("a command", func(s *session) { s.during(edit) })
		run("a turn and its undo", func(s *session) {
			s.during(edit)
			s.close()
			s.undo(s.seq)
			open(s)
		})
	}
}

// cpuTime is what this process has used so far, with the runs of git that have ended.
func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// BenchmarkTurnOfOneEdit reports the CPU time of the turn's first checkpoint, and that of the whole turn.
func BenchmarkTurnOfOneEdit(b *testing.B) {
	for _, files := range []int{1000, 100_000} {
		b.Run(strconv.Itoa(files), func(b *testing.B) {
			s := newSession(b, largeRepository(b, files))
			s.turn("grok", "true")
			b.ReportAllocs()
			var opening, whole time.Duration
			for b.Loop() {
				start := cpuTime()
				s.open("grok")
				opening += cpuTime() - start
				const path = "pkg0/sub0/file0.go"
				s.during(func() { check(b, os.WriteFile(filepath.Join(s.dir, path), fmt.Append(nil, s.seq), 0o644)) }, path)
				s.close()
				whole += cpuTime() - start
			}
			b.ReportMetric(opening.Seconds()*1000/float64(b.N), "first-cpu-ms/op")
			b.ReportMetric(whole.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}

func BenchmarkDiffOf10000Lines(b *testing.B) {
	s := newSession(b, repository(b, "seq 10000 >a; commit"))
	turn := s.turn("grok", "seq 1 2 20000 >a")
	for b.Loop() {
		s.diff(turn)
	}
}

func BenchmarkFilesOf100000(b *testing.B) {
	repo := repository(b, "for d in $(seq 1000); do mkdir $d; (cd $d; touch $(seq 100)); done; git add -A")
	for b.Loop() {
		files, err := Files(ctx, repo)
		check(b, err)
		equal(b, "files", len(files), 100_000)
	}
}
