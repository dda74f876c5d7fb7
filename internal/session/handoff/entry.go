package handoff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
)

// A class is a kind of entry, or of text in one.
type class int

const (
	classMessage class = iota // what the user typed
	classReply
	classCall
	classPaste
	classReport     // a sub-agent's, or the output of the newest failure that still stands
	classResult     // any other output or diff
	classOldFailure // the output of a failed command that was run again
)

// An entry is a message, a reply or a call.
type entry struct {
	class        class
	heading      string
	parts        []*part
	recordFile   string // the record's file that has all of it
	moreInRecord bool   // That file has more than the parts do, however much of them is shown.
	newest       bool   // it is of the newest exchange
	shown        bool
}

// A part is one text of an entry.
type part struct {
	entry *entry
	class class
	text  string // all of it or, if no handoff could hold that, its two ends
	size  int    // of all of it
	label string // what stands for a paste that is left out
	room  int    // how many bytes of it are shown
}

func (p *part) whole() bool { return p.room >= p.size }

func (e *entry) whole() bool {
	return e.shown && !e.moreInRecord && !slices.ContainsFunc(e.parts, func(p *part) bool { return !p.whole() })
}

func openData(id string) string  { return "<data " + id + ">" }
func closeData(id string) string { return "</data " + id + ">" }

// write returns the entry in pieces, which can be measured without being copied.
func (e *entry) write(id string) []string {
	pieces := []string{"\n## ", e.heading}
	if e.class == classCall && !e.whole() {
		pieces = append(pieces, " [", e.recordFile, "]")
	}
	pieces = append(pieces, " ", id, "\n")
	for _, p := range e.parts {
		switch {
		case e.class != classCall:
			pieces = append(pieces, p.write()...)
		case p.room > 0:
			pieces = slices.Concat(pieces, []string{openData(id), "\n"}, p.write(), []string{"\n", closeData(id), "\n"})
		}
	}
	if e.class != classCall {
		pieces = append(pieces, "\n")
	}
	return pieces
}

func (p *part) write() []string {
	switch {
	case p.whole():
		return []string{p.text}
	case p.room == 0:
		return []string{p.label, " (left out: see ", p.entry.recordFile, ")"}
	default:
		return []string{chat.Head(p.text, p.room/2), "\n[… middle left out: see ", p.entry.recordFile, " …]\n", chat.Tail(p.text, p.room/2)}
	}
}

func (e *entry) size() (size int) {
	if !e.shown {
		return 0
	}
	for _, piece := range e.write(blankID) {
		size += len(piece)
	}
	return size
}

// gapMark stands before the oldest entry of a class that is shown, if there are older ones.
func (g *gatherer) gapMark(of class, count int, id string) string {
	name := map[class]string{classMessage: "messages of the user's", classReply: "replies", classCall: "calls"}[of]
	number := strconv.Itoa(count)
	if !g.foundAll {
		number += " or more"
	}
	return fmt.Sprintf("\n## [%s earlier %s left out: see %s] %s\n", number, name, IndexFile, id)
}

// body writes the entries that are shown, oldest first.
func (g *gatherer) body(id string) string {
	missing := map[class]int{classMessage: g.found[classMessage], classReply: g.found[classReply], classCall: g.found[classCall]}
	for _, e := range g.entries {
		if e.shown {
			missing[e.class]--
		}
	}
	var s strings.Builder
	mark := func(class class) {
		if missing[class] > 0 {
			s.WriteString(g.gapMark(class, missing[class], id))
			missing[class] = 0
		}
	}
	for _, e := range slices.Backward(g.entries) {
		if e.shown {
			mark(e.class)
			s.WriteString(strings.Join(e.write(id), ""))
		}
	}
	for _, class := range []class{classMessage, classReply, classCall} {
		mark(class)
	}
	return s.String()
}
