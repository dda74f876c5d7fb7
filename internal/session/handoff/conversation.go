package handoff

import (
	"fmt"
	"slices"
	"strings"

	"tasuki/internal/chat"
)

// A class is a kind of text. Over budget, classes are given up in this order.
type class int

const (
	pasted class = iota
	replied
	typed
)

// minCut is what a paste or a reply of the newest exchange keeps of its two ends.
const minCut = 1000

type part struct {
	class class
	text  string
	label string // what stands for a paste that is given up
}

// An entry is one message, or a gap where some were.
type entry struct {
	speaker string
	class   class
	parts   []part
	gap     int
}

func (e entry) heading(id string) string {
	if e.gap > 0 {
		return fmt.Sprintf("\n## [%d left out] %s\n", e.gap, id)
	}
	return "\n## " + e.speaker + " " + id + "\n"
}

func (e entry) size() int {
	size := len(e.heading(blankID))
	for _, p := range e.parts {
		size += len(p.text)
	}
	return size + len("\n")
}

func size(entries []entry) (total int) {
	for _, e := range entries {
		total += e.size()
	}
	return total
}

// typedSize is the size of the entries with all but the user's typing given up.
func typedSize(entries []entry) (total int) {
	for _, e := range entries {
		if e.class != typed {
			continue
		}
		total += e.size() + entry{gap: len(entries)}.size()
		for _, p := range e.parts {
			if p.class == pasted {
				total -= max(len(p.text)-len(p.label), 0)
			}
		}
	}
	return total
}

// A conversation is the user's and the agents' words, in order.
type conversation struct {
	older, newest []entry // newest is the last message and what answered it
	olderSize     int
	messages      int
	abridged      bool
}

func (c *conversation) add(block *chat.Block, budget int) {
	var e entry
	switch {
	case block.Kind == chat.BlockUser:
		e = entry{speaker: "User", class: typed}
		for _, s := range block.Segments {
			e.parts = append(e.parts, c.part(s))
		}
	case block.Kind == chat.BlockReply && strings.TrimSpace(block.Text) != "":
		e = entry{speaker: chat.AgentTitle(block.Agent), class: replied}
		e.parts = []part{{class: replied, text: c.unnested(block.Text)}}
		if block.CutOff {
			e.speaker += " (cut off here)"
		}
	default:
		return
	}
	if block.Kind == chat.BlockUser && !block.Steer {
		c.olderSize += size(c.newest)
		c.older, c.newest = append(c.older, c.newest...), nil
		if c.olderSize > 4*budget { // what is given up now would be at the end too
			c.shrinkOlder(budget)
		}
	}
	c.newest = append(c.newest, e)
	c.messages++
}

func (c *conversation) part(s chat.Segment) part {
	switch s.Kind {
	case chat.SegmentPaste:
		return part{class: pasted, text: c.unnested(s.Text), label: s.Label() + " (left out)"}
	case chat.SegmentFile, chat.SegmentImage:
		return part{class: typed, text: fmt.Sprintf("[%s %s]", s.Kind, s.Path)}
	default:
		return part{class: typed, text: c.unnested(s.Text)}
	}
}

func (c *conversation) unnested(text string) string {
	text, removed := withoutHandoffs(text)
	c.abridged = c.abridged || removed
	return text
}

// fit gives up text until the conversation takes at most room bytes. The newest
// exchange comes first, except that its pastes and replies make way for what
// the user typed earlier, down to half the room.
func (c *conversation) fit(room int) {
	allowed := room
	if len(c.older) > 0 {
		gap := entry{gap: c.messages}.size()
		allowed = min(max(room-typedSize(c.older)-gap, room/2, typedSize(c.newest)), room-gap)
	}
	c.shrinkNewest(allowed)
	c.shrinkOlder(room - size(c.newest))
}

// shrinkNewest cuts the middle out of long texts before it gives any up, and keeps the last one.
func (c *conversation) shrinkNewest(room int) {
	excess, least := size(c.newest)-room, min(minCut, room/4)
	if excess <= 0 {
		return
	}
	c.abridged = true
	excess = cut(c.newest, pasted, excess, least)
	excess = cut(c.newest, replied, excess, least)
	excess = label(c.newest, excess)
	last := len(c.newest) - 1
	kept, excess := giveUp(c.newest[:last], replied, excess)
	c.newest = slices.Replace(c.newest, 0, last, kept...)
	cut(c.newest, typed, excess, least)
}

func (c *conversation) shrinkOlder(room int) {
	excess := c.olderSize - room
	if excess <= 0 || len(c.older) == 0 {
		return
	}
	c.abridged = true
	excess = label(c.older, excess)
	c.older, excess = giveUp(c.older, replied, excess)
	c.older, excess = giveUp(c.older, typed, excess)
	c.olderSize = excess + room
}

// cut, label and giveUp each save up to excess bytes, oldest first, and return what is still too much.

func cut(entries []entry, class class, excess, least int) int {
	for _, e := range entries {
		for i, p := range e.parts {
			if keep := max(len(p.text)-excess, least); p.class == class && keep < len(p.text) {
				e.parts[i].text = cutMiddle(p.text, keep)
				excess -= len(p.text) - len(e.parts[i].text)
			}
		}
	}
	return excess
}

func label(entries []entry, excess int) int {
	for _, e := range entries {
		for i, p := range e.parts {
			if excess > 0 && p.class == pasted && len(p.label) < len(p.text) {
				e.parts[i].text = p.label
				excess -= len(p.text) - len(p.label)
			}
		}
	}
	return excess
}

func giveUp(entries []entry, class class, excess int) ([]entry, int) {
	var kept []entry
	for _, e := range entries {
		over := excess > 0
		if excess -= e.size(); over && e.gap == 0 && e.class == class {
			e = entry{gap: 1}
		}
		if last := len(kept) - 1; e.gap > 0 && last >= 0 && kept[last].gap > 0 {
			excess -= kept[last].size()
			e.gap += kept[last].gap
			kept = kept[:last]
		}
		excess += e.size()
		kept = append(kept, e)
	}
	return kept, excess
}

// write gives the text. An exchange of very many steers is still too large
// after fit, and is cut as a whole.
func (c *conversation) write(id string, room int) string {
	var s strings.Builder
	for _, entries := range [][]entry{c.older, c.newest} {
		for _, e := range entries {
			s.WriteString(e.heading(id))
			for _, p := range e.parts {
				s.WriteString(p.text)
			}
			s.WriteString("\n")
		}
	}
	c.abridged = c.abridged || s.Len() > room
	return cutMiddle(s.String(), room)
}

// cutMiddle shortens text to at most size bytes, keeping its two ends.
func cutMiddle(text string, size int) string {
	const mark = "\n[… middle left out …]\n"
	if len(text) <= size {
		return text
	}
	end := (size - len(mark)) / 2
	return chat.Head(text, end) + mark + chat.Tail(text, end)
}
