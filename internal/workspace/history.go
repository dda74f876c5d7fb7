package workspace

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A span is a change to one path by turns with no outside edit between them.
type span struct{ from, to state }

// A trail is all that some turns did to one path.
type trail struct {
	path    string
	spans   []span
	agents  []string
	private bool // at the start
}

// A history is what some turns did.
type history struct {
	trails []*trail // sorted by path
	notes  map[string]notes
}

// history follows turns with two runs of git, however many they are.
func (s store) history(ctx context.Context, turns []Turn) (history, error) {
	if len(turns) == 0 {
		return history{}, nil
	}
	var ids []string
	var pairs strings.Builder
	for _, turn := range turns {
		if !s.has(turn.Before) || !s.has(turn.After) {
			return history{}, i18n.CheckpointMissing.Err()
		}
		ids = append(ids, turn.Before, turn.After)
		pairs.WriteString(turn.Before + " " + turn.After + "\n")
	}
	noted, err := s.readNotes(ctx, ids)
	if err != nil {
		return history{}, err
	}
	out, err := s.git().fed(pairs.String()).run(ctx, "diff-tree", "--stdin", "-r", "-z", "--no-renames", "--", "files")
	if err != nil {
		return history{}, err
	}
	trails := map[string]*trail{}
	for _, turn := range turns {
		_, out, _ = strings.Cut(out, "\n") // git repeats the pair
		for strings.HasPrefix(out, ":") {
			var path string
			var change span
			path, change, out = cutChange(out)
			before, after := noted[turn.Before], noted[turn.After]
			if change.from.absent() && before.omit(path) || change.to.absent() && after.omit(path) {
				continue // it only came into view or went out of it
			}
			if trails[path] == nil {
				trails[path] = &trail{path: path, private: before[path] == notePrivate}
			}
			trails[path].add(change, turn.Agent)
		}
	}
	sorted := slices.SortedFunc(maps.Values(trails), func(a, b *trail) int { return strings.Compare(a.path, b.path) })
	return history{sorted, noted}, nil
}

// cutChange reads ":mode mode object object status NUL path NUL".
func cutChange(raw string) (path string, change span, rest string) {
	header, rest, _ := strings.Cut(raw[1:], "\x00")
	path, rest, _ = strings.Cut(rest, "\x00")
	fields := strings.Fields(header)
	side := func(i int) state {
		if id, _ := parseID(fields[i+2]); id != (objectID{}) {
			return state{fields[i], id}
		}
		return state{}
	}
	return strings.TrimPrefix(path, "files/"), span{side(0), side(1)}, rest
}

func (t *trail) add(change span, agent string) {
	if last := len(t.spans) - 1; last >= 0 && t.spans[last].to == change.from {
		t.spans[last].to = change.to
	} else {
		t.spans = append(t.spans, change)
	}
	if agent != "" && !slices.Contains(t.agents, agent) {
		t.agents = append(t.agents, agent)
	}
}

// readNotes returns the notes of checkpoints, most of which share theirs.
func (s store) readNotes(ctx context.Context, ids []string) (map[string]notes, error) {
	ids = slices.Compact(ids)
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = id + ":notes"
	}
	byID, byText := map[string]notes{}, map[string]notes{}
	return byID, s.read(ctx, names, func(i int, _ int64, content io.Reader) error {
		if content == nil {
			return i18n.CheckpointMissing.Err()
		}
		text, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		if byText[string(text)] == nil {
			byText[string(text)] = decodeNotes(string(text))
		}
		byID[ids[i]] = byText[string(text)]
		return nil
	})
}

// A FileDiff is what some turns did to one file. With an empty Diff, the file
// is binary or empty, or only its executable bit changed.
type FileDiff struct {
	chat.FileChange          // Path is relative to the folder
	Agents          []string // in the order in which they first changed it
	Binary          bool     // or too large to compare
	Created         bool
	Deleted         bool
}

// Diff returns what the turns changed, sorted by path. Edits made between the
// turns are not in it: where there was one, a file's hunks start over.
func (c *Checkpoints) Diff(ctx context.Context, turns []Turn) ([]FileDiff, error) {
	h, err := c.store.history(ctx, turns)
	if err != nil {
		return nil, err
	}
	// Every span gets a number, so that two flat trees hold them all for one run of git.
	var diffs []FileDiff
	var from, to []file
	owners := map[string]int{}
	for _, t := range h.trails {
		if len(t.spans) == 1 && t.spans[0].from == t.spans[0].to {
			continue
		}
		for _, change := range t.spans {
			name := fmt.Sprintf("%09d", len(owners))
			owners[name] = len(diffs)
			from = append(from, file{path: name, object: change.from.object})
			to = append(to, file{path: name, object: change.to.object})
		}
		diffs = append(diffs, FileDiff{
			FileChange: chat.FileChange{Path: t.path}, Agents: t.agents,
			Created: t.spans[0].from.absent(), Deleted: t.spans[len(t.spans)-1].to.absent(),
		})
	}
	if len(diffs) == 0 {
		return nil, nil
	}
	patches, err := c.store.compare(ctx, from, to)
	if err != nil {
		return nil, err
	}
	for _, p := range patches {
		diff := &diffs[owners[p.Path]]
		diff.Diff += p.Diff
		diff.Binary = diff.Binary || p.binary
	}
	return diffs, nil
}

func (s store) compare(ctx context.Context, from, to []file) ([]patch, error) {
	var trees []string
	for _, side := range [][]file{from, to} {
		tree, err := s.putTree(slices.DeleteFunc(side, func(f file) bool { return f.object == objectID{} }), 0)
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree.String())
	}
	return s.git().patches(ctx, "diff-tree", trees...)
}
