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
	waiting     map[string]bool     // The prompts and steers that the CLI has not finished with.
	undelivered map[string]bool     // The prompts and steers that Delivered has not named.
	said        map[string][]string // The items of text in each of the CLI's messages, by its uuid.
	echoes      []string            // The prompts that the CLI has echoed since its last result.

	busy       bool // The CLI has begun a turn of its own, and has not given its result.
	delegating bool // A background sub-agent is at work, or its report is due.
	answered   bool // The model has said something since the newest result.
	prevented  bool // A hook has kept the model from being called.
	printed    bool // The CLI has written a message itself.
	stopping   bool // An interrupt has had no response yet.

	hookSaid string       // The reason that a hook gave when it last blocked a prompt or a steer.
	failure  *chat.Notice // The newest error, from which the CLI may yet recover.
	outcome  *chat.Notice // How the newest of the CLI's turns ended.
}

func newTurn() *turn {
	return &turn{waiting: map[string]bool{}, undelivered: map[string]bool{}, said: map[string][]string{}}
}

// sendPrompt sends a prompt into the running turn, unless it is too late.
func (d *decoder) sendPrompt(prompt input) {
	if d.Turn != nil && !d.Stopping() {
		d.Turn.waiting[prompt.UUID], d.Turn.undelivered[prompt.UUID] = true, true
		if !d.takesLiterals {
			prompt = asPlainText(prompt)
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
	if t := d.Turn; t != nil && slices.Contains(d.TurnPrompts(), id) && t.waiting[id] && !t.answered {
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

// lifecycle follows a prompt through the CLI's queue. No other line tells of one
// that was cancelled before it began, or that the session already had.
func (d *decoder) lifecycle(l *line) {
	d.tracksPrompts = true
	if l.State == "started" {
		d.schedule.firing = l.WakeupSource != ""
	} else if d.Turn != nil && l.State != "queued" {
		delete(d.Turn.waiting, l.Command)
	}
}

func (d *decoder) cancel() {
	t := d.Turn
	t.stopping = true
	d.request(control{Subtype: "interrupt", CancelQueued: true}, func(controlResponse) { t.stopping = false })
}

// result takes the line that ends each of the CLI's turns, or a start that has failed.
func (d *decoder) result(l *line) {
	if cause := l.StartupFailure; cause != "" {
		forkFailed := d.opts.ForkAfter != "" && strings.HasPrefix(cause, "resume_")
		d.sessionLost = cause == "resume_target_not_found" || forkFailed
		return
	}
	if d.session == "" { // An older CLI names no cause, and gives its result before it has answered the greeting.
		d.sessionLost = lostSession(l.Errors)
	}
	d.reportUsage(l)
	t := d.Turn
	if t == nil {
		return
	}
	prompts := d.finishedPrompts(l)
	blocked := l.Ending.Kind == "blocked_by_hook" || l.Ending.Kind == "stopped_by_hook" || t.prevented && !t.answered
	switch {
	case blocked:
	case l.aborted(): // A prompt that is interrupted before its echo, as while a hook runs, is named here and never stored.
		d.delivered(t.echoes...)
	default:
		d.delivered(append(t.echoes, prompts...)...)
	}
	for _, id := range prompts {
		delete(t.waiting, id)
	}
	d.setOutcome(l, blocked)
	t.echoes, t.failure = nil, nil
	t.busy, t.answered, t.prevented, t.printed = false, false, false, false
	d.stream.open = false
	d.Progress()
}

func (l *line) aborted() bool { return strings.HasPrefix(l.TerminalReason, "aborted") }

// finishedPrompts returns the prompts that a result answers. An older CLI does
// not name them, so it is taken to answer all, or the turn would stay open for ever.
func (d *decoder) finishedPrompts(l *line) []string {
	if d.tracksPrompts {
		return l.Prompts
	}
	prompts := slices.Collect(maps.Keys(d.Turn.waiting))
	if l.Origin.Kind == "task-notification" { // A resume reports the tasks that were ended, before it has read the prompt.
		return slices.DeleteFunc(prompts, func(id string) bool { return d.Turn.undelivered[id] })
	}
	return prompts
}

// setOutcome notes how one of the CLI's turns has ended, and shows the output of a local command.
func (d *decoder) setOutcome(l *line, blocked bool) {
	t := d.Turn
	local := l.LocalCommand != "" || t.printed && !t.answered
	switch {
	case l.aborted():
		t.outcome = agents.Interrupted()
	case l.TerminalReason == "prompt_too_long":
		t.outcome = &chat.Notice{Kind: chat.NoticeOverflow, Detail: l.Result}
	case blocked && slices.ContainsFunc(d.TurnPrompts(), func(id string) bool { return t.undelivered[id] }):
		t.outcome = &chat.Notice{Kind: chat.NoticeBlocked, Detail: t.hookSaid}
	case l.Ending.Kind == "stopped_by_hook":
		t.outcome = &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.ClaudeStopped.F(t.hookSaid)}
	case blocked: // Only a late steer was blocked. It stays undelivered, and the earlier outcome stands.
	case l.IsError, local && t.failure != nil:
		detail := cmp.Or(l.Result, strings.Join(l.Errors, "\n"), l.Subtype)
		t.outcome = cmp.Or(t.failure, &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: detail})
	default:
		t.outcome = nil
		if local && l.Result != "" {
			d.Emit(agents.Text{Item: l.UUID, Delta: l.Result, Report: true})
		}
	}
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
	d.delivered(t.echoes...) // A prompt that the session already had is echoed, and gets no result.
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
