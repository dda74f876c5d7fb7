package scrollback

import (
	"slices"

	"tasuki/internal/chat"
)

// The end of a conversation is cut once it is past either limit, and keeps about half of that.
const (
	maxBlocks = 400
	maxBytes  = 4 << 20
)

// A part is blocks that follow one another, with the way to the pages around them.
type part struct {
	chat.Transcript
	older, later chat.Cursor // zero at the start and at the end of the conversation
}

func newPart(page chat.Page) *part {
	p := &part{older: page.Older, later: page.Later}
	for _, r := range page.Records {
		p.Apply(r)
	}
	return p
}

func (p *part) hasOlder() bool { return p.older != chat.Cursor{} }

// beyond returns the way to the page before the part or after it, which is zero if there is none.
func (p *part) beyond(backward bool) chat.Cursor {
	if backward {
		return p.older
	}
	return p.later
}

// cutPoint returns the index of the first block to keep, or 0 for a part that is within the limits.
func (p *part) cutPoint() (cut int) {
	bytes := 0
	for i, b := range slices.Backward(p.Blocks) {
		bytes += size(b)
		count := len(p.Blocks) - i
		if cut == 0 && (count >= maxBlocks/2 || bytes >= maxBytes/2) && b.MayBeginPage {
			cut = i
		}
		if cut > 0 && (count > maxBlocks || bytes > maxBytes) {
			return cut
		}
	}
	return 0
}

// size is about how many bytes a block holds.
func size(b *chat.Block) int {
	return chat.Record{Text: b.Text, Segments: b.Segments, Tool: b.Tool}.Size()
}

// cutBefore takes the blocks before an index out, and returns them as a part of their own.
func (p *part) cutBefore(i int) *part {
	at := chat.Cursor{Seq: p.Blocks[i].ID}
	before := &part{older: p.older, later: at}
	before.Blocks = slices.Clone(p.Blocks[:i])
	p.Blocks, p.older = slices.Clone(p.Blocks[i:]), at
	return before
}

// reaches reports whether nothing lies between this part and a later one.
func (p *part) reaches(next *part) bool {
	return p.later == chat.Cursor{} || p.later.Seq >= next.older.Seq
}

// prepend takes in what a part that reaches this one has before it.
func (p *part) prepend(before *part) {
	if before.older.Seq >= p.older.Seq {
		return
	}
	blocks := slices.DeleteFunc(slices.Clone(before.Blocks), func(b *chat.Block) bool { return b.ID >= p.older.Seq })
	p.Blocks, p.older = append(blocks, p.Blocks...), before.older
}
