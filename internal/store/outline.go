package store

import (
	"iter"
	"math"
	"slices"

	"tasuki/internal/chat"
)

// An Outline is a journal as it was when it was opened, for a reader that wants only some of its
// blocks. It finds each block's records without decoding them, so a huge exchange costs no memory.
type Outline struct {
	State  chat.State
	source *source
	end    int64
}

// Outline opens the session's outline, which has to be closed.
func (f *Folder) Outline() (*Outline, error) {
	src, err := f.openJournal()
	if err != nil {
		return nil, err
	}
	page, err := src.state()
	if err != nil {
		src.Close()
		return nil, err
	}
	return &Outline{page.State, src, page.End}, nil
}

// Close closes the journal. The outline's items cannot be read afterwards.
func (o *Outline) Close() error { return o.source.Close() }

// Size returns the journal's size in bytes.
func (o *Outline) Size() int64 { return o.end }

// FirstMessage returns the first message that has not been undone, or nil.
func (o *Outline) FirstMessage() ([]chat.Segment, error) {
	for e, err := range o.source.scan(0) {
		if err != nil || e.OpensExchange() && !o.State.Hidden(e.Seq) {
			return e.Segments, err
		}
	}
	return nil, nil
}

// Backward yields the blocks that have not been undone, and what each turn changed, newest first.
func (o *Outline) Backward() iter.Seq2[chat.Item, error] {
	return func(yield func(chat.Item, error) bool) {
		walk := backwardWalk{source: o.source, amendments: map[int64][]line{}, last: math.MaxInt64, beforeLast: math.MaxInt64}
		for e, err := range o.source.heads(o.end) {
			var item chat.Item
			if err == nil && walk.inOrder(e) {
				item = walk.take(e)
			}
			if err != nil {
				yield(chat.Item{}, err)
				return
			}
			if item.ID != 0 && !o.State.Hidden(item.ID) && !yield(item, nil) {
				return
			}
		}
	}
}

// A backwardWalk remembers what later records have said of the blocks that it is yet to reach.
type backwardWalk struct {
	source           *source
	last, beforeLast int64
	amendments       map[int64][]line // by the block that they refer to, newest first
	retracted        []int64
	ended            bool  // A turn of this exchange ended later, which stopped its calls.
	end              *line // that turn's turn_end, until its last block is reached
}

// inOrder leaves out a record that is there twice. One seq that damage has lowered hides no other.
func (w *backwardWalk) inOrder(e entry) bool {
	switch {
	case !e.visible(), e.Seq == w.last, e.Seq >= w.beforeLast:
		return false
	case e.Seq < w.last:
		w.beforeLast = w.last
	}
	w.last = e.Seq
	return true
}

// take returns the item that a record begins, if it begins one.
func (w *backwardWalk) take(e entry) chat.Item {
	at := line{start: e.start, end: e.end}
	switch {
	case e.Type == chat.RecordTurnEnd:
		w.ended, w.end = true, &line{start: e.start, end: e.end}
	case e.Type == chat.RecordRetract:
		w.retracted = append(w.retracted, e.Ref)
	case e.Ref != 0 && (e.Type == chat.RecordText || e.Type == chat.RecordTool):
		w.amendments[e.Ref] = append(w.amendments[e.Ref], at)
	case (e.BeginsBlock() || e.Type == chat.RecordChanged) && !slices.Contains(w.retracted, e.Seq):
		return w.item(e, append(w.amendments[e.Seq], at))
	}
	return chat.Item{}
}

func (w *backwardWalk) item(first entry, lines []line) chat.Item {
	item, source, ended := chat.Item{ID: first.Seq, Type: first.Type}, w.source, w.ended
	var turnEnd *line
	if first.Type == chat.RecordUserInput || first.Type == chat.RecordReply || first.Type == chat.RecordTool {
		turnEnd, w.end = w.end, nil
	}
	delete(w.amendments, first.Seq)
	if first.OpensExchange() {
		w.ended, w.retracted = false, nil
	}
	for _, l := range lines {
		item.Size += l.end - l.start
	}
	item.Read = func() (*chat.Block, error) {
		block, err := source.block(lines)
		if block.Tool != nil && block.Tool.State == chat.ToolRunning && ended {
			block.Tool.State = chat.ToolStopped
		}
		if err != nil || turnEnd == nil {
			return block, err
		}
		end, err := source.read(*turnEnd)
		block.CutOff = end.Status != chat.StatusCompleted
		return block, err
	}
	return item
}

// block folds the records of one block, which are given newest first. If the first is damaged, the block has no kind.
func (s *source) block(lines []line) (*chat.Block, error) {
	var t chat.Transcript
	for _, l := range slices.Backward(lines) {
		e, err := s.read(l)
		switch {
		case err != nil:
			return &chat.Block{}, err
		case e.Type == chat.RecordChanged:
			return &chat.Block{ID: e.Seq, Ended: &chat.Ending{Changed: *e.Changed}}, nil
		}
		t.Apply(e.Record)
	}
	if len(t.Blocks) == 0 {
		return &chat.Block{}, nil
	}
	return t.Blocks[0], nil
}

// Messages returns the messages that open an exchange and have not been undone, oldest first.
func (f *Folder) Messages() (messages []chat.Record, err error) {
	o, err := f.Outline()
	if err != nil {
		return nil, err
	}
	defer o.Close()
	for e, err := range o.source.heads(o.end) {
		if err == nil && e.OpensExchange() && !o.State.Hidden(e.Seq) {
			e, err = o.source.read(line{start: e.start, end: e.end})
		}
		if err != nil {
			return nil, err
		}
		if e.OpensExchange() && e.Segments != nil {
			messages = append(messages, e.Record)
		}
	}
	slices.Reverse(messages)
	return messages, nil
}
