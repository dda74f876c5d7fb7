package tui

import (
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
)

const maxHints = 5

// hints names the keys that matter in this state, the most useful first.
func (c *chatView) hints() []string {
	var hints []string
	key := func(action string, text i18n.Text) {
		if name := c.key(action); name != "" {
			hints = append(hints, name+" "+text.String())
		}
	}
	if d := c.focused(); d != nil {
		dialogHints(d, key)
		return hints
	}
	if c.scrollback.browsing {
		if c.opinion() != nil {
			key(keyPass, i18n.HintPass)
		}
		key(keyExpand, i18n.HintOpen)
		key(keyLeave, i18n.HintBack)
		key(keyCopy, i18n.HintCopy)
		return hints
	}
	if c.panel.Dialog != nil {
		key(keyAnswer, i18n.HintAnswer)
	}
	held := slices.ContainsFunc(c.Queue, func(q api.Queued) bool { return q.Held })
	switch writing := !c.draft.Empty(); {
	case c.Access == api.Watching:
	case c.Status.Working() && writing:
		key(keySend, i18n.HintQueue)
		if c.info().Can.Steer {
			key(keySteer, i18n.HintSteer)
		}
	case writing:
		key(keySend, i18n.HintSend)
		key(keyNewline, i18n.HintNewline)
	case c.Status.Working(), c.Access != api.Writing, c.panel.Dialog != nil:
	case c.Status == chat.StatusConflict:
		key(keySend, i18n.HintResolve)
	case held:
		key(keySend, i18n.HintSendHeld)
	case c.State.Open:
		key(keySend, i18n.HintGoOn)
	}
	if c.stoppable() {
		key(keyInterrupt, i18n.HintInterrupt)
	}
	if chip, found := c.draft.Chip(); found && chip.Kind == chat.SegmentPaste {
		key(keyChip, i18n.HintChip)
	}
	if len(c.Queue) > 0 {
		key(keyQueue, i18n.HintEditQueue)
	}
	if c.opinion() != nil {
		key(keyPass, i18n.HintPass)
	}
	if c.Status == chat.StatusLoginNeeded {
		hints = append(hints, "/login")
	}
	hints = append(hints, "/agent "+i18n.HintSwitch.String())
	if len(hints) < 3 {
		key(keyMode, i18n.HintMode)
		hints = append(hints, "/help")
	}
	return hints[:min(len(hints), maxHints)]
}

func dialogHints(d *dialog.Dialog, key func(string, i18n.Text)) {
	hinted := func(action string) bool {
		return slices.ContainsFunc(d.Actions, func(a dialog.Action) bool { return a.Name == action })
	}
	accepts := len(d.Items) > 0 || d.OnSubmit != nil
	if accepts && !hinted(keyAccept) {
		key(keyAccept, i18n.HintChoose)
	}
	for _, action := range d.Actions {
		if action.Hint != (i18n.Text{}) && (accepts || action.Name != keyAccept) {
			key(action.Name, action.Hint)
		}
	}
	if !hinted(keyClose) {
		key(keyClose, i18n.HintClose)
	}
	if d.Overflows() {
		key(keyPage, i18n.HintScroll)
	}
}
