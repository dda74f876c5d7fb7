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
	ends        []string        // what its TurnEnded events name: a prompt, "" for the CLI's own start, or both
	waiting     map[string]bool // prompts and steers that the CLI has not finished with
	undelivered map[string]bool
	said        map[string][]string // the items of text in each of the CLI's messages
	echoes      []string            // prompts that the CLI has echoed since its last result

	busy       bool // between an init and its result
	delegating bool // a background sub-agent is at work, or its report is due
	stopping   bool // an interrupt has had no answer yet

	hookSaid      string // why a hook blocked the newest prompt or steer that one did
	retryingSince time.Time
	failure       *chat.Notice // the newest error, from which the CLI may yet recover
	outcome       *chat.Notice // of the newest result
	stopped       *chat.Notice // why it was interrupted
}

func newTurn() *turn {
	return &turn{waiting: map[string]bool{}, undelivered: map[string]bool{}, said: map[string][]string{}}
}

func (t *turn) progress() { t.retryingSince = time.Time{} }

// begin returns the running turn, which the CLI has begun by itself if there was none.
func (d *decoder) begin() *turn {
	if d.turn == nil {
		d.turn = newTurn()
		d.turn.ends = []string{""}
		d.emit(agents.TurnStarted{})
	}
	return d.turn
}

// expect opens a turn for a prompt that is about to be sent.
func (d *decoder) expect(id string) {
	d.turn = cmp.Or(d.turn, newTurn())
	d.turn.ends, d.turn.stopped = append(d.turn.ends, id), nil
	d.join(id)
}

// join adds a prompt to the running turn, unless it is too late.
func (d *decoder) join(id string) bool {
	if d.turn == nil || d.turn.stopped != nil {
		return false
	}
	d.turn.waiting[id], d.turn.undelivered[id] = true, true
	return true
}

func (d *decoder) delivered(ids ...string) {
	for _, id := range ids {
		if d.turn != nil && d.turn.undelivered[id] {
			delete(d.turn.undelivered, id)
			d.emit(agents.Delivered{Prompt: id})
			d.expand(id)
		}
	}
}

// echoed takes the echo of a message as proof for a steer only. A prompt that
// a hook has stopped is echoed too, so a prompt's proof waits for its result.
func (d *decoder) echoed(id string) {
	if t := d.turn; t != nil && slices.Contains(t.ends, id) && t.waiting[id] {
		t.echoes = append(t.echoes, id)
	} else {
		d.delivered(id)
	}
}

// lifecycle is the only word of a prompt that was cancelled before it began, or that the session already had.
func (d *decoder) lifecycle(l *line) {
	d.tracksPrompts = true
	if l.State == "started" {
		d.schedule.waking = l.WakeupSource != ""
	} else if d.turn != nil && l.State != "queued" {
		delete(d.turn.waiting, l.Command)
	}
}

// stop interrupts the turn, if there is one.
func (d *decoder) stop(why *chat.Notice) {
	t := d.turn
	if t == nil {
		return
	}
	t.stopped, t.stopping = cmp.Or(t.stopped, why), true
	d.post(d.call(control{Subtype: "interrupt", CancelQueued: true}, func(controlResponse) { t.stopping = false }))
	d.gate.RefuseAll()
}

func (d *decoder) result(l *line) {
	if l.StartupFailure != "" {
		d.lost = l.StartupFailure == "resume_target_not_found" || d.opts.ForkAfter != "" && strings.HasPrefix(l.StartupFailure, "resume_")
		return
	}
	d.account(l)
	t := d.turn
	if t == nil {
		return
	}
	if !d.tracksPrompts { // an older CLI must not leave the turn open for ever
		l.Prompts = slices.Collect(maps.Keys(t.waiting))
	}
	blocked := l.Ending.Kind == "blocked_by_hook" || l.Ending.Kind == "stopped_by_hook"
	if !blocked {
		d.delivered(append(t.echoes, l.Prompts...)...)
	}
	t.echoes = nil
	for _, id := range l.Prompts {
		delete(t.waiting, id)
	}
	switch {
	case strings.HasPrefix(l.TerminalReason, "aborted"):
		t.outcome = &chat.Notice{Kind: chat.NoticeInterrupted}
	case l.TerminalReason == "prompt_too_long":
		t.outcome = &chat.Notice{Kind: chat.NoticeOverflow, Detail: l.Result}
	case blocked && slices.ContainsFunc(t.ends, func(id string) bool { return t.undelivered[id] }):
		t.outcome = &chat.Notice{Kind: chat.NoticeBlocked, Detail: t.hookSaid}
	case l.Ending.Kind == "stopped_by_hook":
		t.outcome = &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.ClaudeStopped.F(t.hookSaid)}
	case blocked: // a late steer, which stays undelivered
	case l.IsError, l.LocalCommand != "" && t.failure != nil:
		detail := cmp.Or(l.Result, strings.Join(l.Errors, "\n"), l.Subtype)
		t.outcome = cmp.Or(t.failure, &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: detail})
	default:
		t.outcome = nil
		if l.LocalCommand != "" && l.Result != "" {
			d.emit(agents.Text{Item: l.UUID, Delta: l.Result, Report: true})
		}
	}
	t.busy, t.failure = false, nil
	t.progress()
}

// settle ends the turn if nothing of it is left.
func (d *decoder) settle() {
	t := d.turn
	if t == nil || t.busy || t.stopping || len(t.waiting) > 0 {
		return
	}
	if t.stopped == nil && (t.delegating || len(d.requests) > 0 || d.gate.Asking()) {
		return
	}
	d.delivered(t.echoes...) // of a prompt that the session already had, which gets no result
	for id := range d.requests {
		denial, _ := d.answer(id, chat.Answer{})
		d.post(denial)
	}
	d.turn = nil
	for _, prompt := range t.ends {
		d.emit(agents.TurnEnded{Prompt: prompt, Why: cmp.Or(t.stopped, t.outcome)})
	}
}

func (d *decoder) retrying(l *line) {
	t := d.turn
	if t == nil || t.stopped != nil {
		return
	}
	detail, cause := strings.ReplaceAll(l.Error, "_", " "), causeUnreachable
	if l.ErrorStatus != 0 {
		detail, cause = strconv.Itoa(l.ErrorStatus)+" "+detail, ""
	} else if l.Error == "unknown" {
		detail = ""
	}
	if t.retryingSince.IsZero() {
		t.retryingSince = time.Now()
	}
	why := d.failure(l.Error, cause, detail)
	waited := time.Since(t.retryingSince) + time.Duration(l.RetryDelay)*time.Millisecond
	if waited > agents.RetryLimit || why.Kind == chat.NoticeLoggedOut && l.Attempt >= authAttempts {
		d.stop(why)
		return
	}
	d.emit(agents.Retrying{Attempt: l.Attempt, Detail: detail})
}
