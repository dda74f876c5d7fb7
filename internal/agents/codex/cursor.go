package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"tasuki/internal/agents"
)

// A prompt is where a turn of ours begins in a rollout.
type prompt struct {
	id, text string
	kind     agents.NativeKind
	followUp bool // It carries an answer, and begins nothing.
	replaces bool // The compaction before it was Codex's own doing, to make room for it.
}

// A cursor follows Codex's turns through a rollout, and finds the prompts in them.
type cursor struct {
	turn      string
	messages  int // The turn has had this many from the user.
	reviewing bool
	compacted bool // The turn began with a compaction, and has had no message since.
}

// cursorKinds are the kinds of record that a cursor needs.
var cursorKinds = []recordKind{
	recordTurnStarted, recordTurnComplete, recordTurnAborted, recordUserMessage, recordReviewBegan, recordReviewEnded, recordCompacted, recordRolledBack,
}

// step takes the next record, and returns the prompt that it holds, if any.
func (c *cursor) step(r *record) (p prompt, found bool) {
	payload := &r.Payload
	turnID := cmp.Or(payload.TurnID, r.Timestamp.Format(time.RFC3339Nano)) // The oldest versions name no turn.
	switch r.kind() {
	case recordTurnStarted:
		if !c.reviewing {
			*c = cursor{turn: turnID}
		}
	case recordTurnComplete, recordTurnAborted:
		*c = cursor{}
	case recordReviewEnded:
		c.reviewing = false
	case recordReviewBegan:
		*c = cursor{turn: turnID, messages: 1, reviewing: true}
		return prompt{id: turnID, text: strings.TrimSpace("/" + reviewCommand + " " + payload.Item.Target.Instructions)}, true
	case recordCompacted:
		if c.messages == 0 && !c.compacted {
			c.compacted = true
			return prompt{id: cmp.Or(c.turn, turnID), kind: agents.NativeCompaction}, true
		}
	case recordUserMessage:
		if c.reviewing { // This is the reviewer's own prompt, and not the user's.
			break
		}
		p.id = cmp.Or(payload.ClientID, payload.Item.ClientID, payload.Item.ID, cmp.Or(c.turn, turnID)+"/"+strconv.Itoa(c.messages))
		p.text, p.followUp = cmp.Or(payload.Message, payload.Item.words()), strings.HasPrefix(p.id, followUpPrefix)
		p.replaces, c.compacted = c.compacted, false
		if c.messages > 0 {
			p.kind = agents.NativeSteer
		}
		if c.turn != "" {
			c.messages++
		}
		return p, true
	default:
	}
	return p, false
}
