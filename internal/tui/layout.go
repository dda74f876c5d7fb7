package tui

import (
	"time"

	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/menu"
	"tasuki/internal/tui/screens"
	"tasuki/internal/tui/status"
	"tasuki/internal/tui/transcript"
)

const (
	barRows       = 2 // the header and the footer
	maxFlashRows  = 3
	minDialogRows = 12 // A dialog that would have fewer takes more of the screen.
	paddedHeight  = 20 // From this height on, a blank row sets the transcript off above and below.
)

// surroundings are what a chat's layout depends on beyond the chat.
type surroundings struct {
	width, height int
	now           time.Time
	keysWaiting   bool // They were pressed before this frame could be seen.
	othersWaiting int
}

// A layout is where a chat's parts are, from the top down. View draws it, and the mouse points into it.
type layout struct {
	width, height int

	padding    int
	transcript band
	welcome    []string // in place of an empty transcript
	notes      []string // the activity and the flash
	box        band
	dialog     *dialog.Dialog // in the box
	draft      band
}

// A band is some rows of the screen.
type band struct{ top, rows int }

func (b band) holds(y int) bool { return y >= b.top && y < b.end() }
func (b band) end() int         { return b.top + b.rows }

// layOut shares the screen out from the bottom up, and the transcript takes what is left.
// It returns when the frame will be out of date, or the zero time.
func (c *chatView) layOut(s surroundings) (staleAt time.Time) {
	l := layout{width: s.width, height: s.height}
	room := max(s.height-barRows, 0)
	flash := c.flash.Rows(s.width, min(maxFlashRows, room/4))
	room -= len(flash)
	staleAt = c.layOutBottom(&l, room, s)
	room = max(room-l.box.rows-l.draft.rows, 0)
	if c.keyboard.focus != onDialog {
		l.notes = c.activity.Layout(c.session.Snapshot(), c.draft.ShellRuns(), s.width, room/2)
		l.notes = append(l.notes, c.draft.ShellRows(s.width, room*2/3-len(l.notes))...)
	}
	room = max(room-len(l.notes), 0)
	l.notes = append(l.notes, flash...)
	if s.height >= paddedHeight && room > 4 {
		l.padding = 1
	}
	l.transcript = band{1 + l.padding, room - 2*l.padding}
	l.box.top = l.transcript.end() + l.padding + len(l.notes)
	l.draft.top = l.box.end()

	staleAt = loop.Sooner(staleAt, c.layOutTranscript(&l, s.now))
	c.layout = l
	c.header.Layout(c.session.Snapshot(), c.branch, s.width)
	return loop.Sooner(staleAt, c.footer.Layout(c.session.Snapshot(), c.situation(s), s.width, s.now))
}

// layOutBottom fits the top dialog into room or, with none open, the draft and the menu or the panel.
func (c *chatView) layOutBottom(l *layout, room int, s surroundings) (staleAt time.Time) {
	show := func(d *dialog.Dialog, rows int, focus dialog.Focus) {
		d.Layout(s.width, rows, focus)
		l.dialog, l.box.rows = d, d.Height()
	}
	if d := c.dialogs.Top(); d != nil {
		if !d.Tall {
			room = min(room, max(room*2/3, minDialogRows)) // Part of the conversation stays in sight.
		}
		show(d, room, dialog.Focused)
		return staleAt
	}
	l.draft.rows = c.layOutDraft(s.width, max(room/3, 1))
	above := room - l.draft.rows
	if c.keyboard.focus == onMenu {
		show(c.menu.Dialog(), min(above, menu.MaxRows), dialog.Focused)
		return staleAt
	}
	request := c.panel.Dialog()
	if request == nil {
		return staleAt
	}
	idle := c.keyboard.focus == onDraft && c.draft.Empty()
	if idle && !s.keysWaiting {
		staleAt = c.keyboard.offerToPanel(s.now)
	}
	switch {
	case c.keyboard.focus == onPanel && above < minDialogRows:
		l.draft.rows = 0
		show(request, room, dialog.Focused)
	case c.keyboard.focus == onPanel:
		show(request, above, dialog.Focused)
	case idle:
		show(request, above, dialog.Arriving)
	default:
		show(request, above, dialog.Waiting)
	}
	return staleAt
}

// layOutDraft names no agent until the session has said which is in use.
func (c *chatView) layOutDraft(width, maxRows int) (height int) {
	s := c.session.Snapshot()
	if s.Access == api.Opening {
		return c.draft.Layout(width, maxRows, "", "")
	}
	caption := status.Caption(&s.State, c.screens.Accents, dialog.CaptionWidth(width))
	return c.draft.Layout(width, maxRows, i18n.Placeholder.F(format.Agent(s.State.Agent)), caption)
}

func (c *chatView) layOutTranscript(l *layout, now time.Time) (staleAt time.Time) {
	s := c.session.Snapshot()
	if l.transcript.rows == 0 {
		return staleAt
	}
	c.transcript.SetSize(l.width, l.transcript.rows)
	c.transcript.SetWaiting(s.Status.Asking())
	c.transcript.Layout(now)
	c.transcript.LoadNearby()
	if len(c.transcript.Blocks()) == 0 && s.Access == api.Writing {
		// It is fitted to the screen at rest, so that a menu covers it and does not move it.
		l.welcome = c.welcome.Layout(s, l.width, l.height-barRows-dialog.BorderRows-1-2*l.padding, now)
	}
	if c.transcript.Animating() {
		return now.Add(transcript.SpinnerFrame)
	}
	return staleAt
}

func (c *chatView) situation(s surroundings) status.Situation {
	_, onPaste := c.draft.PasteAtCursor()
	return status.Situation{
		Dialog: c.focusedDialog(), Modal: c.keyboard.focus == onDialog, Browsing: c.keyboard.focus == onTranscript,
		PanelWaits: c.panel.Dialog() != nil, Writing: !c.draft.Empty(), OnPaste: onPaste,
		CanSteer: c.screens.Agent().Can.Steer, CanInterrupt: c.canInterrupt(), CanPassOpinion: screens.HasOpinion(c.screens),
		HasFeedback: screens.HasNewFeedback(c.screens), EscIsTaken: c.draft.TakesEscape(), OthersWaiting: s.othersWaiting,
	}
}
