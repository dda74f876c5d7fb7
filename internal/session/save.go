package session

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/store"
)

const (
	flushAfter = 180 * time.Millisecond // streamed text reaches the journal within this
	draftAfter = 300 * time.Millisecond // and a draft the outbox
	retryAfter = 250 * time.Millisecond
)

// A journal is the runner's hold on the session's files.
type journal struct {
	onDisk bool // false for a new session, until it has something to keep
	lock   *store.Lock
	writer *store.Writer
	wanted <-chan struct{}

	early    []chat.Record  // from before there was a writer
	unsynced []chat.Message // these stay in the outbox
	waiting  chan struct{}  // closed by the next sync
	failure  error

	outboxRead    bool
	outbox        store.Outbox // as last saved
	outboxFailure error

	attempts int   // at opening
	followed int64 // how far another window's journal has been read
}

func (j *journal) trouble() error { return cmp.Or(j.failure, j.outboxFailure) }

// save is the one way from the machine's records to the journal.
func (s *Session) save() {
	j := &s.journal
	records := s.m.out.unsaved
	s.m.out.unsaved = nil
	if len(records) == 0 || s.m.access != Writing {
		return
	}
	var urgent, sync, retracted bool
	for _, r := range records {
		s.log(r)
		if j.writer != nil {
			j.writer.Add(r)
		} else {
			j.early = append(j.early, r)
		}
		switch r.Type {
		case chat.RecordUserInput: // the effect that sends it waits for the sync
			j.unsynced = append(j.unsynced, chat.Message{ID: r.ID, Segments: r.Segments})
		case chat.RecordRetract:
			retracted = true
		case chat.RecordTurnEnd, chat.RecordOpinion, chat.RecordTitle:
			sync = true
		case chat.RecordText, chat.RecordUsage:
		default:
			urgent = true
		}
	}
	if retracted { // a steer that returns to the queue must never be in neither file
		s.saveOutbox(false)
	}
	switch {
	case !j.onDisk && !sync:
	case j.failure == nil && (sync || urgent):
		_ = s.flush(sync) // the snapshot carries the failure
	default:
		s.flushSoon(flushAfter)
	}
}

// log traces a record for --debug, without any of its text.
func (s *Session) log(r chat.Record) {
	if r.Type == chat.RecordText {
		return
	}
	facts := []any{"session", s.Folder.ID, "seq", r.Seq, "epoch", s.m.epoch, "agent", s.m.state.Agent}
	switch {
	case r.Notice != nil:
		facts = append(facts, "kind", r.Notice.Kind)
	case r.Tool != nil:
		facts = append(facts, "kind", r.Tool.Kind, "state", r.Tool.State)
	case r.Handover != nil:
		facts = append(facts, "handoff_bytes", r.Handover.Bytes)
	case r.Status != "":
		facts = append(facts, "status", r.Status)
	}
	slog.Debug(string(r.Type), facts...)
}

func (s *Session) flushSoon(after time.Duration) {
	s.ensureTimer(flushTimer, after, func() { _ = s.flush(false) })
}

// flush writes the backlog. After a failure it keeps trying, and ends with a sync.
func (s *Session) flush(sync bool) error {
	j := &s.journal
	if s.m.access != Writing {
		return nil
	}
	sync = sync || j.failure != nil
	if j.failure = s.create(); j.failure == nil {
		j.failure = j.writer.Flush(sync)
	}
	if j.failure != nil {
		s.flushSoon(retryAfter)
	} else if sync {
		if j.unsynced = nil; j.waiting != nil {
			close(j.waiting)
			j.waiting = nil
		}
	}
	return j.failure
}

// create puts a new session on disk.
func (s *Session) create() error {
	j := &s.journal
	if j.onDisk = true; j.writer != nil {
		return nil
	}
	err := s.takeLock()
	if err == nil {
		j.writer, _, err = j.lock.Load()
	}
	if err != nil {
		return err
	}
	for _, r := range j.early {
		j.writer.Add(r)
	}
	j.early = nil
	return nil
}

// synced returns a channel that is closed once every record so far is on disk.
func (s *Session) synced() <-chan struct{} {
	j := &s.journal
	if j.waiting == nil {
		j.waiting = make(chan struct{})
	}
	waiting := j.waiting
	_ = s.flush(true) // it is retried until it works
	return waiting
}

// saveOutbox keeps the queue at once, and the draft soon or, with now, at once too.
func (s *Session) saveOutbox(now bool) {
	j := &s.journal
	if j.lock == nil && s.m.access != Writing || s.finished {
		return
	}
	retry := func() { s.ensureTimer(draftTimer, draftAfter, func() { s.saveOutbox(true) }) }
	if j.outboxFailure != nil && !now {
		return
	}
	if j.outboxFailure = s.readOutbox(); j.outboxFailure != nil {
		retry()
		return
	}
	outbox := store.Outbox{Draft: s.m.draft, Queue: slices.Clone(j.unsynced)}
	for _, q := range s.m.queue {
		outbox.Queue = append(outbox.Queue, q.Message)
	}
	sameQueue := slices.EqualFunc(outbox.Queue, j.outbox.Queue, func(a, b chat.Message) bool { return a.ID == b.ID })
	switch {
	case sameQueue && slices.Equal(outbox.Draft, j.outbox.Draft):
		return
	case sameQueue && len(outbox.Draft) > 0 && !now:
		retry()
		return
	case j.writer == nil && s.flush(false) != nil && j.lock == nil:
		j.outboxFailure = j.failure
	default:
		j.outboxFailure = j.lock.SaveOutbox(outbox)
	}
	if j.outboxFailure != nil {
		retry()
	} else {
		j.outbox = outbox
	}
}

func (s *Session) readOutbox() error {
	j := &s.journal
	if j.outboxRead {
		return nil
	}
	outbox, err := s.Folder.Outbox()
	if err == nil {
		j.outboxRead, j.outbox = true, outbox
		s.m.restore(outbox)
	}
	return err
}

// release saves what is left, and lets go of the session's files.
func (s *Session) release() error {
	j := &s.journal
	s.save()
	var err error
	if j.onDisk {
		err = s.flush(true)
	}
	s.saveOutbox(true)
	if j.writer != nil {
		err = cmp.Or(err, j.writer.Close())
	} else if j.lock != nil {
		err = cmp.Or(err, j.lock.Close())
	}
	err = errors.Join(err, j.outboxFailure)
	*j = journal{onDisk: true}
	return err
}
