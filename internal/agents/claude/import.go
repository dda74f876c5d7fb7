package claude

import (
	"context"
	"iter"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
	"tasuki/internal/i18n"
)

func (a agent) Turns(ctx context.Context, session agents.NativeSession) iter.Seq2[agents.NativeTurn, error] {
	return native.Sequence(func() ([]agents.NativeTurn, error) {
		projects := a.store("projects")
		path := findTranscript(projects, session.Dir, session.ID)
		if path == "" {
			return nil, i18n.ClaudeNoTranscript.Err(session.ID)
		}
		return readTurns(ctx, projects, path)
	})
}

// readTurns folds the branch that the CLI resumes, and each other branch by itself.
func readTurns(ctx context.Context, projects, path string) ([]agents.NativeTurn, error) {
	t, err := readTree(ctx, path, true)
	if err != nil {
		return nil, err
	}
	branchOf, chain := t.branches()
	main := newFold(projects, path)
	folds, seen := map[*branch]*fold{nil: main}, map[string]bool{}
	var others []*branch
	err = native.Span{Path: path}.Read(ctx, func(line native.Line) {
		var r row
		if !line.Has(`"uuid"`) && !line.Has(`"queue-operation"`) {
			return
		}
		if !parse(line, &r) {
			main.Unread()
			return
		}
		if r.Sidechain || seen[r.UUID] {
			return
		}
		seen[r.UUID] = r.UUID != ""
		b := branchOf[r.UUID]
		if folds[b] == nil {
			folds[b], others = newFold(projects, path), append(others, b)
			folds[b].Now = main.Now
		}
		folds[b].add(&r)
	}, main.Unread)

	turns := main.turns()
	for _, b := range others {
		for _, turn := range folds[b].turns() {
			turn.Kind = b.kind(chain)
			at := slices.IndexFunc(turns, func(t agents.NativeTurn) bool { return t.Kind == agents.NativeMessage && t.Time.After(turn.Time) })
			if at < 0 {
				at = len(turns)
			}
			turns = slices.Insert(turns, at, turn)
		}
	}
	return turns, err
}
