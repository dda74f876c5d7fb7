package history

import (
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// newestImport follows the newest turn that an import has written to a journal. The
// CLI may have been in the middle of it, which no CLI's store shows for certain.
type newestImport struct {
	id     string
	end    int64 // the seq of its turn_end
	cutOff bool

	open   []chat.Record // its blocks that can still be replaced
	closed int           // how many cannot, since the conversation has gone on from them

	reading []chat.Record // the blocks of the turn whose records are being read
}

// read takes the journal's next record.
func (t *newestImport) read(r chat.Record) {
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

// isBehind reports whether the turn, as the CLI has it now, has got further.
func (t *newestImport) isBehind(blocks []chat.Record, cutOff bool) bool {
	if len(blocks) <= t.closed || len(blocks) < t.closed+len(t.open) {
		return false
	}
	return cutOff != t.cutOff || !slices.EqualFunc(t.open, blocks[t.closed:], func(was, now chat.Record) bool {
		return was.Type == now.Type && was.Text == now.Text && (was.Tool == nil || now.Tool == nil || was.Tool.State == now.Tool.State)
	})
}

// knownTurns is what a journal has of a native session.
type knownTurns struct {
	agent         string
	ids           map[string]bool // of its prompts and turns
	sentByTasuki  map[string]bool // those of them that tasuki sent
	otherBranches map[string]bool // the turns on other branches

	lastOwnTurnEnd time.Time // the end of the last turn that the agent took in tasuki
	lastLegacyTurn time.Time // the start of the last turn that a release imported without naming its delivery

	turn               []string // the ids of the turn whose records are being read
	deliveredWithoutID bool     // That turn's delivered record has no id.
	inOwnTurn          bool     // The last message that was passed to has is one that tasuki sent.
}

func newKnownTurns(agent string) *knownTurns {
	return &knownTurns{agent: agent, ids: map[string]bool{}, sentByTasuki: map[string]bool{}, otherBranches: map[string]bool{}}
}

// read takes the journal's next record.
func (k *knownTurns) read(r chat.Record) {
	switch r.Type {
	case chat.RecordUserInput, chat.RecordTurnStart, chat.RecordDelivered:
		k.ids[r.ID], k.sentByTasuki[r.ID], k.turn = true, true, append(k.turn, r.ID)
		k.deliveredWithoutID = k.deliveredWithoutID || r.Type == chat.RecordDelivered && r.ID == ""
	case chat.RecordNotice:
		k.otherBranches[r.ID] = true
	case chat.RecordTurnEnd:
		for _, id := range k.turn {
			k.sentByTasuki[id] = r.ID == ""
		}
		if r.Agent == k.agent && r.ID == "" {
			k.lastOwnTurnEnd = r.Time
		} else if r.Agent == k.agent && k.deliveredWithoutID {
			k.lastLegacyTurn = r.Time
		}
		k.turn, k.deliveredWithoutID = nil, false
	default:
	}
}

// has reports whether the journal has a turn. It has to be called for each turn, in order.
func (k *knownTurns) has(turn agents.NativeTurn) bool {
	if turn.Kind == agents.NativeMessage && (turn.Prompt != "" || len(turn.Images) > 0) {
		k.inOwnTurn = k.sentByTasuki[turn.ID]
	} else if k.inOwnTurn && !turn.Time.After(k.lastOwnTurnEnd) {
		return true // tasuki saw it, as a part of its own turn or as one with no id.
	}
	// The release that imported without naming deliveries gave some turns other ids, and their times to the second.
	return k.ids[turn.ID] || !k.lastLegacyTurn.IsZero() && !turn.Time.Truncate(time.Second).After(k.lastLegacyTurn)
}
