package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// In format 1 the journal named the checkpoints, each a git tree of "files" and
// "notes" in the session's own store. They are read where they are, and turned
// into entries. Turns with no checkpoint at all, such as imported ones, pass through here too.

// An oldTurn is a turn, an undo or a redo from before the log began.
type oldTurn struct {
	entry
	before, after string
	edited        map[string]bool // absolute paths
	commands      []string
	usedTools     bool
}

// ReadsRecord reports whether History has any use for a type of the journal's records.
func ReadsRecord(of chat.RecordType) bool {
	return slices.Contains([]chat.RecordType{chat.RecordTurnStart, chat.RecordUndo, chat.RecordRedo, chat.RecordTool, chat.RecordCheckpoint}, of)
}

// maxUncheckedTurns is how many turns with no checkpoint are searched for a tool call, so that the cost does not grow with them.
const maxUncheckedTurns = 200

// readOldTurns reads the turns between two records from the journal. Without a store of the session's own, it
// stops at the first tool call: all that is to be learnt then is that some turn has no checkpoint.
func readOldTurns(journal iter.Seq2[chat.Record, error], since, until int64, hasStore bool) (turns []*oldTurn, err error) {
	byRef := map[int64]*oldTurn{}
	var undos []int64
	begin := func(r chat.Record, kind entryKind) *oldTurn {
		byRef[r.Seq] = &oldTurn{entry: entry{Ref: r.Seq, Kind: kind, Time: r.Time, Agent: r.Agent}, edited: map[string]bool{}}
		turns = append(turns, byRef[r.Seq])
		return byRef[r.Seq]
	}
	for r, err := range journal {
		if err != nil {
			return nil, err
		}
		switch t := byRef[r.Ref]; {
		case r.Seq >= until:
			return turnsSince(turns, since), nil
		case r.Type == chat.RecordTurnStart && !hasStore && len(turns) >= maxUncheckedTurns:
			begin(r, turnOpened).usedTools = true // One of the turns that are not read may have.
			return turnsSince(turns, since), nil
		case r.Type == chat.RecordTurnStart:
			begin(r, turnOpened)
		case r.Type == chat.RecordUndo:
			begin(r, undone)
			undos = append(undos, r.Seq)
		case r.Type == chat.RecordRedo && len(undos) > 0:
			redo := begin(r, undone)
			redo.Reverts, undos = undos[len(undos)-1], undos[:len(undos)-1]
		case r.Type == chat.RecordTool && len(turns) > 0:
			turns[len(turns)-1].called(r.Tool)
			if !hasStore && turns[len(turns)-1].Ref >= since {
				return turnsSince(turns, since), nil
			}
		case r.Checkpoint == nil || t == nil:
		case r.Checkpoint.End:
			t.after = r.Checkpoint.ID
		default:
			t.before = r.Checkpoint.ID
		}
	}
	return turnsSince(turns, since), nil
}

func turnsSince(turns []*oldTurn, since int64) []*oldTurn {
	return slices.DeleteFunc(turns, func(t *oldTurn) bool { return t.Ref < since })
}

func (t *oldTurn) called(tool *chat.Tool) {
	t.usedTools = true
	if tool.Kind == chat.ToolRun && tool.State != chat.ToolDenied {
		t.commands = append(t.commands, tool.Target)
	}
	for _, change := range tool.Changes {
		t.edited[change.Path] = tool.State == chat.ToolDone || t.edited[change.Path]
	}
}

// oldEntries returns the entries that the turns between two records would have had.
func (c *Checkpoints) oldEntries(ctx context.Context, journal iter.Seq2[chat.Record, error], since, until int64) (found []entry, err error) {
	turns, err := readOldTurns(journal, since, until, exists(filepath.Join(c.paths.Session, oldStore)))
	if objects := filepath.Join(c.paths.Session, oldStore, "objects"); exists(objects) && !slices.Contains(c.folder.store.alternates, objects) {
		c.folder.store.alternates = append(c.folder.store.alternates, objects)
	}
	for _, t := range turns {
		if t.Kind == turnOpened && !t.usedTools {
			continue
		}
		_, hasBefore := parseID(t.before)
		_, hasAfter := parseID(t.after)
		if hasBefore && hasAfter {
			if err := c.folder.compareOld(ctx, t); err != nil {
				t.Manifest, t.Changes, t.Failure = objectID{}, nil, err.Error()
			}
		}
		found = append(found, t.entry)
		if t.Kind == turnOpened {
			found = append(found, entry{Ref: t.Ref, Kind: turnClosed, Time: t.Time})
		}
	}
	return found, cmp.Or(err, ctx.Err())
}

func (f *folder) compareOld(ctx context.Context, t *oldTurn) error {
	texts, err := f.store.readAll(ctx, []string{t.before + ":notes", t.after + ":notes"})
	if err != nil {
		return err
	}
	before, after := readOldNotes(texts[0]), readOldNotes(texts[1])
	records, err := f.store.git().records(ctx, "diff-tree", "-r", "-z", "--no-renames", t.before, t.after, "--", "files")
	if err != nil {
		return err
	}
	t.Manifest, _ = parseID(t.before)
	t.Git = gitEventsIn(t.commands)
	for record := range slices.Chunk(records, 2) { // ":mode mode object object status", and then the path
		fields, path := strings.Fields(record[0][1:]), strings.TrimPrefix(record[1], "files/")
		full := filepath.Join(f.dir, path)
		now, _ := lstat(full)
		c := change{
			Path: logPath(path), By: t.author(full), Size: now.size,
			From: oldVersion(fields[0], fields[2], before.private[path], now), To: oldVersion(fields[1], fields[3], after.private[path], now),
		}
		skipped := slices.ContainsFunc(f.skipped, func(folder string) bool { return fspath.Within(f.dir, folder) && fspath.Within(folder, full) })
		if skipped || c.From.absent() && before.hides(path) || c.To.absent() && after.hides(path) {
			continue
		}
		olderThanTurn := now != stamp{} && time.Unix(0, now.modified).Before(t.Time.Add(-now.tick()))
		c.MovedIn = c.By == byCommand && olderThanTurn && !holdsObject(records, fields[3])
		t.Changes = append(t.Changes, c)
	}
	for was, now := range pairs(before.files, after.files) {
		gone := now.path == "" && !exists(filepath.Join(f.dir, was.path))
		if gone || now.leftOut == chat.OmitLarge {
			t.LeftOut = append(t.LeftOut, omission{Path: logPath(cmp.Or(was.path, now.path)), Reason: cmp.Or(now.leftOut, was.leftOut), By: t.author(""), Gone: gone})
		}
	}
	return nil
}

// holdsObject reports whether one of the changes began with that content, as the other end of a move does.
func holdsObject(records []string, object string) bool {
	for record := range slices.Chunk(records, 2) {
		if strings.HasPrefix(record[0][len(":100644 100644 "):], object) {
			return true
		}
	}
	return false
}

// author has no times to go by, so in a turn that ran a command, any change may be that command's.
func (t *oldTurn) author(path string) author {
	switch {
	case t.Kind == undone:
		return byUndo
	case t.edited[path]:
		return byEdit
	case len(t.commands) > 0:
		return byCommand
	default:
		return bySomeoneElse
	}
}

// gitEventsIn guesses from a turn's command lines, since nothing else was recorded.
func gitEventsIn(commands []string) (events []chat.GitEvent) {
	subcommand := regexp.MustCompile(`\bgit\b[^;&|\n]*?\s(commit|checkout|switch|reset|rebase|merge|pull|cherry-pick|revert|stash)\b`)
	for _, match := range subcommand.FindAllStringSubmatch(lines(commands), -1) {
		if match[1] == "stash" {
			events = append(events, chat.GitStashed)
		} else {
			events = append(events, eventOf(match[1]))
		}
	}
	return events
}

// oldNotes are what a tree could not hold: the paths that were left out, and the files that only their owner could read.
type oldNotes struct {
	snapshot
	private map[string]bool
}

func readOldNotes(text string) *oldNotes {
	notes := &oldNotes{private: map[string]bool{}}
	for _, record := range splitNUL(text) { // They are sorted by path.
		switch path := record[1:]; record[0] {
		case 'p':
			notes.private[path] = true
		case 'l':
			notes.files = append(notes.files, file{path: path, leftOut: chat.OmitLarge})
		default:
			notes.files = append(notes.files, file{path: path, leftOut: chat.OmitIgnored})
		}
	}
	return notes
}

// oldVersion makes up the permissions from those that the file has now, since a tree holds only the executable bit.
func oldVersion(mode, object string, private bool, now stamp) version {
	id, _ := parseID(object)
	perm := fs.FileMode(0o644)
	if now != (stamp{}) && now.mode.IsRegular() {
		perm = now.mode.Perm()
	}
	if private {
		perm &= 0o700
	}
	switch {
	case id.zero():
		return version{}
	case mode == symlinkMode:
		return version{fs.ModeSymlink, id}
	case mode != executableMode:
		perm &^= 0o111
	case perm&0o100 == 0:
		perm = executable(perm)
	}
	return version{perm, id}
}
