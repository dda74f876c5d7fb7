package workspace

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"tasuki/internal/crash"
	"tasuki/internal/fspath"
)

// Filters says which files have a git filter, as those that git-crypt encrypts do. It keeps
// one run of git for all its answers, and is for one goroutine at a time.
type Filters struct {
	ctx     context.Context
	dir     string
	asking  io.WriteCloser // nil until the first question
	answers *bufio.Reader
	known   map[string]bool
}

// NewFilters does no I/O.
func NewFilters(ctx context.Context, dir string) *Filters {
	return &Filters{ctx: ctx, dir: dir, known: map[string]bool{}}
}

// Has takes a path that is absolute, or relative to the folder. One outside the folder, or outside git, has none.
func (f *Filters) Has(path string) bool {
	if filepath.IsAbs(path) {
		path, _ = fspath.Relative(fspath.Real(f.dir), fspath.Real(path))
	}
	if !filepath.IsLocal(path) || strings.ContainsRune(path, 0) {
		return false
	}
	if _, known := f.known[path]; !known {
		f.known[path] = f.ask(path)
	}
	return f.known[path]
}

func (f *Filters) ask(path string) bool {
	if f.asking == nil {
		f.start()
	}
	if _, err := io.WriteString(f.asking, path+"\x00"); err != nil {
		return false
	}
	var value string
	for range 3 { // the path, the attribute and its value
		value, _ = f.answers.ReadString(0)
	}
	return value != "" && value != "unspecified\x00" && value != "unset\x00"
}

// start leaves the pipes closed if git cannot run or finds no repository, and then nothing has a filter.
func (f *Filters) start() {
	answers, answering := io.Pipe()
	questions, asking, _ := os.Pipe() // a nil file refuses every call
	f.asking, f.answers = asking, bufio.NewReader(answers)
	g := reader(f.dir)
	g.input, g.env = questions, append(g.env, "GIT_FLUSH=1")
	crash.Go(func() {
		defer questions.Close()
		defer answering.Close()
		_ = g.stream(f.ctx, answering, "check-attr", "--stdin", "-z", "filter")
	})
}

// Close ends the run of git.
func (f *Filters) Close() {
	if f.asking != nil {
		f.asking.Close()
	}
}
