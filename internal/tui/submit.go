package tui

import (
	"sync"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/draft"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/screens"
)

// enter submits, except straight after a typed backslash. That is a new line, for terminals with no Shift+Enter.
func (c *chatView) enter() {
	continued := c.keyboard.isRightAfter(c.keyboard.backslashAt) && c.draft.ContinueLine()
	if !continued {
		c.submit(false)
	}
}

// submit runs the draft as a command or a shell line, or sends it. With steer, it goes into the running turn.
func (c *chatView) submit(steer bool) {
	segments := c.draft.Segments()
	command := screens.Lookup(c.screens, segments)
	line, isShell := draft.ShellLine(segments)
	var err error
	switch {
	case chat.Blank(segments):
		c.submitEmpty()
	case command != nil:
		err = c.runCommand(command, segments)
	case isShell && c.draft.ShellRuns():
		err = i18n.ScreenShellBusy.Err(c.screens.Keys.Name(keymap.Interrupt))
	case isShell:
		c.draft.Clear()
		c.draft.RunShell(line)
	default:
		err = c.sendUnlessMistyped(segments, steer)
	}
	if err != nil {
		c.flash.Fail(err)
	}
}

// sendUnlessMistyped takes a second press for what looks like a command, and is none.
func (c *chatView) sendUnlessMistyped(segments []chat.Segment, steer bool) error {
	warning := screens.WhyNotAMessage(c.screens, segments)
	if warning == "" || c.keyboard.isRightAfter(c.keyboard.warnedAt) {
		c.draft.Unpark()
		return c.send(c.draft.Segments(), steer)
	}
	c.keyboard.warnedAt = c.keyboard.count
	c.flash.Warn(warning)
	return nil
}

// runCommand puts what was typed back in the draft if the command fails, at once or later.
func (c *chatView) runCommand(command func() error, typed []chat.Segment) (err error) {
	c.draft.Discard()
	putBack := sync.OnceFunc(func() { c.draft.PutBack(typed) })
	c.session.OnRefusal(putBack, func() { err = command() })
	if err != nil {
		putBack()
	}
	return err
}

// Send implements screens.Input.
func (c *chatView) Send(segments []chat.Segment) error { return c.send(segments, false) }

// SendWithChips implements screens.Input.
func (c *chatView) SendWithChips(segments []chat.Segment) error {
	return c.draft.SpendParked(func(chips []chat.Segment) error { return c.send(chat.Join(segments, chips), false) })
}

func (c *chatView) send(segments []chat.Segment, steer bool) error {
	s, agent := c.session.Snapshot(), c.screens.Agent()
	if err := checkSendable(s, agent, segments); err != nil {
		return err
	}
	if steer && s.Status.Working() && !agent.Can.Steer {
		c.flash.Say(i18n.ScreenNoSteer.F(format.Agent(s.State.Agent)))
	}
	c.session.Do(api.Send{Message: chat.Message{Segments: segments}, Steer: steer})
	c.sentAt = s.State.Seq
	c.draft.Clear()
	c.transcript.Bottom()
	return nil
}

func checkSendable(s *api.Snapshot, agent agents.Info, segments []chat.Segment) error {
	switch s.Access {
	case api.Watching:
		return s.Trouble
	case api.ReadOnly:
		return i18n.StoreNewer.Err()
	default:
		return api.Fits(agent, segments)
	}
}

// submitEmpty is Enter on an empty draft.
func (c *chatView) submitEmpty() {
	switch s := c.session.Snapshot(); {
	case c.panel.Dialog() != nil, s.Hold == api.FindingAgent:
	case s.Hold == api.FolderGone:
		c.panel.Reopen()
	case s.Status == chat.StatusConflict:
		c.session.Query(api.Resolve{}, nil)
	case len(s.Queue) > 0 || s.State.Open && !s.Status.Working():
		c.session.Do(api.Resume{})
	case !s.Status.Working():
		c.flash.Say(i18n.ScreenEmptyDraft.String())
	}
	c.transcript.Bottom()
}
