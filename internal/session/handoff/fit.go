package handoff

import "slices"

// A text is first given a little room, so that one long one pushes no others out, and later more.
const (
	minCut    = 200  // less than this of a text is not worth showing
	resultCut = 1500 // of a call's result
	firstCut  = 4000 // of a message, a reply or a paste
	secondCut = 8000 // of a result
)

// fit decides what is shown in so many bytes. Each step goes newest first, and takes what the earlier steps have left.
func (g *gatherer) fit(room int) {
	left := room
	for _, class := range []class{classMessage, classReply, classCall} {
		if g.found[class] > 0 {
			left -= len(g.gapMark(class, g.found[class], blankID))
		}
	}
	newest := slices.DeleteFunc(slices.Clone(g.entries), func(e *entry) bool { return !e.newest })
	step := func(limit int, entries []*entry, each int, classes ...class) {
		left -= allot(min(limit, left), entries, each, classes)
	}

	// The newest exchange and the newest results are sure of a small share.
	step(room/2, newest, room, classMessage)
	step(room/16, newest, resultCut, classReply)
	step(room/16, newest, resultCut, classPaste)
	step(room/8, g.entries, resultCut, classCall, classReport, classResult)

	step(room, g.entries, firstCut, classMessage)
	step(room, g.entries, room, classMessage)
	step(room/2, newest, room, classReply, classPaste)
	step(room, g.entries, firstCut, classReply)
	step(room, g.entries, room, classReply)
	step(room, g.entries, 0, classCall)
	step(room, g.entries, firstCut, classPaste)
	step(room, g.entries, room, classPaste)

	step(room, g.entries, resultCut, classReport)
	step(room, g.entries, resultCut, classResult)
	step(room, g.entries, room/4, classReport)
	step(room, g.entries, secondCut, classResult)
	step(room, g.entries, resultCut, classOldFailure)
	step(room, g.entries, room, classReport, classResult, classOldFailure)
}

// allot shows the entries of some classes, and up to each bytes of their texts of those classes. It returns how much of the limit that took.
func allot(limit int, entries []*entry, each int, classes []class) (spent int) {
	for _, e := range entries {
		if !e.shown && !slices.Contains(classes, e.class) {
			continue
		}
		cost, fits := e.grow(limit-spent, each, classes)
		spent += cost
		if !fits {
			break // What is left out of a class is thus all older than what is shown.
		}
	}
	return spent
}

// grow is give for one entry. It reports false if the limit kept any of it out.
func (e *entry) grow(limit, each int, classes []class) (cost int, fits bool) {
	wantsMore := func(p *part) bool {
		return slices.Contains(classes, p.class) && p.text != "" && min(each, p.size) > p.room
	}
	if e.shown && !slices.ContainsFunc(e.parts, wantsMore) {
		return 0, true
	}
	before, wasShown := e.size(), e.shown
	e.shown, fits = true, true
	for _, p := range e.parts {
		if !wantsMore(p) {
			continue
		}
		had := p.room
		p.room = min(each, p.size)
		if over := e.size() - before - limit; over > 0 {
			p.room, fits = p.room-over-maxCutMark, false
		}
		if !p.whole() && p.room < max(had, minCut) {
			p.room = had
		}
	}
	if !wasShown && (e.size() > limit || !fits && e.saysNothing()) {
		e.hide()
		return 0, false
	}
	return e.size() - before, fits
}

// saysNothing reports whether a message or a reply would show as a bare heading.
func (e *entry) saysNothing() bool {
	shows := func(p *part) bool { return p.room > 0 || p.class == classPaste }
	return e.class != classCall && len(e.parts) > 0 && !slices.ContainsFunc(e.parts, shows)
}

func (e *entry) hide() {
	e.shown = false
	for _, p := range e.parts {
		p.room = 0
	}
}

// maxCutMark is the most that cutting a text adds to its entry.
const maxCutMark = 110
