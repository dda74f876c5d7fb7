package tui

import (
	"context"
	"errors"
	"strings"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/desktop"
)

// A draft is the message being written.
type draft struct {
	*composer.Model
	savedRev  int
	typedAt   time.Time
	pastes    int  // the highest paste number given out here
	quitting  bool // one more Ctrl+C leaves
	escaped   bool // the last key typed a backslash
	escapedAt int  // and left the draft at this revision
	recall    recall

	submitted []chat.Segment // the slash command that is being run, which a refusal puts back
}

// restore puts what the session gives back in front of the draft.
func (d *draft) restore(c *chatView, drafts []api.Draft) {
	if len(drafts) == 0 {
		return
	}
	var back []chat.Segment
	for _, stored := range drafts {
		if stored.Edited != nil {
			_, withChips := composer.Edit(stored.Segments)
			stored.Segments = withChips(*stored.Edited)
		}
		back = chat.Join(back, stored.Segments)
	}
	d.Set(chat.Join(back, d.Segments()))
	d.savedRev = d.Rev()
	c.do(api.SetDraft{Segments: d.Segments(), Restored: len(drafts)})
}

// draftEdited passes a change of the draft on to the session and the menu.
func (c *chatView) draftEdited() {
	if c.draft.Rev() == c.draft.savedRev {
		return
	}
	c.draft.savedRev, c.draft.typedAt = c.draft.Rev(), time.Now()
	c.panel.focused = false // the next Enter is for the draft
	segments := c.draft.Segments()
	_, _, isCommand := splitCommand(segments)
	c.do(api.SetDraft{Segments: segments, Warm: !isCommand && !chat.Blank(segments)})
	c.refreshMenu()
}

// nextPaste numbers a new chip.
func (c *chatView) nextPaste() int {
	c.draft.pastes = max(c.draft.pastes, c.State.Pastes, chat.LastPaste(c.draft.Segments()))
	for _, q := range c.Queue {
		c.draft.pastes = max(c.draft.pastes, chat.LastPaste(q.Segments))
	}
	c.draft.pastes++
	return c.draft.pastes
}

// clearDraft empties the draft, which Up brings back.
func (c *chatView) clearDraft() {
	if segments := c.draft.Segments(); !chat.Blank(segments) {
		c.draft.pastes = max(c.draft.pastes, chat.LastPaste(segments))
		c.manager.Remember(c.ID, segments)
	}
	c.draft.Set(nil)
	c.draft.recall = recall{}
}

// enter sends, except straight after a typed backslash: that is a new line, for terminals with no Shift+Enter.
func (c *chatView) enter() {
	if !c.draft.escaped || c.draft.Rev() != c.draft.escapedAt {
		c.submit(c.send)
		return
	}
	if _, isShell := shellLine(c.draft.Segments()); !isShell { // a shell needs it to join the lines
		c.draft.Backspace()
	}
	c.draft.Newline()
}

// submit runs the draft as a command, or sends it.
func (c *chatView) submit(send func([]chat.Segment)) {
	segments := c.draft.Segments()
	if chat.Blank(segments) {
		c.carryOn()
		return
	}
	var err error
	if run := c.findCommand(segments); run != nil {
		c.draft.Set(nil)
		c.draft.recall, c.draft.submitted = recall{}, segments
		if err = run(); err != nil {
			c.draft.Set(segments)
		}
		c.draft.submitted = nil
	} else if line, isShell := shellLine(segments); isShell {
		err = c.runShell(line)
	} else if err = c.sendable(segments); err == nil {
		send(segments)
		c.clearDraft()
		c.scrollback.Bottom()
	}
	if err != nil {
		c.fail(err)
	}
}

func (c *chatView) sendable(segments []chat.Segment) error {
	switch c.Access {
	case api.Watching:
		return c.Trouble
	case api.ReadOnly:
		return i18n.StoreNewer.Err()
	default:
		return api.Fits(c.info(), segments)
	}
}

func (c *chatView) steer() {
	if c.Status.Working() && !c.info().Can.Steer && !c.draft.Empty() {
		c.say(i18n.ScreenNoSteer.F(c.agentTitle()))
	}
	c.submit(func(segments []chat.Segment) { c.do(api.Send{Message: chat.Message{Segments: segments}, Steer: true}) })
}

// carryOn is Enter on an empty draft.
func (c *chatView) carryOn() {
	switch {
	case c.panel.Dialog != nil:
	case c.Hold == api.FolderGone:
		c.panel.subject = nil // so that it asks again
		c.panel.follow(c)
	case c.Status == chat.StatusConflict:
		c.query(api.Resolve{}, nil)
	case len(c.Queue) > 0 || c.State.Open && !c.Status.Working():
		c.do(api.Resume{})
	case !c.Status.Working():
		c.say(i18n.ScreenEmptyDraft.String())
	}
	c.scrollback.Bottom()
}

// shellLine returns the command of a draft that is a typed "!command".
func shellLine(segments []chat.Segment) (string, bool) {
	if len(segments) == 0 {
		return "", false
	}
	line, found := strings.CutPrefix(segments[0].Text, "!")
	if !found || segments[0].Kind != chat.SegmentText {
		return "", false
	}
	line += chat.Flatten(segments[1:])
	return line, strings.TrimSpace(line) != ""
}

// runShell runs a line in the user's shell, and puts its output in the draft as a chip.
func (c *chatView) runShell(line string) error {
	if c.cancelShell != nil {
		return i18n.ScreenShellBusy.Err(c.key(keyInterrupt))
	}
	c.clearDraft()
	ctx, cancel := context.WithCancel(c.ctx)
	c.cancelShell = cancel
	dir := c.State.Dir
	c.workers.Add(1)
	done := make(chan func(), 1)
	c.async(func() func() { return <-done })
	crash.Go(func() {
		defer c.workers.Done()
		defer cancel()
		output, exit, err := desktop.Shell(ctx, dir, line)
		done <- func() {
			c.cancelShell = nil
			switch {
			case errors.Is(err, context.Canceled):
				c.say(i18n.ScreenShellStopped.String())
			case err != nil:
				c.fail(err)
			case exit != 0 || output == "":
				c.say(i18n.ScreenShellExit.F(exit))
			}
			if output != "" {
				c.draft.Insert(chat.Paste(c.nextPaste(), chat.Normalize(output)))
				c.draftEdited()
			}
		}
	})
	return nil
}
