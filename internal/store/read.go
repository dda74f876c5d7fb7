package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"tasuki/internal/chat"
)

// A page begins at a message once it has pageBytes, and inside a huge exchange once it has maxPageBytes.
const (
	pageBytes    = 64 << 10
	maxPageBytes = 256 << 10
)

// A Page is a chat.Page with what else reading it has shown.
type Page struct {
	chat.Page
	State chat.State // after the last record; not set by Older
	End   int64      // the offset just past it
	Newer bool       // a later format version, so read-only

	sinceState int64 // bytes after the last state record
	torn       bool
}

func (f *Folder) openJournal() (*source, error) {
	src, err := f.store.disk.open(f.Path(journalFile), os.O_RDONLY)
	if errors.Is(err, ErrMissing) {
		err = ErrNoSession
	}
	return src, err
}

func (f *Folder) page(read func(*source) (Page, error)) (Page, error) {
	src, err := f.openJournal()
	if err != nil {
		return Page{}, err
	}
	defer src.Close()
	return read(src)
}

// Tail returns the last page. It fails with ErrNoSession or *UnreadableError.
func (f *Folder) Tail() (Page, error) {
	return f.page(func(src *source) (Page, error) { return src.tail(false) })
}

// State returns the state after the last record, reading only back to the last state record.
func (f *Folder) State() (chat.State, error) {
	page, err := f.page((*source).state)
	return page.State, err
}

// StateBefore returns the state just before a record.
func (f *Folder) StateBefore(seq int64) (chat.State, error) {
	page, err := f.page(func(src *source) (Page, error) {
		end, err := src.find(chat.Cursor{Seq: seq})
		if err != nil {
			return Page{}, err
		}
		return src.readBack(span{end: end, mayBeginAt: func(entry) bool { return true }, needState: true})
	})
	return page.State, err
}

// LastExchange is Tail back to the newest message, however far that is.
func (f *Folder) LastExchange() (Page, error) {
	return f.page(func(src *source) (Page, error) {
		return src.readBack(span{end: src.info.Size(), mayBeginAt: entry.OpensExchange, needState: true})
	})
}

// find returns the offset at which the records before the cursor end.
func (s *source) find(c chat.Cursor) (int64, error) {
	if s.cursorHolds(c) {
		return c.Offset, nil
	}
	for e, err := range s.heads(s.info.Size()) {
		if err != nil || e.Seq > 0 && e.Seq < c.Seq {
			return e.end, err
		}
	}
	return 0, nil
}

// cursorHolds reports whether the cursor's record is at its offset.
func (s *source) cursorHolds(c chat.Cursor) bool {
	want := fmt.Appendf(nil, `{"v":%d,"seq":%d,`, Version, c.Seq)
	if c.Offset <= 0 || c.Offset+int64(len(want)) > s.info.Size() {
		return false
	}
	got := make([]byte, len(want))
	_, err := s.ReadAt(got, c.Offset)
	return err == nil && bytes.Equal(got, want)
}

// beginsPage reports whether a page may begin at an entry, if that leaves the one in hand with so many bytes.
func beginsPage(e entry, size int64) bool {
	return e.OpensExchange() && size >= pageBytes || e.MayBeginPage() && size >= maxPageBytes
}

func opensPage(end int64) func(entry) bool {
	return func(e entry) bool { return beginsPage(e, end-e.start) }
}

func (s *source) tail(locked bool) (Page, error) {
	size := s.info.Size()
	page, err := s.readBack(span{end: size, mayBeginAt: opensPage(size), needState: true, locked: locked})
	if err != nil {
		return Page{}, err
	}
	for header, err := range entries(s.linesFrom(0, page.End, firstRead), s.read) {
		page.Newer = page.Newer || header.V > Version
		return page, err
	}
	return page, nil
}

func (s *source) state() (Page, error) {
	return s.readBack(span{end: s.info.Size(), mayBeginAt: func(entry) bool { return true }, needState: true})
}

// A span says how far to read back.
type span struct {
	end        int64
	mayBeginAt func(entry) bool // whether the page may begin at this entry
	from       int64            // The page holds nothing from before this offset.
	needState  bool

	// locked says that nobody else is writing, so a last line without its newline
	// is final. It has to count, since the writer's newline will make it a line.
	locked bool
}

// readBack reads backwards until it has a page and its state, then folds forwards.
func (s *source) readBack(want span) (Page, error) {
	var (
		page   Page
		read   []entry
		start  int64
		opened bool
	)
	for e, err := range s.backward(want.end) {
		if err != nil {
			return Page{}, err
		}
		if e.torn && !want.locked {
			continue
		}
		if len(read) == 0 {
			page.End, page.torn, page.sinceState = e.end, e.torn, e.end
		}
		read = append(read, e)
		if !opened && want.mayBeginAt(e) {
			opened, start = true, e.start
			if start > 0 {
				page.Older = chat.Cursor{Seq: e.Seq, Offset: start}
			}
		}
		if want.needState && e.Type == chat.RecordState {
			want.needState, page.sinceState = false, page.End-e.end
		}
		if opened && !want.needState {
			break
		}
	}
	slices.Reverse(read)
	page.fold(read, max(start, want.from))
	return page, nil
}

// fold takes the entries from an offset on into the page, and all of them into its state.
func (p *Page) fold(read []entry, from int64) {
	var s ordering
	for _, after := range append(read, entry{}) {
		if after.V > 0 {
			p.Newer = after.V > Version // A later release writes last.
		}
		e := s.next(after)
		if e.Seq > 0 {
			p.State.Apply(e.Record)
		}
		if e.start < from {
			continue
		}
		if e.damaged {
			p.Damaged++
		}
		if e.visible() {
			p.Records = append(p.Records, e.Record)
		}
	}
}
