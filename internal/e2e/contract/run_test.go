//go:build linux

package contract

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/mailbox"
)

// A run is a live CLI, with all that it has reported. It checks, event by
// event, the rules that hold in every row.
type run struct {
	agents.Run
	s *scene

	mu         sync.Mutex
	log        []agents.Event
	open       map[string]bool // prompts without a TurnEnded; "" is a turn that the CLI began
	answered   map[string]bool
	over       bool
	summarised bool // A later run may compact away all of its prompts.

	// rule settles each call as it comes, where the session would. Nil passes them all.
	rule  func(chat.Request) (ruling chat.Ruling, given bool)
	calls *mailbox.Box[chat.Request]
}

// start opens a new session in a trusted folder.
func (s *scene) start() *run {
	s.Helper()
	if s.shared != nil {
		return s.shared
	}
	return s.startWith(agents.Options{Trusted: true})
}

func (s *scene) resume(r *run) *run {
	r.Close()
	return s.startWith(agents.Options{Trusted: true, Resume: r.nativeID()})
}

func (s *scene) startWith(opts agents.Options) *run {
	s.Helper()
	r, err := s.tryStart(opts)
	s.must(err)
	return r
}

func (s *scene) tryStart(opts agents.Options) (*run, error) {
	r := &run{s: s, open: map[string]bool{}, answered: map[string]bool{}, calls: mailbox.New[chat.Request]()}
	opts.Dir = s.world.Dir
	var err error
	r.Run, err = s.agent().Start(s.Context(), opts, r.record)
	if err != nil {
		return nil, err
	}
	var ruling sync.WaitGroup
	ruling.Go(func() { r.calls.Serve(s.Context().Done(), r.settleCall) })
	s.Cleanup(func() {
		ruling.Wait()
		r.Close()
		if !opts.ReadOnly && !s.damaged && !r.summarised {
			equal(s, "what the native session lacks", r.lacks(), "")
		}
		if s.Failed() {
			r.dump()
		}
	})
	if r.nativeID() == "" {
		s.Error("Start returned before Opened")
	}
	return r, nil
}

func (r *run) ruling(rule func(chat.Request) (chat.Ruling, bool)) *run {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.rule = rule
	return r
}

func (r *run) settleCall(call chat.Request) {
	r.mu.Lock()
	rule := r.rule
	r.mu.Unlock()
	ruling, given := chat.Ruling{Verdict: chat.VerdictPass}, true
	if rule != nil {
		ruling, given = rule(call)
	}
	if !given {
		return
	}
	if err := r.Rule(call.ToolID, ruling); err != nil {
		r.s.Errorf("Rule: %v", err)
	}
}

func (r *run) record(event agents.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.log = append(r.log, event)
	if r.over {
		r.s.Errorf("%T came after Close or Exited", event)
	}
	switch event := event.(type) {
	case agents.TurnStarted:
		if r.open[""] {
			r.s.Error("TurnStarted came twice")
		}
		r.open[""] = true
	case agents.TurnEnded:
		if !r.open[event.Prompt] {
			r.s.Errorf("TurnEnded names %q, which is not open", event.Prompt)
		}
		delete(r.open, event.Prompt)
	case agents.Calling:
		r.calls.Put(event.Call)
	case agents.Asked:
		if len(r.open) == 0 {
			r.s.Error("Asked came outside a turn")
		}
	case agents.Exited:
		r.over = true
	}
}

func (r *run) Close() {
	r.Run.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.over = true
}

func (r *run) dump() {
	for _, event := range r.whole().events() {
		fields, _ := json.Marshal(event)
		r.s.Logf("%T %.400s", event, fields)
	}
}

func (r *run) nativeID() string { return last[agents.Opened](r.whole()).NativeID }

// A turn is a view of a run from one prompt on.
type turn struct {
	*run
	id   string
	from int

	// answer settles each request while a row waits. Nil leaves them open.
	answer func(chat.Request) chat.Answer
}

func allow(chat.Request) chat.Answer { return chat.Answer{Allow: true} }
func deny(chat.Request) chat.Answer  { return chat.Answer{} }

func (r *run) whole() *turn { return &turn{run: r, answer: allow} }

// fromNow is a view of what the run reports next.
func (r *run) fromNow() *turn {
	r.mu.Lock()
	defer r.mu.Unlock()
	return &turn{run: r, from: len(r.log), answer: allow}
}

func (r *run) say(text string) *turn { return r.send(agents.Prompt{Text: text}) }

// send starts a turn, in mode ask unless the prompt has another.
func (r *run) send(p agents.Prompt) *turn {
	r.s.Helper()
	t := r.fromNow()
	t.id = uuid.NewString()
	p.ID = t.id
	if p.Mode == "" {
		p.Mode = chat.ModeAsk
	}
	r.mu.Lock()
	r.open[p.ID] = true
	r.mu.Unlock()
	r.s.must(r.Send(p))
	return t
}

func (t *turn) answering(answer func(chat.Request) chat.Answer) *turn {
	t.answer = answer
	return t
}

func (t *turn) events() []agents.Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.log[t.from:])
}

func all[E agents.Event](t *turn) []E {
	var found []E
	for _, event := range t.events() {
		if event, ok := event.(E); ok {
			found = append(found, event)
		}
	}
	return found
}

// last returns the newest event of a type, or its zero value.
func last[E agents.Event](t *turn) (event E) {
	if found := all[E](t); len(found) > 0 {
		event = found[len(found)-1]
	}
	return event
}

// until waits for a condition, answering requests meanwhile.
func (t *turn) until(what string, done func() bool) {
	t.s.Helper()
	t.s.until(what, func() bool {
		for _, asked := range all[agents.Asked](t) {
			if id := asked.Request.ID; t.answer != nil && !t.answered[id] {
				t.answered[id] = true
				t.s.must(t.Answer(id, t.answer(asked.Request)))
			}
		}
		exited := all[agents.Exited](t)
		if done() {
			return true
		}
		if len(exited) > 0 {
			t.s.Fatalf("the CLI exited before %s: %v", what, exited[0].Why)
		}
		return false
	})
}

// await returns the first event of a type that matches; nil matches any.
func await[E agents.Event](t *turn, what string, match func(E) bool) (found E) {
	t.s.Helper()
	t.until(what, func() bool {
		return slices.ContainsFunc(all[E](t), func(event E) bool {
			found = event
			return match == nil || match(event)
		})
	})
	return found
}

// end waits for the turn's end, and returns why it ended.
func (t *turn) end() *chat.Notice {
	t.s.Helper()
	return await(t, "the turn's end", func(e agents.TurnEnded) bool { return e.Prompt == t.id }).Why
}

func (t *turn) completes() *turn {
	t.s.Helper()
	if why := t.end(); why != nil {
		t.s.Fatalf("the turn did not complete: %v", why)
	}
	return t
}

func (t *turn) endsAs(kind chat.NoticeKind) chat.Notice {
	t.s.Helper()
	why := t.end()
	if why == nil || why.Kind != kind {
		t.s.Fatalf("the turn ended with %v, want %s", why, kind)
	}
	return *why
}

func (t *turn) delivered(id string) bool {
	return slices.ContainsFunc(all[agents.Delivered](t), func(d agents.Delivered) bool { return d.Prompt == id })
}

func (t *turn) reply() string     { return t.text(false) }
func (t *turn) reasoning() string { return t.text(true) }

func (t *turn) text(reasoning bool) string {
	var pieces []agents.Text
	for _, event := range t.events() {
		switch event := event.(type) {
		case agents.Text:
			if event.Reasoning == reasoning {
				pieces = append(pieces, event)
			}
		case agents.Retracted:
			pieces = slices.DeleteFunc(pieces, func(piece agents.Text) bool { return piece.Item == event.Item })
		}
	}
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Delta)
	}
	return text.String()
}

// A card is the newest state of a tool call.
type card struct {
	chat.Tool
	output string
}

func (t *turn) cards(kind chat.ToolKind) []*card {
	var cards []*card
	byID := map[string]*card{}
	for _, event := range t.events() {
		switch event := event.(type) {
		case agents.ToolChanged:
			c := byID[event.Tool.ID]
			if c == nil {
				c = &card{}
				byID[event.Tool.ID] = c
				cards = append(cards, c)
			}
			c.Tool = event.Tool
			if event.Output != "" {
				c.output = event.Output
			}
		case agents.ToolOutput:
			if c := byID[event.ID]; c != nil {
				c.output += event.Delta
			}
		}
	}
	return slices.DeleteFunc(cards, func(c *card) bool { return c.Kind != kind })
}

// card returns the turn's only card of a kind.
func (t *turn) card(kind chat.ToolKind) *card {
	t.s.Helper()
	cards := t.cards(kind)
	if len(cards) != 1 {
		t.s.Fatalf("got %d cards of kind %s, want one", len(cards), kind)
	}
	return cards[0]
}

// request returns the turn's only request.
func (t *turn) request(kind chat.RequestKind) chat.Request {
	t.s.Helper()
	asked := all[agents.Asked](t)
	if len(asked) != 1 || asked[0].Request.Kind != kind {
		t.s.Fatalf("got the requests %+v, want one of kind %s", asked, kind)
	}
	return asked[0].Request
}
