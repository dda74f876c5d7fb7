package native

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A Builder makes turns from the events that a live run would have given. A later record can finish
// a call or take turns back, so it keeps each turn until TakeFinished or Turns is called.
type Builder struct {
	Now time.Time // The time of the record that is being read.

	turns   []*agents.NativeTurn
	texts   map[string]*chat.Block // Replies and reasoning, by item.
	calls   map[string]*chat.Block // Tool calls, by id.
	running []*chat.Block          // The calls since the newest turn that is not a steer began.
	unread  int                    // The unreadable records that belong to no turn yet.
}

// Begin starts the next turn, and returns it.
func (b *Builder) Begin(turn agents.NativeTurn) *agents.NativeTurn {
	if len(b.turns) == 0 && turn.Kind == agents.NativeSteer {
		turn.Kind = agents.NativeMessage
	}
	if turn.Kind != agents.NativeSteer {
		b.stopCalls()
	}
	turn.Time = b.Now
	turn.Unread, b.unread = b.unread, 0
	b.turns = append(b.turns, &turn)
	return &turn
}

// Last returns the newest turn, or nil.
func (b *Builder) Last() *agents.NativeTurn {
	if len(b.turns) == 0 {
		return nil
	}
	return b.turns[len(b.turns)-1]
}

// stopCalls takes a call that has had no result as the sign of a turn that was cut off.
func (b *Builder) stopCalls() {
	for _, block := range b.running {
		if block.Tool.State == chat.ToolRunning {
			block.Tool.State = chat.ToolStopped
			b.Last().CutOff = b.Last().CutOff || block.Tool.Parent == ""
		}
	}
	b.running = nil
}

// TakeBack removes a turn and all that follow it.
func (b *Builder) TakeBack(first *agents.NativeTurn) {
	if at := slices.Index(b.turns, first); at >= 0 {
		for _, turn := range b.turns[at:] {
			b.unread += turn.Unread
		}
		b.turns, b.running = b.turns[:at], nil
	}
}

// Unread counts a record that could not be read.
func (b *Builder) Unread() {
	if turn := b.Last(); turn != nil {
		turn.Unread++
	} else {
		b.unread++
	}
}

// Add puts a block at the end of the newest turn.
func (b *Builder) Add(block *chat.Block) *chat.Block {
	turn := b.current()
	block.Time = b.Now
	turn.Blocks = append(turn.Blocks, block)
	return block
}

// current returns the newest turn. It begins one if the file has lost its first prompt.
func (b *Builder) current() *agents.NativeTurn {
	if len(b.turns) == 0 {
		b.Begin(agents.NativeTurn{ID: "start"})
	}
	return b.Last()
}

// Say adds a whole reply, or reasoning.
func (b *Builder) Say(kind chat.BlockKind, text string) {
	if text != "" {
		b.Add(&chat.Block{Kind: kind, Text: text})
	}
}

// Call returns the block of a call, or nil.
func (b *Builder) Call(id string) *chat.Block { return b.calls[id] }

// ForgetCall frees the id of a call that has ended, so that the next call with that id gets a block of its own.
func (b *Builder) ForgetCall(id string) { delete(b.calls, id) }

// Emit takes an event. One that is no part of a transcript is ignored.
func (b *Builder) Emit(event agents.Event) {
	if b.calls == nil {
		b.texts, b.calls = map[string]*chat.Block{}, map[string]*chat.Block{}
	}
	switch e := event.(type) {
	case agents.Text:
		if b.texts[e.Item] == nil {
			kind := chat.BlockReply
			if e.Reasoning {
				kind = chat.BlockReasoning
			}
			b.texts[e.Item] = b.Add(&chat.Block{Kind: kind, Report: e.Report})
		}
		b.texts[e.Item].Append(e.Delta)
	case agents.Retracted:
		turn := b.current()
		turn.Blocks = slices.DeleteFunc(turn.Blocks, func(block *chat.Block) bool { return block == b.texts[e.Item] })
	case agents.ToolChanged:
		block := b.calls[e.Tool.ID]
		if block == nil {
			block = b.Add(&chat.Block{Kind: chat.BlockTool})
			b.calls[e.Tool.ID] = block
			b.running = append(b.running, block)
		}
		block.Tool, block.Text = &e.Tool, cmp.Or(e.Output, block.Text)
	case agents.ToolOutput:
		if block := b.calls[e.ID]; block != nil {
			block.Append(e.Delta)
		}
	case agents.Noted:
		b.Add(&chat.Block{Kind: chat.BlockNotice, Notice: &e.Notice})
	case agents.Todos:
		b.current().Todos = append([]chat.Todo{}, e.Items...)
	case agents.Expanded:
		b.current().Body = e.Body
	}
}

// TakeFinished returns the oldest turns, as far as no later record can change them, and lets go of them.
// It keeps the newest two, so the caller may still take one back and then add to the one before it.
// The caller tells with changesLater whether a record that is yet to be read will change a call.
func (b *Builder) TakeFinished(changesLater func(callID string) bool) []agents.NativeTurn {
	isOpen := func(block *chat.Block) bool {
		return block.Tool != nil && (block.Tool.State == chat.ToolRunning || changesLater(block.Tool.ID))
	}
	count := 0
	for count < len(b.turns)-2 && !slices.ContainsFunc(b.turns[count].Blocks, isOpen) {
		count++
	}
	return b.take(count)
}

// Turns ends the reading, and returns the turns that are left.
func (b *Builder) Turns() []agents.NativeTurn {
	b.stopCalls()
	if b.unread > 0 {
		lost := b.unread
		b.unread = 0
		b.current().Unread += lost
	}
	return b.take(len(b.turns))
}

// take removes the oldest turns, and returns those that have anything in them. A call of theirs that has not ended never will.
func (b *Builder) take(count int) (turns []agents.NativeTurn) {
	taken := map[*chat.Block]bool{}
	for _, turn := range b.turns[:count] {
		for _, block := range turn.Blocks {
			taken[block] = true
			if call := block.Tool; call != nil && (call.State == chat.ToolRunning || call.State == chat.ToolBackground) {
				call.State = chat.ToolStopped
			}
		}
		if !isEmpty(turn) {
			turns = append(turns, *turn)
		}
	}
	if count > 0 {
		isTaken := func(_ string, block *chat.Block) bool { return taken[block] }
		maps.DeleteFunc(b.texts, isTaken)
		maps.DeleteFunc(b.calls, isTaken)
		b.turns = slices.Delete(b.turns, 0, count)
	}
	return turns
}

func isEmpty(turn *agents.NativeTurn) bool {
	hasContent := turn.Prompt != "" || len(turn.Images) > 0 || len(turn.Blocks) > 0 || turn.Todos != nil
	return !hasContent && turn.Unread == 0 && turn.Kind != agents.NativeCompaction
}

// Sequence makes the result of agents.Agent.Turns from a function that reads them all.
func Sequence(read func() ([]agents.NativeTurn, error)) iter.Seq2[agents.NativeTurn, error] {
	return func(yield func(agents.NativeTurn, error) bool) {
		turns, err := read()
		if err != nil {
			yield(agents.NativeTurn{}, err)
			return
		}
		for _, turn := range turns {
			if !yield(turn, nil) {
				return
			}
		}
	}
}
