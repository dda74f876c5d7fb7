package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"tasuki/internal/chat"
)

const (
	passageBytes = 32 << 10 // so much of a session's end is indexed again when it grows
	commitBytes  = 4 << 20
)

// Search is List for the sessions whose title, messages, pastes and replies hold
// every word of the query, whatever their case and width. It first brings the
// index up to date, and what it has indexed is kept if ctx ends.
func (s *Store) Search(ctx context.Context, project, query string) (iter.Seq[Summary], error) {
	phrases, err := phrases(query)
	if err != nil {
		return nil, err
	}
	listings, err := s.listings(project)
	if err != nil || len(phrases) == 0 || len(listings) == 0 {
		return s.summaries(listings, project), err
	}
	var found []listing
	err = s.locked(ctx, indexFile, func(path string) error {
		return s.withIndex(path, func(x *index) error {
			sessions, err := s.catchUp(ctx, x, listings)
			if err != nil {
				return err
			}
			found = slices.Clone(listings)
			for _, phrase := range phrases {
				numbers, err := x.matching(phrase)
				if err != nil {
					return err
				}
				found = slices.DeleteFunc(found, func(l listing) bool { return !numbers[sessions[l.id].number] })
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return s.summaries(found, project), nil
}

// catchUp indexes the sessions that have changed, and drops those that are gone.
func (s *Store) catchUp(ctx context.Context, x *index, listings []listing) (map[string]indexed, error) {
	sessions, err := x.sessions()
	if err != nil {
		return nil, err
	}
	listed, projects := make(map[string]bool, len(listings)), map[string]bool{}
	for _, l := range listings {
		listed[l.id], projects[l.id[idPart:]] = true, true
		if row, known := sessions[l.id]; known && row.size == l.size && row.updated == l.updated.UnixNano() {
			continue
		}
		number, err := s.indexSession(ctx, x, l)
		if err != nil {
			return nil, err
		}
		sessions[l.id] = indexed{number: number}
	}
	for id, row := range sessions {
		if !listed[id] && isID(id) && projects[id[idPart:]] && absent(s.Session(id).Path("")) {
			if err := x.remove(row.number); err != nil {
				return nil, err
			}
		}
	}
	return sessions, nil
}

// indexSession leaves a session that cannot be read as the index has it, for the next search to try again.
func (s *Store) indexSession(ctx context.Context, x *index, l listing) (int64, error) {
	number, from, err := x.progress(l.id)
	if err != nil {
		return 0, err
	}
	src, err := s.Session(l.id).openJournal()
	if err != nil {
		return number, nil
	}
	defer src.Close()
	page, err := src.state()
	if err == nil {
		w := passageWriter{index: x, number: number}
		err = w.journal(ctx, src, from, &page.State, s.Session(l.id).title(&page.State))
	}
	if IsUnreadable(err) {
		return number, nil
	}
	if err == nil && page.State.Title != "" { // a draft's title changes while the journal does not
		err = x.finish(indexed{number, l.size, l.updated.UnixNano()})
	}
	if err != nil {
		return 0, err
	}
	return number, x.pause(ctx)
}

// A passageWriter cuts one session's text into the index's rows.
type passageWriter struct {
	*index
	number, row int64
	text        strings.Builder
}

// journal indexes all that follows the stored progress, or everything if what came before it has changed.
func (w *passageWriter) journal(ctx context.Context, src *source, from progress, state *State, title string) error {
	if undone := fmt.Sprint(state.Undone); undone != from.undone || !src.holds(from.Cursor) {
		from = progress{undone: undone}
	}
	w.row = from.row
	if err := errors.Join(w.drop(w.number, w.row), w.advance(w.number, from)); err != nil {
		return err
	}
	for x, err := range src.exchanges(from.Offset, state) {
		if err != nil {
			return err
		}
		for _, b := range x.blocks {
			w.block(b)
		}
		if w.text.Len() < passageBytes || x.next.Seq == 0 {
			continue
		}
		if err := w.flush(); err != nil {
			return err
		}
		if err := w.advance(w.number, progress{x.next, w.row, from.undone}); err != nil {
			return err
		}
		if err := w.pause(ctx); err != nil {
			return err
		}
	}
	w.text.WriteString(title) // in the last passage, which is written anew at each change
	return w.flush()
}

func (w *passageWriter) block(b *chat.Block) {
	if b.Kind == chat.BlockUser || b.Kind == chat.BlockReply || b.Kind == chat.BlockOpinion {
		fmt.Fprintln(&w.text, chat.Flatten(b.Segments), b.Question, b.Text)
	}
}

// flush writes the text as passages that overlap by the longest word of a query.
func (w *passageWriter) flush() error {
	text := foldText(w.text.String())
	w.text.Reset()
	for {
		passage := chat.Head(text, 2*passageBytes)
		if err := w.put(w.number, w.row, passage); err != nil {
			return err
		}
		if w.row++; len(passage) == len(text) {
			return nil
		}
		text = text[len(chat.Head(passage, len(passage)-MaxWordBytes)):]
	}
}

// pause commits now and then, and before it gives up.
func (x *index) pause(ctx context.Context) error {
	cancelled := ctx.Err()
	if x.pending < commitBytes && cancelled == nil {
		return nil
	}
	if err := x.commit(); err != nil {
		return err
	}
	return cancelled
}
