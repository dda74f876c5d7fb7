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
	queries io.WriteCloser // nil until the first query
	answers *bufio.Reader
	known   map[string]bool
}

// NewFilters does no I/O.
func NewFilters(ctx context.Context, dir string) *Filters {
	return &Filters{ctx: ctx, dir: dir, known: map[string]bool{}}
}

// Has reports whether a path, absolute or relative to the folder, has a filter. A path outside the folder, or outside git, has none.
func (f *Filters) Has(path string) bool {
	if filepath.IsAbs(path) {
		path, _ = fspath.Relative(fspath.Real(f.dir), fspath.Real(path))
	}
	if !filepath.IsLocal(path) || strings.ContainsRune(path, 0) {
		return false
	}
	if _, known := f.known[path]; !known {
		f.known[path] = f.query(path)
	}
	return f.known[path]
}

func (f *Filters) query(path string) bool {
	if f.queries == nil {
		f.start()
	}
	if _, err := io.WriteString(f.queries, path+"\x00"); err != nil {
		return false
	}
	var value string
	for range 3 { // A record is the path, the attribute and its value.
		value, _ = f.answers.ReadString(0)
	}
	return value != "" && value != "unspecified\x00" && value != "unset\x00"
}

// start leaves the pipes closed if git cannot run or finds no repository, and then nothing has a filter.
func (f *Filters) start() {
	answers, gitOutput := io.Pipe()
	gitInput, queries, _ := os.Pipe() // A nil file refuses every call.
	f.queries, f.answers = queries, bufio.NewReader(answers)
	g := reader(f.dir)
	g.input, g.env = gitInput, append(g.env, "GIT_FLUSH=1")
	crash.Go(func() {
		defer gitInput.Close()
		defer gitOutput.Close()
		_ = g.stream(f.ctx, gitOutput, "check-attr", "--stdin", "-z", "filter")
	})
}

// Close ends the run of git.
func (f *Filters) Close() {
	if f.queries != nil {
		f.queries.Close()
	}
}
