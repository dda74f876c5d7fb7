package transcript

import (
	"cmp"
	"slices"

	"tasuki/internal/chat"
)

// An order gives each block its slot on the screen. That is its index, except
// that a sub-agent's calls go under their parent.
type order struct {
	blocks []*chat.Block

	first, last int64 // the IDs at the ends of the blocks placed so far
	indexes     []int // by slot
	slots       []int // by index
	depths      []int // by index
	subAgents   map[string]*subAgent
}

// A subAgent is a sub-agent's call and the calls under it.
type subAgent struct {
	outer *subAgent
	depth int
	last  int // the index of its lowest block
}

// len places any new blocks, and counts them all. Only a change that is not at
// the end places them all again.
func (o *order) len() int {
	placed := len(o.slots)
	if placed > len(o.blocks) || placed > 0 && (o.blocks[0].ID != o.first || o.blocks[placed-1].ID != o.last) {
		o.indexes, o.slots, o.depths, o.subAgents = o.indexes[:0], o.slots[:0], o.depths[:0], nil
	}
	for i := len(o.slots); i < len(o.blocks); i++ {
		o.place(i)
		o.first, o.last = o.blocks[0].ID, o.blocks[i].ID
	}
	return len(o.blocks)
}

func (o *order) place(index int) {
	tool := o.blocks[index].Tool
	slot, depth := index, 0
	var parent *subAgent
	if tool != nil && tool.Parent != "" {
		parent = o.subAgents[tool.Parent]
	}
	if parent != nil {
		above := parent.last
		slot, depth = o.slots[above]+1, parent.depth+1
		for f := parent; f != nil && f.last == above; f = f.outer {
			f.last = index
		}
	}
	o.indexes, o.slots, o.depths = slices.Insert(o.indexes, slot, index), append(o.slots, 0), append(o.depths, depth)
	for ; slot < len(o.indexes); slot++ {
		o.slots[o.indexes[slot]] = slot
	}
	if tool != nil && tool.Kind == chat.ToolAgent {
		if o.subAgents == nil {
			o.subAgents = map[string]*subAgent{}
		}
		o.subAgents[tool.ID] = &subAgent{outer: parent, depth: depth, last: index}
	}
}

// at returns the block in a slot, or nil.
func (o *order) at(slot int) *chat.Block {
	if slot < 0 || slot >= o.len() {
		return nil
	}
	return o.blocks[o.indexes[slot]]
}

func (o *order) depth(slot int) int { return o.depths[o.indexes[slot]] }

// find returns the slot of a block or, if that is gone, of the next one.
func (o *order) find(id int64) (slot int, ok bool) {
	index, ok := slices.BinarySearchFunc(o.blocks, id, func(b *chat.Block, id int64) int { return cmp.Compare(b.ID, id) })
	if index == o.len() {
		return index, false
	}
	return o.slots[index], ok
}
