package agents

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"tasuki/internal/chat"
)

// What the model is told of a call that does not run.
const (
	toldDeclined   = "The user declined this"
	toldReason     = ", and said: "
	toldRefused    = "This call is not allowed."
	toldUnanswered = "Nobody answered in time, so the call was not made."
	toldStopped    = "The turn has been stopped, so the call was not made."
)

// Declined words a user's denial for the model.
func Declined(answer chat.Answer) string {
	if answer.Message == "" {
		return toldDeclined + "."
	}
	return toldDeclined + toldReason + answer.Message
}

// DeclinedWith reports whether text begins with the words of Declined, and returns the user's message.
func DeclinedWith(text string) (message string, declined bool) {
	_, message, _ = strings.Cut(text, toldDeclined+toldReason)
	return message, strings.HasPrefix(text, toldDeclined)
}

// A Gate holds the calls that a CLI's hook has shown until each is ruled on and,
// if the ruling is to ask, answered. It has no lock of its own: its methods are
// called under the adapter's, and so are its functions.
type Gate struct {
	Limit     time.Duration // How long a call can be held.
	Emit      func(Event)
	EnterTurn func()            // It opens a turn if there is none, since a question has to be inside one.
	Interrupt func()            // It ends the turn, if there is one.
	Locked    func(work func()) // It runs work under the adapter's lock.

	held    map[string]*heldCall // The calls that wait, by tool id.
	allowed map[string]bool      // The tool ids of the calls that the user has allowed.
	asked   int                  // The number of questions so far, from which each gets its id.
}

// A Release lets a held call go on or, if refusal is not empty, refuses it in those words.
type Release func(refusal string)

type heldCall struct {
	call     chat.Request // It has an ID once the user has been asked.
	release  Release
	deadline *time.Timer
}

func (h *heldCall) isAsked() bool { return h.call.ID != "" }

// HoldLimit is the Limit for a hook that the CLI gives up on after timeout.
func (o Options) HoldLimit(timeout time.Duration) time.Duration {
	const margin = 30 * time.Second
	return min(cmp.Or(o.MaxHold, timeout), timeout-margin)
}

// Hold shows a call, and calls release once unless Drop comes first.
func (g *Gate) Hold(call chat.Request, release Release) {
	delete(g.allowed, call.ToolID) // A provider may use an id again.
	g.HoldAgain(call, release)
}

// HoldAgain is Hold for a call that the CLI shows a second time, in more detail.
func (g *Gate) HoldAgain(call chat.Request, release Release) {
	id := call.ToolID
	if id == "" || g.held[id] != nil {
		release(toldRefused) // A ruling could not say which call it means.
		return
	}
	h := &heldCall{call: call, release: release}
	h.deadline = time.AfterFunc(g.Limit, func() { g.Locked(func() { g.expire(h) }) })
	if g.held == nil {
		g.held, g.allowed = map[string]*heldCall{}, map[string]bool{}
	}
	g.held[id] = h
	g.Emit(Calling{Call: call})
}

// expire refuses a call that has been held too long. It stops the turn first, so that the model does not go on from the refusal.
func (g *Gate) expire(h *heldCall) {
	if g.held[h.call.ToolID] != h {
		return
	}
	g.Interrupt()
	stillHeld := g.Drop(h.call.ToolID) // The interrupt refuses every call, unless there is no turn.
	if stillHeld {
		h.release(toldUnanswered)
	}
}

// Rule takes the ruling on a call. One that comes too late, or twice, does nothing.
func (g *Gate) Rule(toolID string, ruling chat.Ruling) {
	h := g.held[toolID]
	switch {
	case h == nil || h.isAsked():
	case ruling.Verdict == chat.VerdictPass, ruling.Verdict == chat.VerdictAsk && g.allowed[toolID]:
		g.forget(h)
		h.release("")
	case ruling.Verdict == chat.VerdictAsk:
		g.EnterTurn()
		g.asked++
		h.call.ID = "gate-" + strconv.Itoa(g.asked)
		g.Emit(Asked{Request: h.call})
	default:
		g.forget(h)
		h.release(cmp.Or(ruling.Reason, toldRefused))
	}
}

// Answer settles a request, and reports whether it was one of the gate's.
func (g *Gate) Answer(requestID string, answer chat.Answer) bool {
	for id, h := range g.held {
		if !h.isAsked() || h.call.ID != requestID {
			continue
		}
		g.forget(h)
		if answer.Allow {
			g.allowed[id] = true
			h.release("")
		} else {
			h.release(Declined(answer))
		}
		return true
	}
	return false
}

// Allowed reports whether the user has allowed a call, so that the CLI's own
// question about it is not put to them as well.
func (g *Gate) Allowed(toolID string) bool { return g.allowed[toolID] }

// Asking reports whether a request of the gate's is open, which keeps the turn open.
func (g *Gate) Asking() bool {
	for _, h := range g.held {
		if h.isAsked() {
			return true
		}
	}
	return false
}

// Drop forgets a call that the CLI no longer waits on, and reports whether it was held.
func (g *Gate) Drop(toolID string) bool {
	h := g.held[toolID]
	if h == nil {
		return false
	}
	g.forget(h)
	if h.isAsked() {
		g.Emit(Withdrawn{RequestID: h.call.ID})
	}
	return true
}

// RefuseAll refuses every held call, as the turn is stopped or the run ends.
func (g *Gate) RefuseAll() {
	for id, h := range g.held {
		g.Drop(id)
		h.release.Stopped()
	}
}

// Stopped refuses a call because its turn is being stopped.
func (r Release) Stopped() { r(toldStopped) }

func (g *Gate) forget(h *heldCall) {
	h.deadline.Stop()
	delete(g.held, h.call.ToolID)
}
