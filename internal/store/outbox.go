package store

import (
	"errors"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// An Outbox is what the user has written and no agent has been sent.
type Outbox struct {
	Draft []chat.Segment
	Queue []chat.Message

	Damaged bool // on reading: some or all of it could not be made out
}

type storedOutbox struct {
	Draft []storedSegment `json:"draft,omitempty"`
	Queue []storedMessage `json:"queue,omitempty"`
}

type storedMessage struct {
	ID       string          `json:"id"`
	Segments []storedSegment `json:"segments"`
}

func (f *Folder) pasteFiles() pasteFiles { return newPasteFiles(f.store.disk, f.Path(pastesFolder)) }

// Outbox reads the draft and the queue. A missing one is empty, and so is a
// damaged one, which the next save keeps aside. After *UnreadableError,
// SaveOutbox refuses until Outbox has been called again and has worked.
func (f *Folder) Outbox() (Outbox, error) {
	outbox, err := f.readOutbox()
	f.outboxUnseen.Store(err != nil)
	return outbox, err
}

func (f *Folder) readOutbox() (Outbox, error) {
	stored, err := load[storedOutbox](f.store.disk, f.Path(outboxFile))
	if IsUnreadable(err) {
		return Outbox{}, err
	}
	outbox, pastes := Outbox{Damaged: isDamaged(err)}, f.pasteFiles()
	for i, message := range append([]storedMessage{{Segments: stored.Draft}}, stored.Queue...) {
		segments, whole, err := pastes.unpack(message.Segments)
		if err != nil {
			return Outbox{}, err
		}
		outbox.Damaged = outbox.Damaged || !whole
		if i == 0 {
			outbox.Draft = segments
		} else {
			outbox.Queue = append(outbox.Queue, chat.Message{ID: message.ID, Segments: segments})
		}
	}
	return outbox, nil
}

// SaveOutbox replaces the outbox, whole or not at all.
func (l *Lock) SaveOutbox(outbox Outbox) error {
	d, path := l.store.disk, l.Path(outboxFile)
	if l.outboxUnseen.Load() {
		return &UnreadableError{path, i18n.StoreNotSeen.Err()}
	}
	if err := l.renew(); err != nil {
		return err
	}
	// The pastes of a damaged outbox are kept with it.
	if _, err := load[storedOutbox](d, path); isDamaged(err) && !absent(l.pastes.folder) {
		if err := d.setAside(l.pastes.folder, damagedSuffix); err != nil {
			return notSaved(path, err)
		}
	}
	var messages [][]storedSegment
	err := rewrite(d, path, func(stored *storedOutbox) error {
		draft, err := l.pastes.pack(outbox.Draft)
		*stored, messages = storedOutbox{Draft: draft}, append(messages, draft)
		for _, message := range outbox.Queue {
			segments, failed := l.pastes.pack(message.Segments)
			stored.Queue = append(stored.Queue, storedMessage{message.ID, segments})
			messages, err = append(messages, segments), errors.Join(err, failed)
		}
		return err
	})
	if err == nil {
		_ = l.pastes.sweep(messages) // the next save tries again
	}
	return err
}
