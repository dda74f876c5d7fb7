package grok

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"time"

	"tasuki/internal/agents"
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
	waiting []string // ids, oldest first
	turn    string   // the prompt that was running
	path    string   // of the transcript
	offset  int64    // where it ended when the first of them was sent
	seen    int      // how many have been found since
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
		r.steers = steers{turn: r.running, path: filepath.Join(sessionFolder(r.home, r.ID), transcriptFile)}
		if info, err := os.Stat(r.steers.path); err == nil {
			r.steers.offset = info.Size()
		}
	}
	r.steers.waiting = append(r.steers.waiting, p.ID)
	return r.tell(methodInterject, sessionParams{SessionID: r.ID, Text: inert(p.Text, r.Dir)})
}

// deliverStoredSteers reports whether the transcript has reached the end of the turn.
func (r *run) deliverStoredSteers() (whole bool) {
	if len(r.steers.waiting) == 0 {
		return true
	}
	file, err := os.Open(r.steers.path)
	if err != nil {
		return false
	}
	defer file.Close()
	stored := 0
	for entry, err := range entries(io.NewSectionReader(file, r.steers.offset, math.MaxInt64)) {
		if err != nil {
			break
		}
		if u := &entry.Params.Update; u.Meta.Interjection {
			stored++
		} else if u.Variant == updateTurnEnded && u.PromptID == r.steers.turn {
			whole = true
		}
	}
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
	if r.deliverStoredSteers() || time.Now().After(deadline) {
		r.steers = steers{}
		return
	}
	time.AfterFunc(transcriptInterval, func() {
		r.Lock()
		defer r.Unlock()
		r.awaitTranscript(deadline)
		r.Busy(r.working(), nil)
	})
}

func (r *run) deliverSteers(count int) {
	s := &r.steers
	for ; count > 0 && len(s.waiting) > 0; count-- {
		r.Emit(agents.Delivered{Prompt: s.waiting[0]})
		s.waiting, s.seen = s.waiting[1:], s.seen+1
	}
}
