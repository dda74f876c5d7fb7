package workspace

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tasuki/internal/chat"
)

// patches runs one of git's diff commands, and splits the output by file.
func (g git) patches(ctx context.Context, command string, args ...string) ([]chat.FileDiff, error) {
	g = g.with("-c", "core.quotePath=true", "-c", "diff.suppressBlankEmpty=false", "-c", "core.bigFileThreshold="+strconv.Itoa(maxFileSize))
	out, err := g.run(ctx, append([]string{
		command, "--patch", "--no-prefix", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty",
	}, args...)...)
	if err != nil {
		return nil, err
	}
	var patches []chat.FileDiff
	for _, section := range strings.Split("\n"+out, "\ndiff --git ")[1:] {
		names, _, _ := strings.Cut(section, "\n")
		path := names[:len(names)/2] // The header has the same name twice.
		if unquoted, err := strconv.Unquote(path); err == nil && path[0] == '"' {
			path = unquoted
		}
		// A file that became a link has two sections.
		if len(patches) == 0 || patches[len(patches)-1].Path != path {
			patches = append(patches, chat.FileDiff{FileChange: chat.FileChange{Path: path}})
		}
		p := &patches[len(patches)-1]
		header, _, _ := strings.Cut(section, "\n@@")
		p.Diff += hunks(section + "\n")
		p.Binary = p.Binary || strings.Contains(header, "\nBinary files ")
		p.Created = !p.Deleted && strings.Contains(header, "\nnew file mode ")
		p.Deleted = strings.Contains(header, "\ndeleted file mode ")
	}
	return patches, nil
}

// hunks drops the headers of one file's diff.
func hunks(diff string) string {
	if i := strings.Index(diff, "\n@@"); i >= 0 {
		return diff[i+1:]
	}
	return ""
}

// A Baseline is a commit that the files below a folder are compared with.
type Baseline struct {
	Dir, Commit string
	Name        string // If Commit is where this branch forked from another, Name is that other branch.
}

// Head is the baseline of what is staged, unstaged or untracked.
func Head(ctx context.Context, dir string) (Baseline, error) {
	base, err := reader(dir).commit(ctx, "HEAD")
	if base == "" && err == nil {
		base, err = reader(dir).run(ctx, "hash-object", "-t", "tree", "--stdin") // This is the empty tree.
	}
	return Baseline{Dir: dir, Commit: base}, err
}

// Changes returns the changed files, sorted and relative to the folder. With more
// than most of them, only the first so many are compared; 0 stands for no limit.
func (b Baseline) Changes(ctx context.Context, most int, paths ...string) ([]chat.FileDiff, error) {
	g, err := reader(b.Dir).with("--literal-pathspecs").withoutOwnFilters(ctx)
	if err != nil {
		return nil, err
	}
	var untracked []string
	var listing sync.WaitGroup
	var listErr error
	listing.Go(func() {
		untracked, listErr = g.records(ctx, append([]string{"ls-files", "-z", "--others", "--exclude-standard", "--"}, paths...)...)
	})
	files, err := b.tracked(ctx, g, most, paths)
	listing.Wait()
	if err = errors.Join(err, listErr); err != nil {
		return nil, err
	}
	for _, path := range untracked {
		files = append(files, chat.FileDiff{FileChange: chat.FileChange{Path: path}, Created: true, Pending: true})
	}
	slices.SortStableFunc(files, func(a, b chat.FileDiff) int { return strings.Compare(a.Path, b.Path) })
	return files, inParallel(ctx, firstOf(files, most), func(f *chat.FileDiff) error {
		if f.Pending && f.Created {
			text, isText := readText(filepath.Join(b.Dir, f.Path))
			f.Diff, f.Binary, f.Pending = allAdded(text), !isText, false
		}
		return nil
	})
}

func (b Baseline) tracked(ctx context.Context, g git, most int, paths []string) (files []chat.FileDiff, err error) {
	var later []string
	if most > 0 && len(paths) == 0 {
		names, err := g.records(ctx, "diff-index", "-z", "--name-only", "--relative", "--no-renames", "--ignore-submodules=dirty", b.Commit, "--")
		if err != nil {
			return nil, err
		}
		if len(names) > most {
			paths, later = names[:most], names[most:]
		}
	}
	files, err = g.patches(ctx, "diff-index", append([]string{"--relative", b.Commit, "--"}, paths...)...)
	for _, path := range later {
		files = append(files, chat.FileDiff{FileChange: chat.FileChange{Path: path}, Pending: true})
	}
	return files, err
}

// allAdded is the diff of a new file.
func allAdded(text string) string {
	if text == "" {
		return ""
	}
	lines, count := "+"+strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+")+"\n", ""
	if n := strings.Count(lines, "\n"); n > 1 {
		count = "," + strconv.Itoa(n)
	}
	if !strings.HasSuffix(text, "\n") {
		lines += noNewline + "\n"
	}
	return "@@ -0,0 +1" + count + " @@\n" + lines
}

const noNewline = `\ No newline at end of file`

// readText returns the text of a file or the target of a link. It reports false for anything else.
func readText(path string) (text string, isText bool) {
	st, err := lstat(path)
	if err != nil || !st.storable() || st.size > maxFileSize {
		return "", false
	}
	content, size, err := openContent(path, st)
	if err != nil {
		return "", false
	}
	defer content.Close()
	var all strings.Builder
	all.Grow(int(size))
	if _, err := io.CopyN(&all, content, size); err != nil || strings.IndexByte(all.String(), 0) >= 0 {
		return "", false
	}
	return all.String(), true
}

// withoutOwnFilters turns off the filter programs that the repository itself
// configures, which git would run to compare a file. The user's global ones stay.
func (g git) withoutOwnFilters(ctx context.Context) (git, error) {
	records, err := g.records(ctx, "config", "-z", "--show-scope", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !exited(err, 1) {
		return g, err
	}
	g.env = append(slices.Clip(g.env), "TASUKI_NOTHING=")
	for setting := range slices.Chunk(records, 2) {
		if scope, key := setting[0], setting[1]; scope == "local" || scope == "worktree" {
			required := key[:strings.LastIndexByte(key, '.')] + ".required"
			// Unlike -c, this takes a key with "=" in it.
			g = g.with("--config-env="+key+"=TASUKI_NOTHING", "--config-env="+required+"=TASUKI_NOTHING")
		}
	}
	return g, nil
}
