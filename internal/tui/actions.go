package tui

import (
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/screens"
)

// perform carries out an action, and reports whether it applies now. If not, the key's next binding is tried.
func (c *chatView) perform(scope keymap.Scope, action keymap.Action) bool {
	switch scope {
	case keymap.InChat:
		return c.performInChat(action) || c.draft.Empty() && c.performOnEmptyDraft(action)
	case keymap.InTranscript:
		return c.performInTranscript(action)
	case keymap.InDialog, keymap.InReview:
		return performInDialog(&c.dialogs, c.focusedDialog(), action)
	case keymap.InText:
		text, multiline := c.editor()
		return text != nil && performInText(text, multiline, action)
	default:
		return c.performAnywhere(action)
	}
}

// Perform implements screens.Input. The draft has what followed the command, so a refusal puts nothing back.
func (c *chatView) Perform(action keymap.Action) {
	c.draft.Unpark()
	c.session.OnRefusal(nil, func() { c.perform(keymap.InChat, action) })
}

func (c *chatView) performInChat(action keymap.Action) bool {
	switch action {
	case keymap.Send:
		c.enter()
	case keymap.Steer:
		c.submit(true)
	case keymap.Interrupt:
		c.interruptOrUndo()
	case keymap.Answer:
		if c.panel.Dialog() == nil {
			return false
		}
		c.transcript.Blur()
		c.keyboard.enterPanel()
	case keymap.Up:
		c.draft.Earlier()
	case keymap.Down:
		c.draft.Later()
	case keymap.SearchInput:
		screens.SearchInputs(c.screens)
	case keymap.Editor:
		c.edit()
	case keymap.OpenChip:
		if paste, found := c.draft.PasteAtCursor(); found {
			screens.EditPaste(c.screens, paste)
		} else {
			c.transcript.ToggleAll()
		}
	case keymap.PasteImage:
		c.draft.PasteClipboard()
	case keymap.Queue:
		screens.Queue(c.screens)
	case keymap.Browse:
		c.transcript.FocusStep(-1)
	case keymap.PreviousMessage:
		c.transcript.FocusMessage(-1)
	case keymap.NextMessage:
		c.transcript.FocusMessage(1)
	case keymap.PassOpinion:
		return screens.PassOpinion(c.screens)
	case keymap.PullFeedback:
		return screens.TakeFeedback(c.screens)
	default:
		return false
	}
	return true
}

// edit opens the plan that waits, unless the user is at a draft of their own.
func (c *chatView) edit() {
	atPlan := c.panel.HasPlan() && (c.keyboard.focus == onPanel || c.draft.Empty())
	if atPlan {
		c.panel.EditPlan(func(plan string, then func(string)) { screens.EditText(c.screens, plan, then) })
	} else {
		c.draft.Edit(c.screens.Window.WithTerminal)
	}
}

// performOnEmptyDraft has the actions whose keys otherwise edit the draft.
func (c *chatView) performOnEmptyDraft(action keymap.Action) bool {
	switch action {
	case keymap.Find:
		screens.Find(c.screens, "")
	case keymap.Top:
		c.transcript.Top()
	case keymap.Bottom:
		c.transcript.Bottom()
	case keymap.ShowKeys:
		screens.ShowKeys(c.screens)
	case keymap.Quit:
		c.quitIfRepeated()
	default:
		return false
	}
	return true
}

func (c *chatView) performInTranscript(action keymap.Action) bool {
	switch action {
	case keymap.PreviousBlock:
		c.transcript.FocusStep(-1)
	case keymap.NextBlock:
		c.transcript.FocusStep(1)
	case keymap.Expand:
		c.transcript.Toggle()
	case keymap.Copy:
		screens.CopyBlock(c.screens, c.transcript.Focused())
	case keymap.LeaveTranscript:
		c.transcript.Blur()
	default:
		return false
	}
	return true
}

// performInDialog puts the dialog's own actions first, so a new one needs only its row in the key table.
func performInDialog(dialogs *dialog.Stack, d *dialog.Dialog, action keymap.Action) bool {
	if own := d.Action(action); own != nil {
		own()
		return true
	}
	switch action {
	case keymap.Accept:
		d.Accept()
	case keymap.Close:
		dialogs.Dismiss(d)
	case keymap.Previous:
		d.Step(-1)
	case keymap.Next:
		d.Step(1)
	default:
		return false
	}
	return true
}

var edits = map[keymap.Action]func(*composer.Model){
	keymap.Newline:      (*composer.Model).Newline,
	keymap.Left:         (*composer.Model).Left,
	keymap.Right:        (*composer.Model).Right,
	keymap.WordLeft:     (*composer.Model).WordLeft,
	keymap.WordRight:    (*composer.Model).WordRight,
	keymap.LineStart:    (*composer.Model).Home,
	keymap.LineEnd:      (*composer.Model).End,
	keymap.TextStart:    (*composer.Model).Top,
	keymap.TextEnd:      (*composer.Model).Bottom,
	keymap.Backspace:    (*composer.Model).Backspace,
	keymap.Delete:       (*composer.Model).Delete,
	keymap.CutWordLeft:  (*composer.Model).KillWordLeft,
	keymap.CutWordRight: (*composer.Model).KillWordRight,
	keymap.CutToStart:   (*composer.Model).KillToStart,
	keymap.CutToEnd:     (*composer.Model).KillToEnd,
	keymap.Yank:         (*composer.Model).Yank,
	keymap.Undo:         (*composer.Model).Undo,
	keymap.Redo:         (*composer.Model).Redo,
}

func performInText(text *composer.Model, multiline bool, action keymap.Action) bool {
	if action == keymap.Newline && !multiline {
		return false
	}
	edits[action](text)
	return true
}

func (c *chatView) performAnywhere(action keymap.Action) bool {
	switch action {
	case keymap.Cancel:
		c.cancel()
	case keymap.PageUp:
		c.page(-1)
	case keymap.PageDown:
		c.page(1)
	case keymap.ScrollUp:
		c.scroll(-1)
	case keymap.ScrollDown:
		c.scroll(1)
	case keymap.CycleMode:
		if c.keyboard.focus == onDialog {
			return false
		}
		screens.CycleMode(c.screens)
	default:
		return false
	}
	return true
}

// cancel stops the nearest thing that can be stopped.
func (c *chatView) cancel() {
	switch {
	case c.keyboard.focus == onDialog:
		c.dialogs.Dismiss(c.dialogs.Top())
	case c.canInterrupt():
		c.interrupt()
	case !c.draft.Empty():
		c.draft.Clear()
	default:
		c.quitIfRepeated()
	}
}

func (c *chatView) canInterrupt() bool {
	s := c.session.Snapshot()
	return s.Access == api.Writing && s.Work == api.Working || c.draft.ShellRuns()
}

func (c *chatView) interrupt() {
	if c.draft.ShellRuns() {
		c.draft.StopShell()
		return
	}
	c.session.Do(api.Interrupt{})
	if !c.canInterrupt() {
		c.transcript.Bottom()
	}
}

// interruptOrUndo opens /undo at the second press in a row that has had nothing else to do.
func (c *chatView) interruptOrUndo() {
	s := c.session.Snapshot()
	sending := s.State.Seq == c.sentAt // The session has yet to show the last message.
	idle := !c.canInterrupt() && !sending && c.draft.Empty() && c.panel.Dialog() == nil && s.State.Message != 0
	switch {
	case !idle:
		c.interrupt()
	case c.keyboard.isRightAfter(c.keyboard.escapeAt):
		_ = screens.Undo(c.screens) // There is a message.
	default:
		c.interrupt()
		c.keyboard.escapeAt = c.keyboard.count
		c.flash.Say(i18n.ScreenAgainToUndo.String())
	}
}

func (c *chatView) quitIfRepeated() {
	if c.keyboard.isRightAfter(c.keyboard.quitAt) {
		screens.Quit(c.screens)
		return
	}
	c.keyboard.quitAt = c.keyboard.count
	c.flash.Say(i18n.ScreenPressAgain.String())
}
