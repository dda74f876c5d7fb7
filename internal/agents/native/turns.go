package native

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A Builder makes turns from the events that a live run would have given. None is
// final before the end, since a later record can finish a call or take turns back.
type Builder struct {
	Now time.Time // of the record that is being read

	turns   []*agents.NativeTurn
	texts   map[string]*chat.Block // by item
	calls   map[string]*chat.Block // by id
	running []*chat.Block          // the calls since the turn began
	unread  int                    // before the first turn
}

// Begin starts the next turn, and returns it.
func (b *Builder) Begin(turn agents.NativeTurn) *agents.NativeTurn {
	if len(b.turns) == 0 && turn.Kind == agents.NativeSteer {
		turn.Kind = agents.NativeMessage
	}
	if turn.Kind != agents.NativeSteer {
		b.stopCalls()
	}
	turn.Time, turn.Unread, b.unread = b.Now, b.unread, 0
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
	block.Time, turn.Blocks = b.Now, append(turn.Blocks, block)
	return block
}

func (b *Builder) current() *agents.NativeTurn {
	if len(b.turns) == 0 { // its prompt has been lost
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

// Emit takes an event. One that is no part of a transcript is ignored.
func (b *Builder) Emit(event agents.Event) {
	if b.calls == nil {
		b.texts, b.calls = map[string]*chat.Block{}, map[string]*chat.Block{}
	}
	switch e := event.(type) {
	case agents.Text:
		if b.texts[e.Item] == nil {
			kind := map[bool]chat.BlockKind{false: chat.BlockReply, true: chat.BlockReasoning}[e.Reasoning]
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
			b.calls[e.Tool.ID], b.running = block, append(b.running, block)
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

// Turns ends the reading, and returns the turns that have anything in them.
func (b *Builder) Turns() (turns []agents.NativeTurn) {
	b.stopCalls()
	for _, block := range b.calls {
		if block.Tool.State == chat.ToolRunning || block.Tool.State == chat.ToolBackground {
			block.Tool.State = chat.ToolStopped
		}
	}
	if b.unread > 0 {
		lost := b.unread
		b.unread = 0
		b.current().Unread += lost
	}
	for _, turn := range b.turns {
		if turn.Prompt != "" || turn.Kind == agents.NativeCompaction || turn.Todos != nil || len(turn.Images)+len(turn.Blocks)+turn.Unread > 0 {
			turns = append(turns, *turn)
		}
	}
	return turns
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
