package history

import (
	"slices"
	"time"

	"tasuki/internal/agents"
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
	case chat.RecordReply, chat.RecordReasoning, chat.RecordTool, chat.RecordDecision, chat.RecordNotice:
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

// known is what a journal has of a native session.
type known struct {
	agent  string
	ids    map[string]bool // of its prompts and turns
	lived  map[string]bool // those of them that tasuki sent
	marked map[string]bool // the turns on other branches

	witnessed time.Time // the end of the last turn that the agent took in tasuki
	legacy    time.Time // the start of the last turn that a release imported without naming its delivery

	turn     []string // the ids of the turn that read is in
	nameless bool     // its delivery has none
	inLived  bool     // the newest message that has was asked about is one that tasuki sent
}

func newKnown(agent string) *known {
	return &known{agent: agent, ids: map[string]bool{}, lived: map[string]bool{}, marked: map[string]bool{}}
}

// read takes the journal's next record.
func (k *known) read(r chat.Record) {
	switch r.Type {
	case chat.RecordUserInput, chat.RecordTurnStart, chat.RecordDelivered:
		k.ids[r.ID], k.lived[r.ID], k.turn = true, true, append(k.turn, r.ID)
		k.nameless = k.nameless || r.Type == chat.RecordDelivered && r.ID == ""
	case chat.RecordNotice:
		k.marked[r.ID] = true
	case chat.RecordTurnEnd:
		for _, id := range k.turn {
			k.lived[id] = r.ID == ""
		}
		if r.Agent == k.agent && r.ID == "" {
			k.witnessed = r.Time
		} else if r.Agent == k.agent && k.nameless {
			k.legacy = r.Time
		}
		k.turn, k.nameless = nil, false
	default:
	}
}

// has reports whether the journal has a turn. It is asked about each in order.
func (k *known) has(turn agents.NativeTurn) bool {
	if turn.Kind == agents.NativeMessage && (turn.Prompt != "" || len(turn.Images) > 0) {
		k.inLived = k.lived[turn.ID]
	} else if k.inLived && !turn.Time.After(k.witnessed) {
		return true // tasuki saw it, as a part of its own turn or as one with no id
	}
	// That release gave some turns other ids, and their times to the second.
	return k.ids[turn.ID] || !k.legacy.IsZero() && !turn.Time.Truncate(time.Second).After(k.legacy)
}
