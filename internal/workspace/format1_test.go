//go:build unix

package workspace

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"tasuki/internal/chat"
)

// The fixture is a session that format 1 stored. Its turns change a, swap gone for b, and move
// .env to env.bak. A fourth made c, and was undone.
func TestCheckpointsOfFormat1StillUndo(t *testing.T) {
	const firstMessage, undoRecord = 3, 41
	s := newSession(t, repository(t, "echo .env >.gitignore; echo ann >a; echo bob >b; echo KEY=made-up >env.bak; chmod 600 * .gitignore"))
	check(t, os.CopyFS(s.paths.Session, os.DirFS("testdata/format1")))
	journal := func(yield func(chat.Record, error) bool) {
		data, err := os.ReadFile(filepath.Join(s.paths.Session, "journal.jsonl"))
		check(t, err)
		for line := range bytes.Lines(data) {
			var r chat.Record
			check(t, json.Unmarshal(line, &r))
			if ReadsRecord(r.Type) && !yield(r, nil) {
				return
			}
		}
	}
	history := func(since int64) History {
		h, err := s.History(ctx, since, journal)
		check(t, err)
		return h
	}
	s.seq = 100
	s.apply(s.planOf(history(undoRecord).Only(undoRecord)))
	equal(t, "the old undo, taken back", sh(t, s.dir, "cat c"), "undone")
	s.turn("grok", "echo new >>a")

	diff, err := history(firstMessage).Diff(ctx, 0)
	check(t, err)
	equal(t, "the diff of a", []any{diff.Files[0].Diff, diff.Files[0].Agents}, []any{"@@ -1 +1,2 @@\n-old\n+ann\n+new\n", []string{"ann", "grok"}})
	plan := s.planOf(history(firstMessage))
	equal(t, "plan", describe(plan), []string{"restore a", "delete b", "delete c", "delete env.bak (only copy)", "recreate gone", "ignored: .env"})
	s.apply(plan)
	equal(t, "files", sh(t, s.dir, "echo * $(cat a gone)"), "a env.bak gone old kept")
}

func TestTurnsWithNoCheckpointAreNotAllRead(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	for turns, wantUnchecked := range map[int64]bool{maxUncheckedTurns: false, 1_000_000: true} {
		var read int64
		journal := func(yield func(chat.Record, error) bool) {
			for read < turns {
				read++
				if !yield(chat.Record{Seq: read, Type: chat.RecordTurnStart}, nil) {
					return
				}
			}
		}
		h, err := s.History(ctx, 0, journal)
		check(t, err)
		diff, err := h.Diff(ctx, 0)
		check(t, err)
		equal(t, "unchecked, read no further", []bool{diff.Unchecked, read <= maxUncheckedTurns+1}, []bool{wantUnchecked, true})
	}
}
