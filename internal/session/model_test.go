package session_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
	"tasuki/internal/session/machine"
	"tasuki/internal/store"
)

var (
	sequences = flag.Int("sequences", 50, "how many random sequences TestModel runs")
	firstSeed = flag.Int("first-seed", 1, "the seed of TestModel's first sequence")
)

const stepsPerSequence = 30

// A model plays a user at several windows, three unreliable agents and a host that dies, against a real session.
type model struct {
	*rig
	random   *rand.Rand
	w        *window // the one that the user is at; nil when none is open
	folder   *store.Folder
	drafts   []string // those that have had time to be saved
	messages []string // each is a word that no other text holds
	words    int
	history  []string
}

func TestModel(t *testing.T) {
	withoutGit(t)
	for seed := *firstSeed; seed < *firstSeed+*sequences && !t.Failed(); seed++ {
		simulate(t, func(r *rig) {
			m := &model{rig: r, random: rand.New(rand.NewPCG(uint64(seed), 0))}
			defer func() {
				if r.Failed() {
					r.Logf("-first-seed %d: %s", seed, strings.Join(m.history, ", "))
				}
			}()
			m.play()
		})
		if seed%1000 == 0 && !t.Failed() {
			t.Logf("passed up to seed %d", seed)
		}
	}
}

func (m *model) play() {
	if m.random.IntN(4) == 0 {
		m.settings.Fallback = []string{"cat", "bob"}
	}
	m.w = m.start()
	m.folder = m.w.Folder
	m.w.Send(m.message())
	for range stepsPerSequence {
		// Two things that the user does need not wait for each other.
		if m.random.IntN(2) == 0 && m.w != nil {
			m.w = m.windows[m.random.IntN(len(m.windows))]
			m.userActs()
			continue
		}
		m.check()
		m.worldActs()
	}
	m.check()
	m.finish()
}

type action struct {
	name   string
	weight int
	do     func()
}

func (m *model) choose(actions ...action) {
	total := 0
	for _, a := range actions {
		total += a.weight
	}
	n := m.random.IntN(total)
	for _, a := range actions {
		n -= a.weight
		if n < 0 {
			m.history = append(m.history, a.name)
			a.do()
			return
		}
	}
}

func (m *model) word(kind string) string {
	m.words++
	return fmt.Sprintf("«%s%d»", kind, m.words)
}

func (m *model) message() []chat.Segment {
	m.messages = append(m.messages, m.word("message"))
	return typed(m.messages[len(m.messages)-1])
}

func (m *model) paste() []chat.Segment {
	lines := 2
	if m.random.IntN(20) == 0 {
		lines = 3000 // Two of these are over the budget.
	}
	text := m.word("paste") + strings.Repeat("\n貼り付け", lines)
	return append(m.message(), chat.Paste(m.words, text))
}

func (m *model) agents() []*scripted { return []*scripted{m.ann, m.bob, m.cat} }

func (m *model) userActs() {
	w, other := m.w, m.agents()[m.random.IntN(3)].info.Name
	m.choose(
		action{"send", 4, func() { m.say(w, api.Send{Message: chat.Message{Segments: m.message()}}) }},
		action{"paste", 2, func() { m.say(w, api.Send{Message: chat.Message{Segments: m.paste()}}) }},
		action{"steer", 3, func() { m.say(w, api.Send{Message: chat.Message{Segments: m.message()}, Steer: true}) }},
		action{"switch to " + other, 4, func() { w.Switch(other) }},
		action{"interrupt", 1, w.Interrupt},
		action{"enter", 2, w.Resume},
		action{"wait", 1, w.Wait},
		action{"type", 1, func() {
			m.drafts = append(m.drafts, m.word("draft"))
			w.SetDraft(chat.Join(w.draft, typed(m.drafts[len(m.drafts)-1])), true)
			m.pass(session.DraftAfter)
		}},
	)
}

// say sends a message, and leaves the window's draft as it was.
func (m *model) say(w *window, send api.Send) {
	w.command(send)
	if w.draft != nil {
		w.SetDraft(w.draft, false)
		m.pass(session.DraftAfter)
	}
}

func (m *model) attach() {
	if len(m.windows) < 3 {
		m.w = m.open(m.folder.ID, options{})
	}
}

// lose ends one of the windows.
func (m *model) lose(end func(*window)) {
	if m.w == nil {
		return
	}
	end(m.windows[m.random.IntN(len(m.windows))])
	m.w = nil
	if len(m.windows) > 0 {
		m.w = m.windows[0]
	}
}

func (m *model) killHost() {
	m.pass(session.FlushAfter)
	m.hosts.kill(m.folder)
	m.pass(time.Second)
}

// stored returns the transcript on disk.
func (m *model) stored() (blocks []*chat.Block) {
	if h := m.hosts.running[m.folder.ID]; h != nil {
		h.session.Flush()
	}
	for b, err := range m.folder.Blocks() {
		m.must(err)
		blocks = append(blocks, b)
	}
	return blocks
}

// working returns the process that has a turn, if one has.
func (m *model) working() *process {
	for _, a := range m.agents() {
		if len(a.runs) > 0 && a.run().working {
			return a.run()
		}
	}
	return nil
}

func (m *model) worldActs() {
	a := m.agents()[m.random.IntN(3)]
	actions := []action{
		{"late event", 3, func() { m.lateEvent(a) }},
		{"a window opens", 4, m.attach},
		{"a window leaves", 2, func() { m.lose((*window).leave) }},
		{"a window stops the work and leaves", 1, func() { m.lose((*window).quit) }},
		{"a window dies", 2, func() { m.lose((*window).die) }},
		{"the host dies", 2, m.killHost},
		{"time passes", 1, func() { m.pass(machine.RetryLimitAfter) }},
		{"trouble for " + a.info.Name, 2, func() { m.trouble(a) }},
		{"all is well", 2, m.heal},
	}
	if p := m.working(); p != nil {
		actions = append(actions,
			action{"deliver", 4, func() { m.deliver(p) }},
			action{"reply", 6, func() { m.deliver(p).reply(m.word("reply")) }},
			action{"tool", 2, func() { m.deliver(p).say(command(m.word("tool"), "make", chat.ToolRunning)) }},
			action{"complete", 8, func() { m.deliver(p).finish(m.word("reply")) }},
			action{"limit", 3, func() { p.fail(chat.NoticeUsageLimit) }},
			action{"overflow", 1, func() { p.fail(chat.NoticeOverflow) }},
			action{"die", 2, p.die},
		)
		if len(p.steers) > 0 {
			actions = append(actions, action{"take the steer", 15, func() { p.takeSteer() }})
		}
	}
	m.choose(actions...)
}

func (m *model) trouble(a *scripted) {
	m.choose(
		action{"(logged out)", 1, func() { a.problem = &chat.Notice{Kind: chat.NoticeLoggedOut} }},
		action{"(forgets)", 1, func() { clear(a.natives) }},
		action{"(slow to start)", 1, func() {
			if a.starting == nil {
				a.starting = make(chan struct{})
			}
		}},
	)
}

func (m *model) heal() {
	for _, a := range m.agents() {
		a.problem = nil
		if a.starting != nil {
			close(a.starting)
			m.settle()
			a.starting = nil
		}
	}
}

// lateEvent has a retired process speak, of the prompt that is under way if there is one.
func (m *model) lateEvent(a *scripted) {
	retired := slices.DeleteFunc(slices.Clone(a.runs), func(p *process) bool { return !p.closed })
	if len(retired) == 0 || m.w == nil {
		return
	}
	prompt := ""
	if p := m.working(); p != nil {
		prompt = p.prompt().ID
	}
	events, before := everyEvent(prompt), m.w.Snapshot
	retired[m.random.IntN(len(retired))].say(events[m.random.IntN(len(events))])
	equal(m.rig, "the session after a late event", m.w.Snapshot, before)
}

// deliver holds that the agent that answers has every earlier turn or a marked gap, and no message twice.
func (m *model) deliver(p *process) *process {
	if p.delivered {
		return p
	}
	if message := handoff.Strip(p.prompt().Text); message != machine.PromptGoOn && slices.ContainsFunc(p.native.memory,
		func(old string) bool { return handoff.Strip(old) == message }) {
		m.Fatalf("%s got %.40q twice", p.native.id, message)
	}
	p.deliver()
	for _, b := range m.stored() {
		if b.Kind == chat.BlockReply && !p.native.holds(b.Text) && !p.native.holds(" left out] ") {
			m.Fatalf("%s lacks %s", p.native.id, b.Text)
		}
		for _, s := range b.Segments {
			word, _, _ := strings.Cut(s.Text, "\n")
			if !p.native.holds(word) && !p.native.holds(s.Label()+" (left out)") {
				m.Fatalf("%s lacks %s", p.native.id, word)
			}
		}
	}
	return p
}

// check holds that each message is stored or queued, once, that each native id is
// its own agent's, and that every window shows what is stored.
func (m *model) check() {
	m.settle()
	blocks := m.stored()
	state, err := m.folder.State()
	m.must(err)
	outbox, err := m.folder.Outbox()
	m.must(err)
	var found []string
	for _, b := range blocks {
		if b.Kind == chat.BlockUser {
			found = append(found, b.Segments[0].Text)
		}
		if b.Tool != nil && b.Tool.State == chat.ToolRunning && !state.Status.Working() {
			m.Fatal("a card spins outside a turn")
		}
	}
	for _, q := range outbox.Queue {
		found = append(found, q.Segments[0].Text)
	}
	equal(m.rig, "messages", slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(m.messages)))
	for _, w := range m.windows {
		shown := w.blocks()
		equal(m.rig, "a window's transcript", m.encode(shown), m.encode(blocks[max(len(blocks)-len(shown), 0):]))
		equal(m.rig, "its record, queue and company", []any{w.State.Seq, len(w.Queue), w.Windows}, []any{state.Seq, len(outbox.Queue), len(m.windows)})
	}
	m.checkProcesses(state)
}

func (m *model) checkProcesses(state chat.State) {
	hosted, waiting := m.hosts.holds(m.folder.ID), m.folder.Live() != nil && m.folder.Live().AtWork()
	if hosted != (len(m.windows) > 0 || waiting) {
		m.Fatalf("hosted is %v, with %d windows and %+v", hosted, len(m.windows), m.folder.Live())
	}
	for _, a := range m.agents() {
		name := a.info.Name
		if id := state.Agents[name].Native; id != "" && !strings.HasPrefix(id, name) {
			m.Fatalf("%s has the native id %s", name, id)
		}
		for _, p := range a.runs {
			if !p.closed && (!hosted || name != state.Agent || p != a.run()) {
				m.Fatalf("a retired process of %s lives on", name)
			}
		}
	}
}

func (m *model) encode(blocks []*chat.Block) string {
	data, err := json.Marshal(append([]*chat.Block{}, blocks...))
	m.must(err)
	return string(data)
}

// finish holds that no state is a dead end: with working agents, everything reaches one.
func (m *model) finish() {
	m.history = append(m.history, "finish")
	m.heal()
	m.attach()
	m.w.do(m.w.Resume, func() { m.say(m.w, api.Send{Message: chat.Message{Segments: m.message()}}) })
	for p := m.working(); p != nil; p = m.working() {
		m.deliver(p).finish(m.word("reply"))
	}
	m.check()
	m.w.queues()
	equal(m.rig, "status", m.w.Status, chat.StatusCompleted)
	for m.w != nil {
		m.lose((*window).leave)
	}
	m.check()
	m.attach()
	equal(m.rig, "drafts", slices.Sorted(strings.FieldsSeq(chat.Labels(m.w.draft))), slices.Sorted(slices.Values(m.drafts)))
	m.pass(time.Hour)
}
