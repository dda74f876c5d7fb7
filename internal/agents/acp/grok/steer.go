package grok

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
)

// maxSteer is below the size at which any version of Grok cuts a message that is not verbatim.
const maxSteer = 20_000

// Grok writes its transcript a moment after it has reported the end of a turn.
const (
	transcriptInterval = 10 * time.Millisecond
	transcriptLimit    = 2 * time.Second
)

// steers are the messages that Grok holds for its next call of the model. It
// does not say when it takes them, but it writes that in its transcript.
type steers struct {
	waiting []agents.Delivered // The oldest comes first.
	turn    string             // This prompt was running when they were sent.
	written native.Span        // The transcript has gained this since the first of them was sent.
	seen    int                // This many steers have been found in what it has gained.
}

// Steer implements agents.Run. What Grok could not take whole, or would run as a
// turn of its own, is left undelivered, so that it goes as an ordinary prompt.
// So is any steer where the user has a hook on prompts, since Grok would not show it one.
func (r *run) Steer(p agents.Prompt) error {
	r.Lock()
	defer r.Unlock()
	if r.running == "" || r.Stopping() || r.checksPrompts || len(p.Images) > 0 || len(p.Text) > maxSteer {
		return nil
	}
	if len(r.steers.waiting) == 0 {
		r.steers = steers{turn: r.running, written: native.Rest(fileIn(sessionFolder(r.home, r.ID), transcriptFile))}
	}
	r.steers.waiting = append(r.steers.waiting, agents.Delivered{Prompt: p.ID, Alias: steerID(r.running, p.Text)})
	return r.request(methodInterject, sessionParams{SessionID: r.ID, Text: escape(p.Text, r.Dir)})
}

// steerID names a steer by its turn and its text, since Grok stores no id with it.
func steerID(turn, text string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(unescape(text))))
	return fmt.Sprintf("%s/%x", turn, sum[:6])
}

// deliverStoredSteers delivers the steers that have reached the transcript.
// It reports whether none can follow, since the transcript has the end of the turn.
func (r *run) deliverStoredSteers() (whole bool) {
	if len(r.steers.waiting) == 0 {
		return true
	}
	stored := 0
	r.steers.written.Skim(func(line native.Line) {
		if u := line.Get("params.update"); u.Get("_meta.interjection").Bool() {
			stored++
		} else if u.Get("sessionUpdate").Str == string(updateTurnEnded) && u.Get("prompt_id").Str == r.steers.turn {
			whole = true
		}
	})
	r.deliverSteers(stored - r.steers.seen)
	return whole
}

// settleSteers takes the end of Grok's turn. A cancellation drops what it still
// holds; after any other end it gives that to the model in a turn of its own.
func (r *run) settleSteers(cancelled bool) {
	if !cancelled {
		r.deliverSteers(len(r.steers.waiting))
	}
	r.awaitTranscript(time.Now().Add(transcriptLimit))
}

// awaitTranscript keeps the turn open until it is known which steers were taken.
func (r *run) awaitTranscript(deadline time.Time) {
	whole := r.deliverStoredSteers()
	if whole || time.Now().After(deadline) {
		r.steers = steers{}
		return
	}
	time.AfterFunc(transcriptInterval, func() {
		r.Locked(func() {
			r.awaitTranscript(deadline)
			r.Busy(r.working(), nil)
		})
	})
}

func (r *run) deliverSteers(count int) {
	s := &r.steers
	for ; count > 0 && len(s.waiting) > 0; count-- {
		r.Emit(s.waiting[0])
		s.waiting, s.seen = s.waiting[1:], s.seen+1
	}
}
