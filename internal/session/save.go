package session

import (
	"cmp"
	"log/slog"
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/footprint"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
	"tasuki/internal/store"
)

const (
	// Streamed text reaches the journal within flushAfter. A steady stream is
	// saved with the piece that comes after flushEarly, which spares it the timer's wake-up.
	flushAfter = 140 * time.Millisecond
	flushEarly = 80 * time.Millisecond
	retryAfter = 250 * time.Millisecond
)

type (
	flushJournal struct{}
	retryOutbox  struct{}
)

// A journal is the session's hold on its files.
type journal struct {
	lock     *store.Lock
	writer   *store.Writer
	loaded   bool
	attempts int // at loading

	beforeCreation []chat.Record  // of a new session that could not be created yet
	unsynced       []chat.Message // these stay in the outbox
	nextSync       chan struct{}  // closed by the next sync
	backlog        api.Unsaved    // what has been added since the last write that worked
	failure        error

	dirtySince time.Time // when the oldest record that waits for the timer came; zero if none does

	outboxRead    bool
	outbox        store.Outbox // as last saved
	outboxFailure error
}

func (j *journal) trouble() error { return cmp.Or(j.failure, j.outboxFailure) }

func (j *journal) unsaved(queue []api.Queued) api.Unsaved {
	unsaved := j.backlog
	for _, q := range queue {
		if !slices.ContainsFunc(j.outbox.Queue, func(saved chat.Message) bool { return saved.ID == q.ID }) {
			unsaved.Queued++
		}
	}
	return unsaved
}

// save is the one way from the machine's records to the journal.
func (s *Session) save(records []chat.Record) {
	if len(records) == 0 {
		return
	}
	j := &s.journal
	s.clients.records = append(s.clients.records, records...)
	var urgent, sync bool
	for _, r := range records {
		s.log(r)
		j.add(r)
		if r.Type == chat.RecordTurnEnd {
			footprint.TurnEnded()
		}
		switch r.Type {
		case chat.RecordUserInput: // The effect that sends it waits for the sync.
			j.unsynced = append(j.unsynced, chat.Message{ID: r.ID, Segments: r.Segments})
		case chat.RecordRetract: // A steer that returns to the queue must never be in neither file.
			s.saveOutbox(false)
		case chat.RecordTurnEnd, chat.RecordOpinion, chat.RecordTitle:
			sync = true
		case chat.RecordFolders:
			s.guard.SetFolders(r.Folders)
			sync = true
		case chat.RecordText, chat.RecordUsage:
		default:
			urgent = true
		}
	}
	if j.dirtySince.IsZero() {
		j.dirtySince = time.Now()
	}
	if j.failure == nil && (sync || urgent || time.Since(j.dirtySince) >= flushEarly) {
		_ = s.flush(sync) // The snapshot carries the failure.
	} else {
		s.after(flushAfter, flushJournal{})
	}
	if slices.ContainsFunc(records, hidesOrShows) {
		s.record.updateIfPresent(s.site())
	}
}

func hidesOrShows(r chat.Record) bool {
	return r.Type == chat.RecordUndo || r.Type == chat.RecordRedo || r.Type == chat.RecordWithdraw
}

func (j *journal) add(r chat.Record) {
	if j.writer != nil {
		j.writer.Add(r)
	} else {
		j.beforeCreation = append(j.beforeCreation, r)
	}
	switch {
	case r.Type == chat.RecordUserInput:
		j.backlog.Messages++
	case r.Type == chat.RecordReply, r.Type == chat.RecordOpinion:
		j.backlog.Replies++
	case r.Type == chat.RecordText:
		j.backlog.Replies = max(j.backlog.Replies, 1)
	case r.Type == chat.RecordTool && r.Ref == 0:
		j.backlog.Calls++
	}
}

// log traces a record for --debug, without any of its text.
func (s *Session) log(r chat.Record) {
	if r.Type == chat.RecordText {
		return
	}
	facts := []any{"session", s.folder.ID, "seq", r.Seq, "agent", s.machine.State().Agent}
	switch {
	case r.Notice != nil:
		facts = append(facts, "kind", r.Notice.Kind)
	case r.Tool != nil:
		facts = append(facts, "kind", r.Tool.Kind, "state", r.Tool.State)
	case r.HandoffSize != nil:
		facts = append(facts, "handoff_bytes", r.HandoffSize.Bytes)
	case r.Status != "":
		facts = append(facts, "status", r.Status)
	}
	slog.Debug(string(r.Type), facts...)
}

// flush writes the backlog. After a failure it keeps trying, and ends with a sync.
func (s *Session) flush(sync bool) error {
	j := &s.journal
	if !j.loaded {
		return nil
	}
	sync = sync || j.failure != nil
	j.failure = s.create()
	if j.failure == nil {
		j.failure = j.writer.Flush(sync)
	}
	if j.failure != nil {
		s.after(retryAfter, flushJournal{})
		return j.failure
	}
	j.backlog, j.dirtySince = api.Unsaved{}, time.Time{}
	s.timers.cancel(flushJournal{})
	if sync {
		j.unsynced = nil
		if j.nextSync != nil {
			close(j.nextSync)
			j.nextSync = nil
		}
	}
	return nil
}

// create puts a new session on disk, if that failed at first.
func (s *Session) create() error {
	j := &s.journal
	if j.writer != nil {
		return nil
	}
	if _, err := s.load(); err != nil {
		return err
	}
	for _, r := range j.beforeCreation {
		j.writer.Add(r)
	}
	j.beforeCreation = nil
	return nil
}

// synced returns a channel that is closed once every record so far is on disk.
func (s *Session) synced() <-chan struct{} {
	j := &s.journal
	if j.nextSync == nil {
		j.nextSync = make(chan struct{})
	}
	waiting := j.nextSync
	_ = s.flush(true) // It is retried until it works.
	return waiting
}

// waitingMessages returns those that the outbox has to hold. A steer that has come back is there once.
func (s *Session) waitingMessages() []chat.Message {
	queue := s.machine.Queue()
	unsynced := slices.DeleteFunc(slices.Clone(s.journal.unsynced), func(m chat.Message) bool {
		return slices.ContainsFunc(queue, func(q chat.Message) bool { return q.ID == m.ID })
	})
	return append(unsynced, queue...)
}

// saveOutbox keeps the queue. After a failure only a retry does, so that a stream does not try at each piece.
func (s *Session) saveOutbox(retry bool) {
	j := &s.journal
	if s.closing.done || j.outboxFailure != nil && !retry || s.machine.Access() == api.ReadOnly {
		return
	}
	j.outboxFailure = s.writeOutbox()
	if j.outboxFailure != nil {
		s.after(retryAfter, retryOutbox{})
	}
}

func (s *Session) writeOutbox() error {
	j := &s.journal
	if j.lock == nil && len(s.waitingMessages()) == 0 {
		return nil
	} else if j.lock == nil {
		return cmp.Or(j.failure, i18n.SessionNotLoaded.Err())
	}
	if err := s.readOutbox(); err != nil {
		return err
	}
	outbox := store.Outbox{Queue: s.waitingMessages()}
	if j.outbox.Draft == nil && slices.EqualFunc(outbox.Queue, j.outbox.Queue, func(a, b chat.Message) bool { return a.ID == b.ID }) {
		return nil
	}
	if err := j.lock.SaveOutbox(outbox); err != nil {
		return err
	}
	j.outbox = outbox
	return nil
}

func (s *Session) readOutbox() error {
	j := &s.journal
	if j.outboxRead {
		return nil
	}
	outbox, err := s.folder.Outbox()
	if err == nil && !chat.Blank(outbox.Draft) {
		err = s.folder.LeaveDraft(outbox.Draft)
	}
	if err != nil {
		return err
	}
	j.outboxRead, j.outbox = true, outbox
	s.handle(machine.QueueRead{Queue: outbox.Queue})
	s.clients.send(allClients, api.Update{DraftLeft: len(outbox.Draft) > 0})
	if outbox.Damaged {
		s.alert(allClients, i18n.SessionOutboxDamaged.Err())
	}
	return nil
}

func (s *Session) saveElsewhere() (err error) {
	j := &s.journal
	s.closing.savedAt, err = s.folder.SaveElsewhere(j.writer, j.beforeCreation, store.Outbox{Queue: s.waitingMessages()})
	return err
}

// release saves what is left, elsewhere if need be, and lets go of the session's files.
func (s *Session) release() error {
	j := &s.journal
	flushErr := s.flush(true)
	s.saveOutbox(true)
	err := cmp.Or(flushErr, j.outboxFailure)
	switch asked := s.closing.savedAt != ""; {
	case s.closing.abandon:
		err = nil
	case asked:
		err = s.saveElsewhere()
	case err != nil && j.unsaved(s.machine.Snapshot().Queue) != api.Unsaved{}:
		if s.saveElsewhere() == nil {
			err = i18n.SessionSavedElsewhere.Err(err, s.closing.savedAt)
		}
	}
	switch {
	case j.writer != nil && flushErr == nil:
		err = cmp.Or(err, j.writer.Close())
	case j.writer != nil:
		_ = j.writer.Close() // It fails as the flush did.
	case j.lock != nil:
		err = cmp.Or(err, j.lock.Close())
	}
	j.lock = nil
	return err
}
