package store

import (
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tasuki/internal/chat"
)

// goSource returns Go's own source, which is as varied as a real conversation about code.
func goSource(size int) string {
	var text strings.Builder
	_ = filepath.WalkDir(filepath.Join(build.Default.GOROOT, "src"), func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".go") && !strings.Contains(path, "cmd") && !strings.Contains(path, "testdata") {
			text.WriteString(chat.Head(read(path), 20_000))
		}
		if text.Len() >= size {
			return fs.SkipAll
		}
		return nil
	})
	return chat.Normalize(text.String())
}

func BenchmarkLongSession(b *testing.B) {
	for _, megabytes := range []int{1, 10, 100} {
		f := begin(b, newStore(b), project).fill(megabytes << 20).done()
		b.Run(fmt.Sprintf("Tail/%dMB", megabytes), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(f.Tail())
			}
		})
		b.Run(fmt.Sprintf("Blocks/%dMB", megabytes), func(b *testing.B) {
			b.SetBytes(f.listing().size)
			for b.Loop() {
				for _, err := range f.Blocks() {
					check(b, err)
				}
			}
		})
	}
}

// sessionsOf makes sessions of one project, each with 10 KB of messages and replies.
func sessionsOf(b *testing.B, count int) *Store {
	s, source := newStore(b), goSource(20<<20)
	for i := range count {
		sc := begin(b, s, project)
		for turn := range 5 {
			start := (i*5 + turn) * 2000 % (len(source) - 2000)
			sc.turn(fmt.Sprintf("請求書 %d を直して", i), chat.Normalize(source[start:start+2000]))
		}
		check(b, sc.Flush(false))
		sc.unsynced = false
		sc.done()
	}
	return s
}

func BenchmarkManySessions(b *testing.B) {
	for _, count := range []int{5, 500, 5000} {
		s := sessionsOf(b, count)
		run := func(name string, work func()) {
			b.Run(fmt.Sprintf("%s/%d", name, count), func(b *testing.B) {
				for b.Loop() {
					work()
				}
			})
		}
		firstRows := func(query string) func() {
			return func() {
				rows := 0
				for range must(s.Search(b.Context(), project, query)) {
					rows++
					if rows == 40 {
						break
					}
				}
			}
		}
		run("Latest", func() { must(s.Latest(project)) })
		run("ListFirstRows", firstRows(""))
		run("ListAll", func() { ids(s.List(project)) })
		run("SearchCold", func() {
			for _, id := range must(s.ids(project)) {
				os.Remove(s.Session(id).Path(indexFile))
			}
			firstRows("unrounded")()
		})
		firstRows("unrounded")()
		for _, query := range []string{"e", "請求", "求請", "return", "unrounded", "the file error"} {
			run("Search/"+query, firstRows(query))
		}
		run("SearchAfterATurn", func() {
			resume(b, s.Session(must(s.Latest(project)))).turn("one", "more").done()
			firstRows("return")()
		})
	}
}
