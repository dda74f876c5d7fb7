package chat

import (
	"cmp"
	"slices"
)

// A Transcript is the fold of records into blocks, the same for a live session
// and a reopened one. It keeps undone blocks: State.Hidden says which they are.
type Transcript struct {
	Blocks []*Block // by rising ID

	turnEnded int64
	ending    *Block // the last of the turn that has just ended
}

// Fold returns the blocks of some records.
func Fold(records []Record) []*Block {
	var t Transcript
	for _, r := range records {
		t.Apply(r)
	}
	return t.Blocks
}

var blockKinds = map[RecordType]BlockKind{
	RecordUserInput: BlockUser,
	RecordReply:     BlockReply,
	RecordReasoning: BlockReasoning,
	RecordTool:      BlockTool,
	RecordDecision:  BlockDecision,
	RecordNotice:    BlockNotice,
	RecordOpinion:   BlockOpinion,
	RecordSwitch:    BlockSwitch,
}

// BeginsBlock reports whether the record is the first of a block.
func (r Record) BeginsBlock() bool { return blockKinds[r.Type] != "" && r.Ref == 0 }

// MayBeginPage reports whether a conversation can be cut before the record. A turn's last
// reply or call stays on the page of its end, unless megabytes of reasoning come between.
func (r Record) MayBeginPage() bool {
	return r.OpensExchange() || r.BeginsBlock() && (r.Type == RecordReply || r.Type == RecordTool || r.Continues)
}

// Apply folds one record into the transcript.
func (t *Transcript) Apply(r Record) {
	switch {
	case !r.Usable():
	case r.BeginsBlock():
		t.Blocks = append(t.Blocks, &Block{
			ID: r.Seq, Kind: blockKinds[r.Type], Agent: r.Agent, Time: r.Time, Segments: r.Segments, Steer: r.Steer, Report: r.Report,
			Text: r.Text, Question: r.Question, Tool: r.Tool, Decision: r.Decision, Notice: r.Notice, HandoffSize: r.HandoffSize,
			MayBeginPage: r.MayBeginPage(),
		})
	case r.Type == RecordText, r.Type == RecordTool, r.Type == RecordRetract, r.Type == RecordLeft:
		t.amend(r)
	case r.Type == RecordDelivered && r.HandoffSize != nil && r.HandoffSize.Bytes > 0:
		t.noteHandoff(r.HandoffSize)
	case r.Type == RecordTurnStart:
		t.ending = nil
	case r.Type == RecordTurnEnd:
		t.endTurn(r)
		t.turnEnded = r.Seq
	case r.Type == RecordChanged && t.ending != nil:
		t.ending.Ended = &Ending{t.ending.Ended.Duration, *r.Changed}
		t.ending.Rev++
	}
}

func (t *Transcript) amend(r Record) {
	i, found := slices.BinarySearchFunc(t.Blocks, r.Ref, func(b *Block, id int64) int { return cmp.Compare(b.ID, id) })
	if !found {
		return
	}
	b := t.Blocks[i]
	b.Rev++
	switch r.Type {
	case RecordRetract:
		t.Blocks = slices.Delete(t.Blocks, i, i+1)
	case RecordLeft:
		b.Left = r.Left
	case RecordTool:
		b.Tool, b.Text = r.Tool, cmp.Or(r.Text, b.Text)
	default:
		b.Append(r.Text)
	}
}

// noteHandoff notes a handoff's size on the message that it went with or, if a
// turn went on without one, on the switch.
func (t *Transcript) noteHandoff(size *HandoffSize) {
	for _, b := range slices.Backward(t.lastExchange()) {
		if b.Kind == BlockSwitch || b.OpensExchange() {
			b.HandoffSize = size
			b.Rev++
			return
		}
	}
}

// lastExchange returns the blocks from the message that opened the newest exchange.
func (t *Transcript) lastExchange() []*Block {
	for i, b := range slices.Backward(t.Blocks) {
		if b.OpensExchange() {
			return t.Blocks[i:]
		}
	}
	return t.Blocks
}

// endTurn stops every call that still runs, and marks where the turn got to.
func (t *Transcript) endTurn(end Record) {
	var last *Block
	for _, b := range t.lastExchange() {
		if b.Tool != nil && b.Tool.State == ToolRunning {
			stopped := *b.Tool
			stopped.State = ToolStopped
			b.Tool = &stopped
			b.Rev++
		}
		if b.Kind == BlockUser || b.Kind == BlockReply || b.Kind == BlockTool {
			last = b
		}
	}
	if last == nil || last.ID <= t.turnEnded {
		return
	}
	last.CutOff = end.Status != StatusCompleted
	last.Rev++
	if last.Kind != BlockUser && end.Took > 0 { // Nobody timed an imported turn, or one whose host was killed.
		last.Ended, t.ending = &Ending{Duration: end.Took}, last
	}
}
