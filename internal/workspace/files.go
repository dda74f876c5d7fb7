package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// maxWalk is how many entries Files looks at outside git.
const maxWalk = 100_000

// Files lists the files below dir that git does not ignore, sorted and relative
// to dir. Outside git it lists the shallowest, leaving out hidden folders and
// node_modules.
func Files(ctx context.Context, dir string) ([]string, error) {
	found, err := scanner{dir: dir}.scan(ctx)
	if err != nil || len(found.files) == 0 {
		return walk(ctx, dir)
	}
	paths := make([]string, 0, len(found.files))
	for _, f := range found.files {
		if f.leftOut == "" {
			paths = append(paths, f.path)
		}
	}
	return paths, nil
}

// TrackedFiles is a first answer to Files, from git's index alone. It has none outside git.
func TrackedFiles(ctx context.Context, dir string) []string {
	paths, _ := reader(dir).records(ctx, "ls-files", "-z") // Files reports a failure
	return paths
}

func walk(ctx context.Context, dir string) ([]string, error) {
	var paths []string
	for queue, left := []string{""}, maxWalk; len(queue) > 0 && left > 0 && ctx.Err() == nil; queue = queue[1:] {
		entries, err := os.ReadDir(filepath.Join(dir, queue[0]))
		if err != nil && queue[0] == "" {
			return nil, err
		}
		for _, entry := range entries[:min(left, len(entries))] {
			switch name := entry.Name(); {
			case !entry.IsDir():
				paths = append(paths, queue[0]+name)
			case name[0] != '.' && name != "node_modules":
				queue = append(queue, queue[0]+name+"/")
			}
		}
		left -= len(entries)
	}
	slices.Sort(paths)
	return paths, ctx.Err()
}
