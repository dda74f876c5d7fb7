// Package draft is the message being written: a composer in its box, kept with the
// session, and all that feeds it, which is pastes, images, earlier input, a shell and $EDITOR.
package draft

import (
	"context"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/client"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/status"
	"tasuki/internal/tui/theme"
)

// History keeps earlier input.
type History interface {
	Remember(sessionID string, segments []chat.Segment)
	Inputs() ([][]chat.Segment, error)
}

// Options are what a Draft works with.
type Options struct {
	Loop       *loop.Loop
	Session    *client.Client
	Flash      *status.Flash
	History    History
	ChipChars  int // A longer paste becomes a chip.
	AfterShell func(line string)
}

// A Draft is one chat's message.
type Draft struct {
	*composer.Model
	opts Options

	savedRev    int // The revision that the session was last given.
	replacedRev int // The revision that the last Replace made.
	lastPaste   int // The highest paste number that is in use.
	recall      recall
	vim         *composer.Vim // It is nil without vim keys.

	stopShell context.CancelFunc // It is nil unless a shell command runs.
	lastShell shellOutput

	parked      []chat.Segment // The chips that are out of the way of a command; see park.go.
	parkedTitle string
	madePastes  []int // The numbers of the pastes that tasuki has made itself.

	box            dialog.Box
	placeholderRow string
}

// New returns an empty draft.
func New(opts Options) *Draft { return &Draft{Model: composer.New(), opts: opts} }

// Settle follows up on whatever has been done to the draft, and saves it. Call it after every message.
func (d *Draft) Settle() {
	if d.vim != nil {
		d.vim.Settle()
	}
	if d.parked != nil && !startsCommand(d.Segments()) {
		d.Unpark()
	}
	edited := d.Rev() != d.savedRev
	if edited && !slices.Contains(d.withParked(), d.lastShell.chip) {
		d.lastShell = shellOutput{}
	}
	d.Save()
}

// Save passes a change on to the session, which starts its CLI while a message is typed.
func (d *Draft) Save() {
	if d.Rev() == d.savedRev {
		return
	}
	d.savedRev = d.Rev()
	segments := d.Segments()
	_, _, isCommand := Command(segments)
	d.opts.Session.Do(api.SetDraft{Segments: d.withParked(), Warm: !isCommand && !chat.Blank(segments)})
}

// Replace is Set for text that the user is not typing just now, and so needs no completion.
func (d *Draft) Replace(segments []chat.Segment) {
	d.Set(segments)
	d.replacedRev = d.Rev()
}

// Replaced reports whether the last change was a Replace.
func (d *Draft) Replaced() bool { return d.Rev() == d.replacedRev }

// Restore puts what the session gives back in front of the draft.
func (d *Draft) Restore(drafts []api.Draft) {
	var back []chat.Segment
	for _, stored := range drafts {
		if stored.Edited != nil {
			_, withChips := composer.Edit(stored.Segments)
			stored.Segments = withChips(*stored.Edited)
		}
		back = chat.Join(back, stored.Segments)
	}
	d.Replace(chat.Join(back, d.Segments()))
	d.savedRev = d.Rev()
	d.opts.Session.Do(api.SetDraft{Segments: d.withParked(), Restored: len(drafts)})
}

// Clear empties the draft, and keeps it among the earlier input.
func (d *Draft) Clear() {
	if segments := d.Segments(); !chat.Blank(segments) {
		d.lastPaste = max(d.lastPaste, chat.LastPaste(segments))
		d.opts.History.Remember(d.opts.Session.Snapshot().ID, segments)
	}
	d.Discard()
}

// Discard empties the draft, and does not keep it.
func (d *Draft) Discard() {
	d.Set(nil)
	d.recall = recall{}
	if d.vim != nil {
		d.vim.Reset()
	}
}

// ContinueLine turns a backslash before the cursor into a line break, and reports whether there is one.
func (d *Draft) ContinueLine() bool {
	if !strings.HasSuffix(d.Word(), `\`) {
		return false
	}
	if _, isShell := ShellLine(d.Segments()); !isShell { // A shell needs it to join the lines.
		d.Backspace()
	}
	d.Newline()
	return true
}

// Layout fits the draft into a box of at most maxRows of text, and returns the box's height.
func (d *Draft) Layout(width, maxRows int, placeholder, caption string) (height int) {
	inner := max(width-dialog.Margin(), 1)
	d.box.Layout(width, theme.Dim, strings.TrimSpace(d.vimTitle()+" "+d.parkedTitle), caption)
	d.placeholderRow = dialog.Placeholder(placeholder, inner)
	return d.Model.Layout(inner, maxRows) + dialog.BorderRows
}

// Draw returns the box of the last Layout.
func (d *Draft) Draw() dialog.Frame {
	rows, x, y := d.Model.Draw()
	if d.Empty() {
		rows = []string{d.placeholderRow}
	}
	return d.box.Draw(dialog.Frame{Rows: rows, Cursor: &dialog.Point{X: x, Y: y}})
}
