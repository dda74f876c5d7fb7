package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"tasuki/internal/chat"
)

// A fileDiff is a FileDiff with the versions that its lines are to come from.
type fileDiff struct {
	chat.FileDiff
	spans []change // one for each run of changes that nobody else's interrupts
}

func (d *fileDiff) add(c turnChange) {
	if last := len(d.spans) - 1; last >= 0 && d.spans[last].To == c.From {
		d.spans[last].To = c.To
	} else {
		d.spans = append(d.spans, c.change)
	}
	if c.By.agent() && !slices.Contains(d.Agents, c.agent) {
		d.Agents = append(d.Agents, c.agent)
	}
	d.Undone = d.Undone || c.By == byUndo
	d.Created, d.Deleted = d.spans[0].From.absent(), c.To.absent()
}

// files returns the files that agents and undos have changed, and the files that others have.
func (h History) files() (ours, others []fileDiff) {
	for _, t := range h.byPath() {
		own, other := fileDiff{}, fileDiff{}
		own.Path, other.Path = t.path, t.path
		for _, c := range t.changes {
			if c.By == bySomeoneElse {
				other.add(c)
			} else {
				own.add(c)
			}
		}
		ours, others = append(ours, own), append(others, other)
	}
	unchanged := func(d fileDiff) bool {
		return len(d.spans) == 0 || len(d.spans) == 1 && d.spans[0].From == d.spans[0].To
	}
	return slices.DeleteFunc(ours, unchanged), slices.DeleteFunc(others, unchanged)
}

// summary sums up one turn.
func (h History) summary(ctx context.Context) (closed Closed) {
	const mostNamed = 100
	files, _ := h.files()
	closed.Files = len(files)
	if len(files) > 0 && len(files) <= maxCounted {
		_ = h.c.withStore(ctx, func() error { return h.c.folder.store.compare(ctx, files) }) // After a failure the files are still counted, without their lines.
	}
	for _, f := range files {
		added, removed := f.Counts()
		closed.Added, closed.Removed = closed.Added+added, closed.Removed+removed
		if len(closed.Paths) < mostNamed {
			closed.Paths = append(closed.Paths, f.Path)
		}
		if f.spans[0].By == byEdit {
			closed.Edited = append(closed.Edited, f.Path)
		} else if !f.Deleted {
			closed.ByCommand = append(closed.ByCommand, f.Path)
		}
	}
	return closed
}

// Diff lists the changed files, and compares the lines of up to most of them. Edits made
// between the turns are not in it: where there was one, a file's hunks start over.
func (h History) Diff(ctx context.Context, most int) (chat.Diff, error) {
	files, diff := slices.Concat(h.files()), chat.Diff{Coverage: h.coverage()}
	if len(files) == 0 {
		return diff, nil
	}
	compared := firstOf(files, most)
	err := h.c.withStore(ctx, func() error { return h.c.folder.store.compare(ctx, compared) })
	for i, file := range files {
		file.Pending = i >= len(compared)
		diff.Files = append(diff.Files, file.FileDiff)
	}
	return diff, err
}

// Agents returns the agents that have changed each path.
func (h History) Agents() map[string][]string {
	ours, _ := h.files()
	agents := make(map[string][]string, len(ours))
	for _, file := range ours {
		agents[file.Path] = file.Agents
	}
	return agents
}

// compare fills in the lines of the diffs. It puts the two ends of every span into two
// trees, with a number for a name, so that one run of git compares them all.
func (s *store) compare(ctx context.Context, diffs []fileDiff) error {
	var ids []objectID
	for _, d := range diffs {
		for _, span := range d.spans {
			ids = append(ids, span.From.Object, span.To.Object)
		}
	}
	sizes, err := s.sizes(ctx, ids)
	if err != nil {
		return err
	}
	sizes[objectID{}] = 0
	var from, to bytes.Buffer
	owners := map[string]*fileDiff{}
	for i := range diffs {
		for _, span := range diffs[i].spans {
			_, hasFrom := sizes[span.From.Object]
			_, hasTo := sizes[span.To.Object]
			if !hasFrom || !hasTo {
				diffs[i].Binary = true
				continue
			}
			number := fmt.Sprintf("%09d", len(owners))
			owners[number] = &diffs[i]
			from.WriteString(treeEntry(number, span.From))
			to.WriteString(treeEntry(number, span.To))
		}
	}
	fromTree, fromErr := s.put("tree", from.Bytes())
	toTree, toErr := s.put("tree", to.Bytes())
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	patches, err := s.git().patches(ctx, "diff-tree", fromTree.String(), toTree.String())
	for _, p := range patches {
		diff := owners[p.Path]
		diff.Diff += p.Diff
		diff.Binary = diff.Binary || p.Binary
	}
	return err
}

func treeEntry(name string, v version) string {
	if v.absent() {
		return ""
	}
	return "100644 " + name + "\x00" + string(v.Object[:])
}
