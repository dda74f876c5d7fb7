//go:build unix

package workspace

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// scramble makes a few changes to dir, clearing whatever is in their way.
func scramble(t *rapid.T, dir string) {
	name := rapid.SampledFrom([]string{"a", "a.b", "a b", "-c", "日本"})
	for range rapid.IntRange(1, 5).Draw(t, "changes") {
		path := dir
		for _, part := range rapid.SliceOfN(name, 1, 3).Draw(t, "path") {
			if info, err := os.Lstat(path); err != nil || !info.IsDir() {
				_ = os.Remove(path)
				check(t, os.Mkdir(path, 0o755))
			}
			path = filepath.Join(path, part)
		}
		check(t, os.RemoveAll(path))
		switch mode := rapid.SampledFrom([]os.FileMode{0o644, 0o755, os.ModeSymlink, 0}).Draw(t, "mode"); mode {
		case 0:
		case os.ModeSymlink:
			check(t, os.Symlink(name.Draw(t, "target"), path))
		default:
			pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"x", "\n", "\r\n", "\x00", "\xff"}), 0, 4).Draw(t, "content")
			check(t, os.WriteFile(path, []byte(strings.Join(pieces, "")), mode))
		}
	}
}

func TestUndoThenRedoRestoresEveryByte(outer *testing.T) {
	// A short run, unless the command line says otherwise.
	if f := flag.Lookup("rapid.checks"); f.Value.String() == f.DefValue {
		check(outer, f.Value.Set("30"))
	}
	rapid.Check(outer, func(t *rapid.T) {
		s := newSession(outer, repository(outer, "git config core.autocrlf true"))
		s.t = t
		scramble(t, s.dir)
		sh(t, s.dir, rapid.SampledFrom([]string{"", "git add -A", "commit || true"}).Draw(t, "git"))
		var turns []int64
		var states []map[string]string
		for range rapid.IntRange(1, 3).Draw(t, "turns") {
			states, turns = append(states, contents(t, s.dir)), append(turns, s.open("grok"))
			s.during(func() { scramble(t, s.dir) })
			s.close()
		}
		userEdits := rapid.Bool().Draw(t, "user edits")
		if userEdits {
			scramble(t, s.dir)
		}
		latest := contents(t, s.dir)
		back := rapid.IntRange(0, len(turns)-1).Draw(t, "back to")
		plan, ticked := s.plan(turns[back]), []string(nil)
		if rapid.Bool().Draw(t, "tick all") {
			ticked = allSteps(plan)
		}
		undo := s.apply(plan, ticked...)
		if !userEdits {
			sameContents(t, "undone", contents(t, s.dir), states[back])
		}
		s.redo(undo)
		sameContents(t, "redone", contents(t, s.dir), latest)
	})
}

func TestOverlayGivesWhatSortingWould(t *testing.T) {
	paths := rapid.SliceOf(rapid.StringMatching(`[ab./]{1,3}`))
	rapid.Check(t, func(t *rapid.T) {
		draw := func(tracked bool) (files []file) {
			for _, path := range paths.Draw(t, "paths") {
				files = append(files, file{path: path, tracked: tracked})
			}
			return sortFiles(files)
		}
		files, more := draw(true), draw(false)
		want := sortFiles(slices.Concat(more, files))
		equal(t, "files", overlay(files, more), want)
	})
}
