package claude

import (
	"context"
	"iter"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
)

func (a agent) Turns(ctx context.Context, session agents.NativeSession) iter.Seq2[agents.NativeTurn, error] {
	return func(yield func(agents.NativeTurn, error) bool) {
		projects := a.store("projects")
		path := findTranscript(projects, session.Dir, session.ID)
		if path == "" {
			yield(agents.NativeTurn{}, agents.ErrSessionLost)
			return
		}
		err := readTurns(ctx, projects, path, func(turn agents.NativeTurn) bool { return yield(turn, nil) })
		if err != nil {
			yield(agents.NativeTurn{}, err)
		}
	}
}

// readTurns yields the turns of a transcript until yield returns false. A first pass reads only ids, so that
// the last can let go of each turn as soon as it is finished. Only the turns of other branches are all in memory at once.
func readTurns(ctx context.Context, projects, path string, yield func(agents.NativeTurn) bool) error {
	im := importer{projects: projects, path: path, lastMention: map[string]int{}, folded: map[string]bool{}}
	if err := im.index(ctx); err != nil {
		return err
	}
	others, err := im.readOtherBranches(ctx)
	if err != nil {
		return err
	}
	// A turn of another branch goes in front of the first message that is newer than it.
	for turn, err := range im.readResumedBranch(ctx) {
		if err != nil {
			return err
		}
		var older []agents.NativeTurn
		if turn.Kind == agents.NativeMessage {
			older, others = splitBefore(others, turn.Time)
		}
		if !yieldAll(append(older, turn), yield) {
			return nil
		}
	}
	yieldAll(others, yield)
	return nil
}

func splitBefore(turns []agents.NativeTurn, at time.Time) (before, rest []agents.NativeTurn) {
	for _, turn := range turns {
		if !turn.Time.IsZero() && turn.Time.Before(at) { // One with no time goes last, and not in front of the first message.
			before = append(before, turn)
		} else {
			rest = append(rest, turn)
		}
	}
	return before, rest
}

// yieldAll reports whether the caller wants more.
func yieldAll(turns []agents.NativeTurn, yield func(agents.NativeTurn) bool) bool {
	for _, turn := range turns {
		if !yield(turn) {
			return false
		}
	}
	return true
}

// An importer reads one transcript, in several passes.
type importer struct {
	projects, path string

	branchOf    map[string]*branch // By uuid, for the rows that the CLI does not resume.
	lastMention map[string]int     // By a call's id, the number of the last record that may end the call.
	folded      map[string]bool    // By uuid. The CLI can write a row twice.
}

// index finds the branches, and the last record that bears on each call.
func (im *importer) index(ctx context.Context) error {
	t, number := newTree(), 0
	err := native.Span{Path: im.path}.Read(ctx, func(line native.Line) {
		number++
		t.add(line)
		for _, id := range endedCalls(line) {
			im.lastMention[strings.Clone(id)] = number
		}
	}, func() {})
	im.branchOf = t.branches()
	return err
}

// endedCalls returns the ids of the calls whose result or notification is in a record.
func endedCalls(line native.Line) (ids []string) {
	if line.Has(`"tool_use_id"`) {
		for _, id := range line.Get("message.content.#.tool_use_id").Array() {
			ids = append(ids, id.Str)
		}
	}
	var r row
	if line.Has("task-notification") && parse(line, &r) {
		for _, note := range notifications(r.text()) {
			ids = append(ids, tagged(note, "tool-use-id"))
		}
	}
	return ids
}

// readOtherBranches folds each branch that the CLI does not resume by itself.
func (im *importer) readOtherBranches(ctx context.Context) (turns []agents.NativeTurn, err error) {
	if len(im.branchOf) == 0 {
		return nil, nil
	}
	var branches []*branch
	folds := map[*branch]*fold{}
	err = native.Span{Path: im.path}.Read(ctx, func(line native.Line) {
		var r row
		b := im.branchOf[line.Get("uuid").Str]
		if b == nil || !parse(line, &r) || !im.isNew(&r) {
			return
		}
		if folds[b] == nil {
			folds[b] = newFold(im.projects, im.path)
			branches = append(branches, b)
		}
		im.folded[r.UUID] = true
		folds[b].add(&r)
	}, func() {})
	for _, b := range branches {
		for _, turn := range folds[b].finish() {
			turn.Kind = b.kind
			turns = append(turns, turn)
		}
	}
	return turns, err
}

// readResumedBranch folds the rows that the other branches have left, and gives each turn once it is finished.
func (im *importer) readResumedBranch(ctx context.Context) iter.Seq2[agents.NativeTurn, error] {
	return func(yield func(agents.NativeTurn, error) bool) {
		f, number := newFold(im.projects, im.path), 0
		changesLater := func(id string) bool { return f.cards[id] != nil && im.lastMention[id] > number }
		yieldTurn := func(turn agents.NativeTurn) bool { return yield(turn, nil) }
		for line, err := range (native.Span{Path: im.path}).Records(ctx, f.Unread) {
			if err != nil {
				yield(agents.NativeTurn{}, err)
				return
			}
			number++
			newest := f.Last()
			im.add(f, line)
			if f.Last() != newest && !yieldAll(f.TakeFinished(changesLater), yieldTurn) {
				return
			}
		}
		yieldAll(f.finish(), yieldTurn)
	}
}

func (im *importer) add(f *fold, line native.Line) {
	var r row
	switch {
	case !line.Has(`"uuid"`) && !line.Has(`"queue-operation"`): // It is no part of the conversation.
	case !parse(line, &r):
		f.Unread()
	case im.isNew(&r):
		im.folded[r.UUID] = true
		f.add(&r)
	}
}

// isNew reports whether a row is the main agent's, and has not been folded yet.
func (im *importer) isNew(r *row) bool { return !r.Sidechain && (r.UUID == "" || !im.folded[r.UUID]) }
