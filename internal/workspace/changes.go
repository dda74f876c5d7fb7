package workspace

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tasuki/internal/chat"
)

// A patch is git's diff of one file.
type patch struct {
	chat.FileChange
	binary bool
}

// patches runs one of git's diff commands, and splits the output by file.
func (g git) patches(ctx context.Context, command string, args ...string) ([]patch, error) {
	g = g.with("-c", "core.quotePath=true", "-c", "diff.suppressBlankEmpty=false", "-c", "core.bigFileThreshold="+strconv.Itoa(maxFileSize))
	out, err := g.run(ctx, append([]string{
		command, "--patch", "--no-prefix", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty",
	}, args...)...)
	if err != nil {
		return nil, err
	}
	var patches []patch
	for _, section := range strings.Split("\n"+out, "\ndiff --git ")[1:] {
		names, _, _ := strings.Cut(section, "\n")
		path := names[:len(names)/2] // the same name, twice
		if unquoted, err := strconv.Unquote(path); err == nil && path[0] == '"' {
			path = unquoted
		}
		// A file that became a link has two sections.
		if len(patches) == 0 || patches[len(patches)-1].Path != path {
			patches = append(patches, patch{FileChange: chat.FileChange{Path: path}})
		}
		p := &patches[len(patches)-1]
		p.Diff += hunks(section + "\n")
		p.binary = p.binary || strings.Contains(section, "\nBinary files ")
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

// Uncommitted returns the staged, unstaged and untracked changes below dir,
// sorted and relative to it. A binary file has an empty Diff.
func Uncommitted(ctx context.Context, dir string) ([]chat.FileChange, error) {
	base, err := reader(dir).commit(ctx, "HEAD")
	if base == "" && err == nil {
		base, err = reader(dir).run(ctx, "hash-object", "-t", "tree", "--stdin") // the empty tree
	}
	if err != nil {
		return nil, err
	}
	return changesSince(ctx, dir, base)
}

// changesSince compares the files below dir with a commit.
func changesSince(ctx context.Context, dir, base string) ([]chat.FileChange, error) {
	g, err := reader(dir).withoutOwnFilters(ctx)
	if err != nil {
		return nil, err
	}
	patches, err := g.patches(ctx, "diff-index", "--relative", base, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := g.records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var changes []chat.FileChange
	for _, p := range patches {
		changes = append(changes, p.FileChange)
	}
	for _, path := range untracked {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		text := readText(filepath.Join(dir, path))
		changes = append(changes, chat.FileChange{Path: path, Diff: hunks(udiff.Unified("", "", "", text))})
	}
	slices.SortStableFunc(changes, func(a, b chat.FileChange) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

// readText returns the text of a file or the target of a link, and "" for anything else.
func readText(path string) string {
	st, err := lstat(path)
	if err != nil || !st.storable() || st.size > maxFileSize {
		return ""
	}
	content, _, err := openContent(path, st)
	if err != nil {
		return ""
	}
	defer content.Close()
	text, err := io.ReadAll(io.LimitReader(content, maxFileSize))
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return ""
	}
	return string(text)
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
