package workspace

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// A History is what happened to the files from some record of the journal on.
type History struct {
	c       *Checkpoints
	entries []entry
}

// History reads the log from a record on. The journal is read only for turns from before the log began.
func (c *Checkpoints) History(ctx context.Context, since int64, journal iter.Seq2[chat.Record, error]) (History, error) {
	h := History{c: c}
	err := c.withStore(ctx, func() error {
		c.folder.findAlternates(ctx, []string{""})
		if c.turn != nil {
			if err := c.checkAll(ctx, turnStep); err != nil {
				return checkpointError(err)
			}
		}
		if err := c.closeLate(ctx); err != nil {
			return err
		}
		lines, err := c.log.lines()
		if err != nil {
			return err
		}
		if len(lines) == 0 && !exists(filepath.Join(c.paths.Session, oldStore)) {
			if _, err := c.folder.scan(ctx); errors.Is(err, ErrNoRepository) { // A repository above the folder may ignore it.
				return err
			}
		}
		logged := int64(math.MaxInt64) // It is the first record that the log has an entry for.
		if i := slices.IndexFunc(lines, func(line []byte) bool { return refOf(line) > 0 }); i >= 0 {
			logged = refOf(lines[i])
		}
		if since < logged {
			h.entries, err = c.oldEntries(ctx, journal, since, logged)
		}
		h.entries = append(h.entries, entries(lines, since)...)
		return err
	})
	return h, err
}

func (h History) coverage() chat.Coverage {
	coverage := chat.Coverage{NoRepository: !h.c.folder.covered()}
	for _, e := range h.entries {
		coverage.Unchecked = coverage.Unchecked || e.Kind == turnOpened && e.Manifest.zero()
		coverage.Unfinished = coverage.Unfinished || e.Late
		coverage.Failure = cmp.Or(e.Failure, coverage.Failure)
		for _, u := range e.LeftOut {
			if u.By.agent() || u.Reason == chat.OmitLarge {
				coverage.Omit(string(u.Path), u.Reason)
			}
		}
	}
	return coverage
}

// A pathHistory is all that happened to one path.
type pathHistory struct {
	path    string
	changes []turnChange
}

type turnChange struct {
	change
	turn  int64
	agent string
}

// byPath returns the history of each changed path, sorted by path.
func (h History) byPath() []*pathHistory {
	paths := map[logPath]*pathHistory{}
	var agent string
	for _, e := range h.entries {
		agent = cmp.Or(e.Agent, agent)
		for _, c := range e.Changes {
			if paths[c.Path] == nil {
				paths[c.Path] = &pathHistory{path: string(c.Path)}
			}
			paths[c.Path].changes = append(paths[c.Path].changes, turnChange{c, e.Ref, agent})
		}
	}
	return slices.SortedFunc(maps.Values(paths), func(a, b *pathHistory) int { return strings.Compare(a.path, b.path) })
}

// Undos lists the undos and redos, newest first.
func (h History) Undos() (undos []chat.PastUndo) {
	redone := map[int64]bool{}
	for _, e := range slices.Backward(h.entries) {
		if e.Kind == undone {
			undos = append(undos, chat.PastUndo{Ref: e.Ref, Time: e.Time, Label: e.Label, Files: len(e.Changes), Redo: e.Reverts != 0, Redone: redone[e.Ref]})
			redone[e.Reverts] = true
		}
	}
	return undos
}

// Only returns the History of one turn, undo or redo.
func (h History) Only(ref int64) History {
	h.entries = slices.DeleteFunc(slices.Clone(h.entries), func(e entry) bool { return e.Ref != ref })
	return h
}

// Began returns when the first of the turns began, or the zero time.
func (h History) Began() time.Time {
	if len(h.entries) == 0 {
		return time.Time{}
	}
	return h.entries[0].Time
}

// Overlaps reports whether the session with the given folder had a turn at the
// same time as one of these, in the same place. A log that cannot be read tells nothing.
func (h History) Overlaps(otherSession string) bool {
	lines, _ := (&log{path: filepath.Join(otherSession, logFile)}).lines()
	ours := periods(h.entries)
	for _, theirs := range periods(entries(lines, 0)) {
		nested := fspath.Within(theirs.dir, h.c.paths.Dir) || fspath.Within(h.c.paths.Dir, theirs.dir)
		atSameTime := func(p period) bool { return p.overlaps(theirs.from, cmp.Or(theirs.to, time.Now())) }
		if nested && slices.ContainsFunc(ours, atSameTime) {
			return true
		}
	}
	return false
}

// A period is when and where a turn ran.
type period struct {
	window
	dir string
}

func periods(entries []entry) (turns []period) {
	for _, e := range entries {
		switch {
		case e.Kind == turnOpened && !e.Manifest.zero():
			turns = append(turns, period{window{from: e.Time}, string(e.Dir)})
		case e.Kind == turnClosed && len(turns) > 0:
			turns[len(turns)-1].to = e.Time
		}
	}
	return turns
}
