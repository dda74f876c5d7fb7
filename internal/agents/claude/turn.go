package claude

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// authAttempts is how often a rejected credential is tried. The first retries
// let the CLI refresh a token; with an API key it would go on for three minutes.
const authAttempts = 3

// A turn is one of tasuki's turns. It can span several of the CLI's, since a
// late steer gets one of its own, and so does each background sub-agent's report.
type turn struct {
	waiting     map[string]bool // prompts and steers that the CLI has not finished with
	undelivered map[string]bool
	said        map[string][]string // the items of text in each of the CLI's messages
	echoes      []string            // prompts that the CLI has echoed since its last result

	busy       bool // between an init and its result
	delegating bool // a background sub-agent is at work, or its report is due
	answered   bool // the model has said something since the newest result
	prevented  bool // a hook has kept it from being called
	printed    bool // the CLI has written a message itself
	stopping   bool // an interrupt has had no answer yet

	hookSaid string       // why a hook blocked the newest prompt or steer that one did
	failure  *chat.Notice // the newest error, from which the CLI may yet recover
	outcome  *chat.Notice // of the newest result
}

func newTurn() *turn {
	return &turn{waiting: map[string]bool{}, undelivered: map[string]bool{}, said: map[string][]string{}}
}

// join sends a prompt into the running turn, unless it is too late.
func (d *decoder) join(prompt input) {
	if d.Turn != nil && !d.Stopping() {
		d.Turn.waiting[prompt.UUID], d.Turn.undelivered[prompt.UUID] = true, true
		if !d.takesLiterals {
			prompt = inert(prompt)
		}
		d.post(prompt)
	}
}

func (d *decoder) delivered(ids ...string) {
	for _, id := range ids {
		if d.Turn != nil && d.Turn.undelivered[id] {
			delete(d.Turn.undelivered, id)
			d.Emit(agents.Delivered{Prompt: id})
			d.expand(id)
		}
	}
}

// echoed takes the echo of a message as proof for a steer only. A prompt that
// a hook has stopped is echoed too, so a prompt's proof waits for its result.
func (d *decoder) echoed(id string) {
	if t := d.Turn; t != nil && slices.Contains(d.Owed(), id) && t.waiting[id] && !t.answered {
		t.echoes = append(t.echoes, id)
	} else {
		d.delivered(id)
	}
}

// answering takes output of the model. An older CLI gives no earlier proof that no hook has stopped the prompt.
func (d *decoder) answering() {
	d.Progress()
	if d.Turn != nil {
		d.Turn.answered = true
		d.delivered(d.Turn.echoes...)
	}
}

// lifecycle is the only word of a prompt that was cancelled before it began, or that the session already had.
func (d *decoder) lifecycle(l *line) {
	d.tracksPrompts = true
	if l.State == "started" {
		d.schedule.waking = l.WakeupSource != ""
	} else if d.Turn != nil && l.State != "queued" {
		delete(d.Turn.waiting, l.Command)
	}
}

func (d *decoder) cancel() {
	t := d.Turn
	t.stopping = true
	d.ask(control{Subtype: "interrupt", CancelQueued: true}, func(controlResponse) { t.stopping = false })
}

func (d *decoder) result(l *line) {
	// An older CLI names no cause, and gives its result before it has answered the greeting.
	if d.session == "" && l.StartupFailure == "" {
		d.lost = lostSession(l.Errors)
	}
	if l.StartupFailure != "" {
		d.lost = l.StartupFailure == "resume_target_not_found" || d.opts.ForkAfter != "" && strings.HasPrefix(l.StartupFailure, "resume_")
		return
	}
	d.account(l)
	t := d.Turn
	if t == nil {
		return
	}
	if !d.tracksPrompts { // an older CLI must not leave the turn open for ever
		l.Prompts = slices.Collect(maps.Keys(t.waiting))
		if l.Origin.Kind == "task-notification" { // a resume reports the tasks that were ended, before it has read the prompt
			l.Prompts = slices.DeleteFunc(l.Prompts, func(id string) bool { return t.undelivered[id] })
		}
	}
	blocked := l.Ending.Kind == "blocked_by_hook" || l.Ending.Kind == "stopped_by_hook" || t.prevented && !t.answered
	local := l.LocalCommand != "" || t.printed && !t.answered
	if !blocked {
		d.delivered(append(t.echoes, l.Prompts...)...)
	}
	t.echoes = nil
	for _, id := range l.Prompts {
		delete(t.waiting, id)
	}
	switch {
	case strings.HasPrefix(l.TerminalReason, "aborted"):
		t.outcome = agents.Interrupted()
	case l.TerminalReason == "prompt_too_long":
		t.outcome = &chat.Notice{Kind: chat.NoticeOverflow, Detail: l.Result}
	case blocked && slices.ContainsFunc(d.Owed(), func(id string) bool { return t.undelivered[id] }):
		t.outcome = &chat.Notice{Kind: chat.NoticeBlocked, Detail: t.hookSaid}
	case l.Ending.Kind == "stopped_by_hook":
		t.outcome = &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.ClaudeStopped.F(t.hookSaid)}
	case blocked: // a late steer, which stays undelivered
	case l.IsError, local && t.failure != nil:
		detail := cmp.Or(l.Result, strings.Join(l.Errors, "\n"), l.Subtype)
		t.outcome = cmp.Or(t.failure, &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: detail})
	default:
		t.outcome = nil
		if local && l.Result != "" {
			d.Emit(agents.Text{Item: l.UUID, Delta: l.Result, Report: true})
		}
	}
	t.busy, t.failure, t.answered, t.prevented, t.printed = false, nil, false, false, false
	d.stream.open = false
	d.Progress()
}

// settle ends the turn if nothing of it is left.
func (d *decoder) settle() {
	t := d.Turn
	if t.busy || t.stopping || len(t.waiting) > 0 {
		return
	}
	if !d.Stopping() && (t.delegating || len(d.requests) > 0 || d.Gate.Asking()) {
		return
	}
	d.delivered(t.echoes...) // of a prompt that the session already had, which gets no result
	for id := range d.requests {
		d.answer(id, chat.Answer{})
	}
	d.Finish(t.outcome)
}

func (d *decoder) retrying(l *line) {
	detail, cause := strings.ReplaceAll(l.Error, "_", " "), causeUnreachable
	if l.ErrorStatus != 0 {
		detail, cause = strconv.Itoa(l.ErrorStatus)+" "+detail, ""
	} else if l.Error == "unknown" {
		detail = ""
	}
	why := d.failure(l.Error, cause, detail)
	if why.Kind == chat.NoticeLoggedOut && l.Attempt >= authAttempts {
		d.Abort(why)
	}
	d.Retry(why, time.Duration(l.RetryDelay)*time.Millisecond)
}
