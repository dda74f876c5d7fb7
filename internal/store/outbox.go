package store

import (
	"errors"
	"path/filepath"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// An Outbox is messages that no agent has been sent.
type Outbox struct {
	Queue []chat.Message
	Draft []chat.Segment // one that no window has; drafts are otherwise kept apart
	Seq   int64          // In a window's draft, none of the messages was in the journal up to this record.

	Damaged bool // on reading: some or all of it could not be made out
}

type storedOutbox struct {
	Draft []storedSegment `json:"draft,omitempty"`
	Queue []storedMessage `json:"queue,omitempty"`
	Seq   int64           `json:"seq,omitempty"`
}

type storedMessage struct {
	ID       string          `json:"id"`
	Instead  bool            `json:"instead,omitempty"`
	Segments []storedSegment `json:"segments"`
}

// messageFiles is an outbox file, with its large pastes beside it.
type messageFiles struct {
	path   string
	pastes pasteFiles
}

func (f *Folder) messageFiles(subfolder string) messageFiles {
	return messageFiles{f.Path(filepath.Join(subfolder, outboxFile)), newPasteFiles(f.store.disk, f.Path(filepath.Join(subfolder, pastesFolder)))}
}

// Outbox reads the queue. A missing one is empty, and so is a damaged one, which
// the next save quarantines. After *UnreadableError, SaveOutbox refuses until
// Outbox has been called again and has worked.
func (f *Folder) Outbox() (Outbox, error) {
	outbox, err := f.messageFiles("").read()
	f.outboxUnread.Store(err != nil)
	return outbox, err
}

// SaveOutbox replaces the outbox, whole or not at all.
func (l *Lock) SaveOutbox(outbox Outbox) error {
	if l.outboxUnread.Load() {
		return &UnreadableError{l.outbox.path, i18n.StoreNotSeen.Err()}
	}
	if err := l.renew(); err != nil {
		return err
	}
	return l.outbox.write(outbox)
}

func (m messageFiles) read() (Outbox, error) {
	stored, err := load[storedOutbox](m.pastes.disk, m.path)
	if IsUnreadable(err) {
		return Outbox{}, err
	}
	outbox := Outbox{Seq: stored.Seq, Damaged: isDamaged(err)}
	for i, message := range append([]storedMessage{{Segments: stored.Draft}}, stored.Queue...) {
		segments, whole, err := m.pastes.unpack(message.Segments)
		if err != nil {
			return Outbox{}, err
		}
		outbox.Damaged = outbox.Damaged || !whole
		if i == 0 {
			outbox.Draft = segments
		} else {
			outbox.Queue = append(outbox.Queue, chat.Message{ID: message.ID, Segments: segments, Instead: message.Instead})
		}
	}
	return outbox, nil
}

func (m messageFiles) write(outbox Outbox) error {
	d := m.pastes.disk
	// The pastes of a damaged outbox are kept with it.
	if _, err := load[storedOutbox](d, m.path); isDamaged(err) && !absent(m.pastes.folder) {
		if err := d.quarantine(m.pastes.folder, damagedSuffix); err != nil {
			return notSaved(m.path, err)
		}
	}
	var messages [][]storedSegment
	err := rewrite(d, m.path, func(stored *storedOutbox) error {
		draft, err := m.pastes.pack(outbox.Draft)
		*stored, messages = storedOutbox{Draft: draft, Seq: outbox.Seq}, append(messages, draft)
		for _, message := range outbox.Queue {
			segments, failed := m.pastes.pack(message.Segments)
			stored.Queue = append(stored.Queue, storedMessage{message.ID, message.Instead, segments})
			messages, err = append(messages, segments), errors.Join(err, failed)
		}
		return err
	})
	if err == nil {
		_ = m.pastes.sweep(messages) // The next save tries again.
	}
	return err
}

// contents returns the messages that are not blank, the queue's first.
func (o Outbox) contents() (messages [][]chat.Segment) {
	for _, message := range append(slices.Clip(o.Queue), chat.Message{Segments: o.Draft}) {
		if !chat.Blank(message.Segments) {
			messages = append(messages, message.Segments)
		}
	}
	return messages
}

// unsent returns all that waits in the queue and the drafts, and whether that is known for certain.
func (f *Folder) unsent() (messages [][]chat.Segment, sure bool) {
	drafts, err := f.draftFolders()
	sure = err == nil
	for _, folder := range append([]string{""}, drafts...) {
		outbox, err := f.messageFiles(folder).read()
		messages = append(messages, outbox.contents()...)
		sure = sure && err == nil && !outbox.Damaged && absent(f.Path(filepath.Join(folder, editorFile)))
	}
	return messages, sure
}

// NotYetTaken returns those of a window's messages that are in neither the queue
// nor the journal after the record seq. In any doubt a message is returned.
func (f *Folder) NotYetTaken(messages []chat.Message, seq int64) []chat.Message {
	messages = slices.Clone(messages)
	drop := func(id string) {
		messages = slices.DeleteFunc(messages, func(m chat.Message) bool { return m.ID == id })
	}
	// The queue is read first, since a message leaves it only once it is in the journal.
	outbox, _ := f.messageFiles("").read()
	for _, queued := range outbox.Queue {
		drop(queued.ID)
	}
	src, err := f.openJournal()
	if err != nil {
		return messages
	}
	defer src.Close()
	for e, err := range src.backward(src.info.Size()) {
		if err != nil || len(messages) == 0 || e.Seq > 0 && e.Seq <= seq {
			break
		}
		if e.Type == chat.RecordUserInput {
			drop(e.ID)
		}
	}
	return messages
}
