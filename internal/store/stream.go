package store

import (
	"bytes"
	"iter"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// scan yields the records from an offset on, without state records, and counts the lines that it skips.
func (s *source) scan(start int64) iter.Seq2[entry, error] { return s.scanWith(start, s.read) }

// scanWith is scan with its own way to read a line.
func (s *source) scanWith(start int64, read func(line) (entry, error)) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		var order ordering
		take := func(after entry) bool {
			e := order.next(after)
			if e.damaged {
				s.damaged++
			}
			return !e.visible() || yield(e, nil)
		}
		end := s.info.Size()
		for after, err := range entries(s.linesFrom(start, end, int(min(end-start, streamRead))), read) {
			if err != nil {
				yield(entry{}, err)
				return
			}
			s.torn = after.torn
			if s.torn {
				break
			}
			if !take(after) {
				return
			}
		}
		take(entry{})
	}
}

// stream makes an iterator of a walk over the open journal. An error is its last item.
func stream[T any](f *Folder, walk func(src *source, yield func(T, error) bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		src, err := f.openJournal()
		if err == nil {
			defer src.Close()
			err = walk(src, yield)
		}
		if err != nil {
			var zero T
			yield(zero, err)
		}
	}
}

// Records yields the journal from its start, in bounded memory, without state records.
func (f *Folder) Records() iter.Seq2[chat.Record, error] {
	return f.RecordsFrom(0, func(chat.RecordType) bool { return true })
}

// RecordsFrom is Records from one of them on, at a cost that does not grow with what came before it.
// It yields only those of the wanted types, and does not decode the others.
func (f *Folder) RecordsFrom(seq int64, wanted func(chat.RecordType) bool) iter.Seq2[chat.Record, error] {
	return stream(f, func(src *source, yield func(chat.Record, error) bool) (err error) {
		var start int64
		if seq > 0 {
			start, err = src.find(chat.Cursor{Seq: seq})
			if err != nil {
				return err
			}
		}
		read := func(l line) (entry, error) {
			head, ok := parseHead(l.data)
			cutShort := int64(len(l.data)) == l.end-l.start && !bytes.HasSuffix(l.data, []byte("}\n")) // The next record has its seq.
			if ok && !cutShort && !wanted(head.Type) {
				return src.readHead(l)
			}
			return src.read(l)
		}
		for e, err := range src.scanWith(start, read) {
			if err != nil || wanted(e.Type) && !yield(e.Record, nil) {
				return err
			}
		}
		return nil
	})
}

// Blocks yields the transcript from its start, without undone blocks. It holds
// one exchange at a time, and does not change a block that it has yielded.
func (f *Folder) Blocks() iter.Seq2[*chat.Block, error] { return f.BlocksCounting(new(int)) }

// BlocksCounting is Blocks, and at its end sets skipped to the number of damaged lines.
func (f *Folder) BlocksCounting(skipped *int) iter.Seq2[*chat.Block, error] {
	return stream(f, func(src *source, yield func(*chat.Block, error) bool) error {
		page, err := src.state()
		if err != nil {
			return err
		}
		var t chat.Transcript
		flush := func() (more bool) {
			blocks := t.Blocks
			t = chat.Transcript{}
			return !slices.ContainsFunc(blocks, func(b *chat.Block) bool { return !page.State.Hidden(b.ID) && !yield(b, nil) })
		}
		for e, err := range src.scan(0) {
			if err != nil || e.OpensExchange() && !flush() {
				return err
			}
			t.Apply(e.Record)
		}
		flush()
		*skipped = src.damaged
		if src.torn && !f.InUse() { // In a session that is in use, the line is still being written.
			*skipped++
		}
		return nil
	})
}

// RecordAt returns the record with that seq, at a cost that does not grow with what came before it.
func (f *Folder) RecordAt(seq int64) (chat.Record, error) {
	src, err := f.openJournal()
	if err != nil {
		return chat.Record{}, err
	}
	defer src.Close()
	for e, err := range src.heads(src.info.Size()) {
		if err == nil && e.Seq == seq {
			e, err = src.read(line{start: e.start, end: e.end})
		}
		if err != nil || e.visible() && e.Seq == seq {
			return e.Record, err
		}
		if e.Seq > 0 && e.Seq < seq {
			break
		}
	}
	return chat.Record{}, i18n.StoreNoSuchRecord.Err(f.ID, seq)
}
