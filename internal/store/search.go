package store

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"

	"tasuki/internal/chat"
)

const (
	passageBytes = 256 << 10 // of journal; so much of a session's end is indexed again when it grows

	// Sessions are searched in batches that grow, so that the first rows wait only for the newest.
	firstBatch, largestBatch = 64, 1024
)

// Search is List for the sessions whose title, messages, pastes and replies hold
// every word of the query, whatever their case and width. A session that could
// not be searched is given as unreadable. It brings the index up to date as it
// goes; if ctx ends it stops, and keeps what it has indexed.
func (s *Store) Search(ctx context.Context, project, query string) (iter.Seq[chat.Summary], error) {
	words, err := queryWords(query)
	if err != nil {
		return nil, err
	}
	listings, err := s.listings(project)
	if err != nil || len(words) == 0 {
		return s.summaries(listings, project), err
	}
	return func(yield func(chat.Summary) bool) {
		for rest, size := listings, firstBatch; len(rest) > 0; size = min(4*size, largestBatch) {
			b := batch{store: s, listings: rest[:min(size, len(rest))], words: words}
			if rest = rest[len(b.listings):]; len(rest) == 0 {
				b.all = listings
			}
			if b.search(ctx); ctx.Err() != nil || !b.report(project, yield) {
				return
			}
		}
	}, nil
}

// A batch is the sessions that are searched in one transaction.
type batch struct {
	store    *Store
	listings []listing
	all      []listing // in the last batch: all that the search has covered
	words    [][]byte

	lacks map[string][][]byte // for each session that was searched, the words that it does not hold
}

func (b *batch) search(ctx context.Context) {
	work := func(x index) error { return b.work(ctx, x) }
	err := b.store.locked(ctx, indexFile, func(path string) error { return b.store.withIndex(path, work) })
	if err != nil && transact(":memory:", work) != nil { // the journals can answer without the file
		b.lacks = nil
	}
}

func (b *batch) work(ctx context.Context, x index) error {
	ids := idsOf(b.listings)
	marks, err := x.marks(ids)
	if err != nil {
		return err
	}
	b.lacks = make(map[string][][]byte, len(ids))
	for _, l := range b.listings {
		if ctx.Err() != nil {
			return nil // and so commit
		}
		if m, known := marks[l.id]; !known || m.size != l.size || m.updated != l.updated.UnixNano() {
			if err := b.store.Session(l.id).index(ctx, x, l, m); IsUnreadable(err) {
				continue
			} else if err != nil {
				return err
			}
		}
		b.lacks[l.id] = slices.Clone(b.words)
	}
	err = x.passages(ids, func(id string, passage []byte) {
		if lacks, searched := b.lacks[id]; searched {
			b.lacks[id] = slices.DeleteFunc(lacks, func(word []byte) bool { return bytes.Contains(passage, word) })
		}
	})
	if err != nil || b.all == nil {
		return err
	}
	return b.purge(x)
}

// purge drops the sessions whose folders were deleted by hand.
func (b *batch) purge(x index) error {
	others, err := x.others(idsOf(b.all))
	for _, id := range others {
		if err == nil && absent(b.store.Session(id).Path("")) {
			err = x.remove(id)
		}
	}
	return err
}

func (b *batch) report(project string, yield func(chat.Summary) bool) bool {
	for _, l := range b.listings {
		lacks, searched := b.lacks[l.id]
		if len(lacks) > 0 {
			continue
		}
		summary, listed := b.store.summarize(l, project)
		if !searched {
			summary.Status = chat.StatusUnreadable
		}
		if listed && !yield(summary) {
			return false
		}
	}
	return true
}

func idsOf(listings []listing) []string {
	ids := make([]string, len(listings))
	for i, l := range listings {
		ids[i] = l.id
	}
	return ids
}

// index takes in what follows the mark, or everything if what came before it has changed.
func (f *Folder) index(ctx context.Context, x index, l listing, m mark) error {
	src, err := f.openJournal()
	if IsUnreadable(err) {
		return err
	} else if err != nil {
		return x.remove(f.ID)
	}
	defer src.Close()
	page, err := src.state()
	if err != nil {
		return err
	}
	if undone := fmt.Sprint(page.State.Undone); undone != m.undone || !src.holds(m.from) {
		m = mark{undone: undone}
	}
	if err := x.drop(f.ID, m.from.Offset); err != nil {
		return err
	}
	m.size = -1
	last, err := f.indexPassages(ctx, x, src, &page.State, &m.from)
	if last != nil {
		last.add(f.title(&page.State)) // the last passage is written anew at each change
		// A draft's title changes while the journal does not, so that session is never up to date.
		if err = x.put(f.ID, m.from.Offset, last); err == nil && page.State.Title != "" {
			m.size, m.updated = l.size, l.updated.UnixNano()
		}
	}
	if failed := x.setMark(f.ID, m); failed != nil {
		return failed
	}
	return err
}

// indexPassages stores each full passage and moves the cursor past it. It returns
// the last one, which is still growing, or nil if it did not get that far.
func (f *Folder) indexPassages(ctx context.Context, x index, src *source, state *chat.State, from *chat.Cursor) (*passage, error) {
	p := &passage{}
	for exchange, err := range src.exchanges(from.Offset, state) {
		if err != nil {
			return nil, err
		}
		for _, b := range exchange.blocks {
			p.addBlock(b)
		}
		if exchange.next.Offset-from.Offset < passageBytes {
			continue
		}
		if err := x.put(f.ID, from.Offset, p); err != nil {
			return nil, err
		}
		if p, *from = (&passage{}), exchange.next; ctx.Err() != nil {
			return nil, nil
		}
	}
	return p, nil
}
