package tui

import (
	"time"

	"tasuki/internal/tui/panel"
)

const (
	// typingPause is how long after typing a request leaves the keyboard alone.
	typingPause = time.Second
	// answerPause keeps a key that was meant for something else from answering a request.
	answerPause = 300 * time.Millisecond
)

// A focus is the part of a chat that has the keyboard.
type focus int

const (
	onDraft focus = iota
	onMenu        // The draft still takes text.
	onTranscript
	onPanel
	onDialog
)

// A keyboard holds a chat's focus. Only the methods in this file change it, and only Update calls them.
type keyboard struct {
	focus     focus
	panelFrom time.Time // The panel does not take the focus by itself before this.
	seen      contents

	// Some keys mean more straight after another. count numbers the keys and pastes
	// from 1, and each of the others holds the number of the last key of its kind.
	count, backslashAt, quitAt, escapeAt, warnedAt int
}

// contents is what a chat has that could take the focus.
type contents struct {
	dialog, menu bool
	blockFocused bool // in the transcript
	panel        panel.Subject
	draftRev     int
}

// follow moves the focus to what has opened, and away from what has gone.
func (k *keyboard) follow(c contents, now time.Time) {
	edited, panelChanged := c.draftRev != k.seen.draftRev, c.panel != k.seen.panel
	if edited {
		k.delayPanel(now.Add(typingPause))
	}
	if panelChanged && k.seen.panel != (panel.Subject{}) { // An Enter for the last one must not answer this.
		k.delayPanel(now.Add(answerPause))
	}
	k.seen = c
	switch {
	case c.dialog:
		k.moveTo(onDialog, now)
	case c.blockFocused:
		k.moveTo(onTranscript, now)
	case k.focus == onPanel && !panelChanged && !edited:
	case c.menu:
		k.moveTo(onMenu, now)
	default:
		k.moveTo(onDraft, now)
	}
}

// moveTo has the panel wait after any move, since the key that caused it may be repeated.
func (k *keyboard) moveTo(to focus, now time.Time) {
	if to != k.focus {
		k.focus = to
		k.delayPanel(now.Add(answerPause))
	}
}

func (k *keyboard) delayPanel(until time.Time) {
	if until.After(k.panelFrom) {
		k.panelFrom = until
	}
}

// enterPanel gives the panel the focus at the user's wish.
func (k *keyboard) enterPanel() { k.focus = onPanel }

// leavePanel makes the panel wait for the focus anew.
func (k *keyboard) leavePanel(now time.Time) {
	if k.focus == onPanel {
		k.focus = onDraft
	}
	k.delayPanel(now.Add(answerPause))
}

// offerToPanel gives a panel that is about to be drawn the focus, unless the user has
// typed too lately. It then returns when to offer again, and otherwise the zero time.
func (k *keyboard) offerToPanel(now time.Time) (again time.Time) {
	if now.Before(k.panelFrom) {
		return k.panelFrom
	}
	k.focus = onPanel
	return time.Time{}
}

// isRightAfter reports whether the key in hand comes straight after the one with that number.
func (k *keyboard) isRightAfter(number int) bool { return number > 0 && number == k.count-1 }
