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
	for _, class := range []class{typed, replied, called} {
		if g.found[class] > 0 {
			left -= len(g.gapMark(class, g.found[class], blankID))
		}
	}
	newest := slices.DeleteFunc(slices.Clone(g.entries), func(e *entry) bool { return !e.newest })
	step := func(limit int, entries []*entry, each int, classes ...class) {
		left -= give(min(limit, left), entries, each, classes)
	}

	// The newest exchange and the newest results are sure of a small share.
	step(room/2, newest, room, typed)
	step(room/16, newest, resultCut, replied)
	step(room/16, newest, resultCut, pasted)
	step(room/8, g.entries, resultCut, called, report, result)

	step(room, g.entries, firstCut, typed)
	step(room, g.entries, room, typed)
	step(room/2, newest, room, replied, pasted)
	step(room, g.entries, firstCut, replied)
	step(room, g.entries, room, replied)
	step(room, g.entries, 0, called)
	step(room, g.entries, firstCut, pasted)
	step(room, g.entries, room, pasted)

	step(room, g.entries, resultCut, report)
	step(room, g.entries, resultCut, result)
	step(room, g.entries, room/4, report)
	step(room, g.entries, secondCut, result)
	step(room, g.entries, resultCut, overtaken)
	step(room, g.entries, room, report, result, overtaken)
}

// give shows the entries of some classes, and up to each bytes of their texts of those classes. It returns how much of the limit that took.
func give(limit int, entries []*entry, each int, classes []class) (spent int) {
	for _, e := range entries {
		if !e.shown && !slices.Contains(classes, e.class) {
			continue
		}
		cost, fits := e.grow(limit-spent, each, classes)
		spent += cost
		if !fits {
			break // so that what is left out of a class is all older than what is shown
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
	shows := func(p *part) bool { return p.room > 0 || p.class == pasted }
	return e.class != called && len(e.parts) > 0 && !slices.ContainsFunc(e.parts, shows)
}

func (e *entry) hide() {
	e.shown = false
	for _, p := range e.parts {
		p.room = 0
	}
}

// maxCutMark is the most that cutting a text adds to its entry.
const maxCutMark = 110
