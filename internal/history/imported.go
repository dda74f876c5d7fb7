package history

import (
	"slices"

	"tasuki/internal/chat"
)

// imported follows the newest turn that an import has written to a journal. The
// CLI may have been in the middle of it, which no CLI's store shows for certain.
type imported struct {
	id     string
	end    int64 // the seq of its turn_end
	cutOff bool

	open   []chat.Record // its blocks that can still be replaced
	closed int           // how many cannot, since the conversation has gone on from them

	reading []chat.Record // the blocks of the turn that read is in
}

// read takes the journal's next record.
func (t *imported) read(r chat.Record) {
	switch r.Type {
	case chat.RecordUserInput, chat.RecordTurnStart:
		t.closed, t.open, t.reading = t.closed+len(t.open), nil, nil
	case chat.RecordRetract:
		t.open = slices.DeleteFunc(t.open, func(block chat.Record) bool { return block.Seq == r.Ref })
	case chat.RecordReply, chat.RecordReasoning, chat.RecordTool, chat.RecordNotice:
		t.reading = append(t.reading, r)
	case chat.RecordTurnEnd:
		if r.ID == "" {
			return
		}
		if r.ID != t.id {
			t.closed = 0
		}
		t.id, t.end, t.cutOff, t.open = r.ID, r.Seq, r.Status != chat.StatusCompleted, t.reading
	default:
	}
}

// lags reports whether the turn, as the CLI has it now, has got further.
func (t *imported) lags(blocks []chat.Record, cutOff bool) bool {
	if len(blocks) <= t.closed || len(blocks) < t.closed+len(t.open) {
		return false
	}
	return cutOff != t.cutOff || !slices.EqualFunc(t.open, blocks[t.closed:], func(was, now chat.Record) bool {
		return was.Type == now.Type && was.Text == now.Text && (was.Tool == nil || now.Tool == nil || was.Tool.State == now.Tool.State)
	})
}
