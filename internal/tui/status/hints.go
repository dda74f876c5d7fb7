package status

import (
	"slices"

	"charm.land/bubbles/v2/key"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
)

const maxHints = 5

// A Situation is what the footer has to know beyond the session.
type Situation struct {
	Dialog   *dialog.Dialog // The dialog that has the keyboard, or nil.
	Modal    bool           // That dialog covers the composer.
	Browsing bool           // The keyboard is in the transcript.

	PanelWaits bool // A request shows, and does not have the keyboard yet.
	Writing    bool // The draft is not empty.
	OnPaste    bool // The cursor is at a paste's chip.

	CanSteer, CanInterrupt, CanPassOpinion bool
	HasFeedback                            bool // The pull request has feedback that has not been put in the draft.
	EscIsTaken                             bool // Esc would end a mode or a command of vim's.

	OthersWaiting int // How many other sessions need the user.
}

// A hintList is the keys that matter now, the most useful first.
type hintList struct {
	keys  *keymap.Map
	hints []key.Help
}

func (l *hintList) key(action keymap.Action, text i18n.Text) { l.add(l.keys.Name(action), text) }

func (l *hintList) add(name string, text i18n.Text) {
	if name != "" {
		l.hints = append(l.hints, key.Help{Key: name, Desc: text.String()})
	}
}

func (in Situation) hints(s *api.Snapshot, keys *keymap.Map) []key.Help {
	l := hintList{keys: keys}
	switch {
	case in.Dialog != nil:
		l.forDialog(in.Dialog)
	case in.Browsing:
		l.forTranscript(in)
	default:
		l.forDraft(s, in)
	}
	return l.hints
}

func (l *hintList) forDialog(d *dialog.Dialog) {
	hasOwn := func(action keymap.Action) bool {
		return slices.ContainsFunc(d.Actions, func(a dialog.Action) bool { return a.Name == action })
	}
	accepts := len(d.Items) > 0 || d.OnSubmit != nil
	if accepts && !hasOwn(keymap.Accept) {
		l.key(keymap.Accept, i18n.HintChoose)
	}
	for _, action := range d.Actions {
		applies := accepts || action.Name != keymap.Accept
		if applies && action.Hint != (i18n.Text{}) {
			l.key(action.Name, action.Hint)
		}
	}
	if !hasOwn(keymap.Close) {
		l.key(keymap.Close, i18n.HintClose)
	}
	if d.Overflows() {
		l.key(keymap.PageDown, i18n.HintScroll)
	}
}

func (l *hintList) forTranscript(in Situation) {
	if in.CanPassOpinion {
		l.key(keymap.PassOpinion, i18n.HintPass)
	}
	l.key(keymap.Expand, i18n.HintOpen)
	l.key(keymap.LeaveTranscript, i18n.HintBack)
	l.key(keymap.Copy, i18n.HintCopy)
}

func (l *hintList) forDraft(s *api.Snapshot, in Situation) {
	if in.PanelWaits {
		l.key(keymap.Answer, i18n.HintAnswer)
	}
	l.forEnter(s, in)
	if in.CanInterrupt && in.EscIsTaken && l.keys.Name(keymap.Interrupt) == "esc" {
		l.key(keymap.Cancel, i18n.HintInterrupt)
	} else if in.CanInterrupt {
		l.key(keymap.Interrupt, i18n.HintInterrupt)
	}
	if in.OnPaste {
		l.key(keymap.OpenChip, i18n.HintChip)
	}
	if len(s.Queue) > 0 {
		l.key(keymap.Queue, i18n.HintEditQueue)
	}
	switch { // By default these actions share a key, so only the first is named.
	case in.CanPassOpinion:
		l.key(keymap.PassOpinion, i18n.HintPass)
	case in.HasFeedback && s.State.Pull.State == chat.PullChecksFailed:
		l.key(keymap.PullFeedback, i18n.HintFailedLog)
	case in.HasFeedback:
		l.key(keymap.PullFeedback, i18n.HintComments)
	}
	if s.Status == chat.StatusLoginNeeded {
		l.add("/login", i18n.HintSignIn)
	}
	l.add("/agent", i18n.HintSwitch)
	if len(l.hints) < 3 {
		l.key(keymap.CycleMode, i18n.HintMode)
		l.add("/help", i18n.HintKeys)
	}
	l.hints = l.hints[:min(len(l.hints), maxHints)]
}

// forEnter says what sending would do.
func (l *hintList) forEnter(s *api.Snapshot, in Situation) {
	switch {
	case s.Access == api.Watching:
	case s.Status.Working() && in.Writing:
		l.key(keymap.Send, i18n.HintQueue)
		if in.CanSteer {
			l.key(keymap.Steer, i18n.HintSteer)
		}
	case in.Writing:
		l.key(keymap.Send, i18n.HintSend)
		l.key(keymap.Newline, i18n.HintNewline)
	case s.Status.Working(), s.Access != api.Writing, in.PanelWaits, s.Hold == api.FindingAgent:
	case s.Status == chat.StatusConflict:
		l.key(keymap.Send, i18n.HintResolve)
	case slices.ContainsFunc(s.Queue, func(q api.Queued) bool { return q.Held }):
		l.key(keymap.Send, i18n.HintSendHeld)
	case s.State.Open:
		l.key(keymap.Send, i18n.HintGoOn)
	}
}
