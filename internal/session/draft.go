package session

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

// draftAfter is how soon a draft reaches the disk.
const draftAfter = 300 * time.Millisecond

// A draft is what one window has written and its session does not have yet. It
// has the id that its message will have, so whoever claims it later can tell whether it was sent.
type draft struct {
	window  *Window
	failure atomic.Pointer[error]

	saving sync.Mutex // guards the files
	file   *store.Draft
	onDisk bool

	mu       sync.Mutex
	current  chat.Message
	sending  []chat.Message
	seq      int64          // Neither current nor any of sending is in the journal up to this record.
	offered  []*store.Draft // for each of the updates' drafts that the front has yet to take in, its file or nil
	absorbed []*store.Draft // claimed drafts whose text is now in current; their files go once that is saved
	editing  bool           // an outside editor has the text
	timer    *time.Timer
	closed   bool
}

func newDraft(w *Window) *draft {
	return &draft{window: w, file: w.folder.NewDraft(), current: chat.Message{ID: uuid.NewString()}}
}

func (d *draft) trouble() error {
	if failure := d.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// set replaces the draft's text, and reports whether this is the first change since the last save.
func (d *draft) set(c api.SetDraft) (first bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	restored := min(c.Restored, len(d.offered))
	d.current.Segments = c.Segments
	d.absorbed, d.offered = append(d.absorbed, d.offered[:restored]...), d.offered[restored:]
	first = d.timer == nil
	if restored > 0 {
		d.saveIn(0)
	} else {
		d.saveIn(draftAfter)
	}
	return first
}

// saveIn leaves a running timer alone unless it is to save at once, so that steady typing cannot put it off.
func (d *draft) saveIn(wait time.Duration) {
	if d.closed || d.timer != nil && (wait > 0 || !d.timer.Stop()) {
		return
	}
	d.timer = time.AfterFunc(wait, crash.Guard(func() { _ = d.save() }))
}

// beginSending empties the draft for a message that is on its way, and returns that message's id.
func (d *draft) beginSending(segments []chat.Segment) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	id := d.current.ID
	d.sending, d.current = append(d.sending, chat.Message{ID: id, Segments: segments}), chat.Message{ID: uuid.NewString()}
	d.saveIn(draftAfter)
	return id
}

// endSending lets go of a message that the session has, or returns a refused one to the front.
func (d *draft) endSending(id string, refused bool) {
	d.mu.Lock()
	i := slices.IndexFunc(d.sending, func(m chat.Message) bool { return m.ID == id })
	segments := d.sending[i].Segments
	d.sending = slices.Delete(d.sending, i, i+1)
	if refused {
		d.current.Segments = slices.Concat(segments, d.current.Segments)
	}
	d.saveIn(draftAfter)
	d.mu.Unlock()
	if refused {
		d.offer(nil, api.Draft{Segments: segments})
	}
}

func (d *draft) offer(file *store.Draft, offered api.Draft) {
	d.mu.Lock()
	d.offered = append(d.offered, file)
	d.mu.Unlock()
	d.window.publish(api.Update{Drafts: []api.Draft{offered}})
}

// claim offers the front the drafts that no window holds. Their files stay until the front has taken them in.
func (d *draft) claim() {
	w := d.window
	claimed, err := w.folder.ClaimDrafts()
	w.alert(err)
	for _, c := range claimed {
		offered := api.Draft{Segments: c.Outbox.Draft, Edited: c.Edited}
		for _, message := range w.folder.NotYetTaken(c.Queue, c.Seq) {
			offered.Segments = chat.Join(offered.Segments, message.Segments)
		}
		if c.Damaged {
			w.alert(i18n.SessionOutboxDamaged.Err())
		}
		if chat.Blank(offered.Segments) && c.Edited == nil {
			w.alert(c.Remove())
		} else {
			d.offer(c.Draft, offered)
		}
	}
}

func (d *draft) save() error {
	d.saving.Lock()
	defer d.saving.Unlock()
	seq := d.window.snapshot().State.Seq
	d.mu.Lock()
	d.timer = nil
	if len(d.sending) == 0 {
		d.seq = seq
	}
	outbox, absorbed := store.Outbox{Queue: append(slices.Clone(d.sending), d.current), Seq: d.seq}, d.absorbed
	keep := len(d.sending) > 0 || !chat.Blank(d.current.Segments) || d.editing
	d.absorbed = nil
	d.mu.Unlock()

	var err error
	if keep {
		d.onDisk, err = true, d.file.Save(outbox)
	} else if d.onDisk {
		d.onDisk, err = false, d.file.Remove()
	}
	d.saved(absorbed, err)
	return err
}

// saved removes the files whose text the draft now has on disk, or else arranges another try.
func (d *draft) saved(absorbed []*store.Draft, err error) {
	if before := d.failure.Swap(&err); err != nil || before != nil && *before != nil {
		d.window.publish(api.Update{})
	}
	if err != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.absorbed = append(absorbed, d.absorbed...)
		d.saveIn(draftAfter)
		return
	}
	for _, file := range absorbed {
		if file != nil {
			d.window.alert(file.Remove())
		}
	}
}

// beginEdit keeps the editor's file with the draft, so that what it saves outlasts the window.
func (d *draft) beginEdit(text string) (string, error) {
	d.setEditing(true)
	if err := d.save(); err != nil {
		return "", err
	}
	return d.file.BeginEdit(text)
}

func (d *draft) endEdit() error {
	d.setEditing(false)
	err := d.save()
	if err == nil {
		d.file.EndEdit()
	}
	return err
}

func (d *draft) setEditing(editing bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.editing = editing
}

func (d *draft) saveElsewhere() (path string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.window.folder.SaveElsewhere(nil, nil, store.Outbox{Draft: d.current.Segments})
}

// forget gives up a draft that cannot be saved.
func (d *draft) forget() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.trouble() != nil {
		d.current.Segments, d.editing = nil, false
	}
}

// close saves the draft, and leaves it and any that the front never took in for the next window.
func (d *draft) close() error {
	d.mu.Lock()
	d.closed = true
	if d.timer != nil {
		d.timer.Stop()
	}
	d.mu.Unlock()
	err := d.save()
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, file := range slices.Concat(d.offered, d.absorbed, []*store.Draft{d.file}) {
		if file != nil {
			_ = file.Close() // The lock goes with the process in any case.
		}
	}
	if chat.Blank(d.current.Segments) {
		return nil
	}
	return err
}
