//go:build linux

package contract

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// lacks compares what a run has delivered with what its native session holds, and names the
// first thing that is missing. It is asked at the end of every row, so each is a test for false alarms.
func (r *run) lacks() string {
	forker, can := r.s.agent().(agents.Forker)
	var ids []string
	replied := map[string]bool{} // in a turn that completed
	hasReply := false
	for _, event := range r.whole().events() {
		switch e := event.(type) {
		case agents.Delivered:
			ids, hasReply = append(ids, e.NativeID()), false
		case agents.Text:
			hasReply = hasReply || !e.Report && !e.Reasoning
		case agents.TurnEnded:
			hasReply = hasReply && e.Why == nil
			if len(ids) > 0 {
				replied[ids[len(ids)-1]] = hasReply
			}
		}
	}
	if !can || len(ids) == 0 {
		return ""
	}
	held, err := forker.Held(context.Background(), agents.NativeSession{ID: r.nativeID(), Dir: r.s.world.Dir})
	if err != nil {
		return err.Error()
	}
	prompts := held.Prompts
	if held.Summarised && len(prompts) > 0 {
		first := slices.IndexFunc(ids, func(id string) bool {
			return slices.ContainsFunc(prompts, func(p agents.HeldPrompt) bool { return p.ID == id })
		})
		ids = ids[max(first, 0):]
	}
	for _, id := range ids {
		switch at := slices.IndexFunc(prompts, func(p agents.HeldPrompt) bool { return p.ID == id }); {
		case at < 0:
			return "the prompt " + id
		case prompts[at].Damaged:
			return "something after " + id
		case replied[id] && !prompts[at].Replied:
			return "the reply to " + id
		default:
			prompts = prompts[at+1:]
		}
	}
	return ""
}

// promptID waits for a prompt's delivery, and returns the id by which the native session knows it.
func (t *turn) promptID(id string) string {
	t.s.Helper()
	return await(t, "delivery", func(d agents.Delivered) bool { return d.Prompt == id }).NativeID()
}

func (s *scene) historyFile(r *run) string {
	s.Helper()
	files, _ := filepath.Glob(s.home(fmt.Sprintf(s.cli.history, r.nativeID())))
	if len(files) != 1 {
		s.Fatalf("got the files %q, want one", files)
	}
	return files[0]
}

// forked goes on in a fork, and checks which of the words, each once in the source, its model gets.
func (s *scene) forked(source *run, after, kept, dropped string) *run {
	s.Helper()
	r := s.startWith(agents.Options{Trusted: true, Resume: source.nativeID(), ForkAfter: after})
	equal(s, "the fork has its source's id", r.nativeID() == source.nativeID(), false)
	r.say("go on").completes().Close()
	for word := range strings.FieldsSeq(kept + " " + dropped) {
		equal(s, "the model of the fork has "+word, strings.Contains(s.lastRequest().Body, word), strings.Contains(kept, word))
	}
	return r
}

func fork(s *scene) {
	s.write(s.path("notes.txt"), "ZEBRA\n")
	s.on("APPLE", call(standin.Read{Path: s.path("notes.txt")}))
	s.on("FABLE", stall("Once upon a time\n"))
	r, g := s.start(), s.blocker("slow")
	first := r.say("APPLE").completes()
	s.on("BERRY", command(g.command))
	second, steer := r.say("BERRY"), uuid.NewString()
	second.until("the command to run", g.occupied)
	s.must(r.Steer(agents.Prompt{ID: steer, Text: "STEERED"}))
	g.release()
	second.completes()
	story := r.say("FABLE")
	await[agents.Text](story, "text", nil)
	s.must(r.Interrupt())
	_ = story.end() // Why it has ended does not matter here.
	r.say("TYPO").completes()

	// The source is live meanwhile, and the last is a fork of a fork.
	s.forked(r, second.promptID(steer), "ZEBRA BERRY STEERED", "FABLE TYPO")
	once := s.forked(r, story.id, "ZEBRA STEERED FABLE", "TYPO")
	twice := s.forked(once, first.id, "ZEBRA", "BERRY STEERED FABLE")
	held, err := s.agent().(agents.Forker).Held(s.Context(), agents.NativeSession{ID: twice.nativeID(), Dir: s.world.Dir})
	s.must(err)
	equal(s, "what it holds", fmt.Sprint(held), fmt.Sprint(agents.Held{Prompts: []agents.HeldPrompt{
		{ID: first.id, Replied: true}, {ID: last[agents.Delivered](twice.whole()).Prompt, Replied: true},
	}}))

	_, err = s.tryStart(agents.Options{Resume: r.nativeID(), ForkAfter: uuid.NewString()})
	equal(s, "a fork after no prompt is lost", errors.Is(err, agents.ErrSessionLost), true)
	if s.cli.name == "claude" {
		s.forked(r, second.id, "BERRY", "STEERED")
	} else {
		_, err = s.tryStart(agents.Options{Resume: r.nativeID(), ForkAfter: second.id})
		equal(s, "a fork within a turn is lost", errors.Is(err, agents.ErrSessionLost), true)
	}

	s.on("MELON", stall("Well"))
	killed := s.resume(r).say("MELON")
	killed.promptID(killed.id)
	s.kill(killed)
	s.forked(r, killed.id, "ZEBRA STEERED FABLE TYPO MELON", "")
}

func forkAtCompaction(s *scene) {
	s.write(s.path("notes.txt"), "zebra\n")
	s.on("APPLE", command("tr a-z A-Z <notes.txt")) // A file that was read would be attached again.
	r := s.start()
	first := r.say("APPLE").completes()
	r.say("BERRY").completes()
	compaction := r.send(agents.Prompt{Kind: agents.PromptCompact}).completes()
	s.on("CHERRY", standin.Reply{Text: "Full.", InputTokens: 995_000})
	full := r.say("CHERRY").completes()
	once := s.forked(r, compaction.promptID(compaction.id), "far.", "ZEBRA CHERRY")
	s.forked(once, compaction.promptID(compaction.id), "far.", "ZEBRA CHERRY")

	s.on("CHERRY")
	typo := r.say("TYPO").completes()
	equal(s, "the CLI has compacted by itself", fmt.Sprint(last[agents.Noted](typo).Notice), fmt.Sprint(chat.Notice{Kind: chat.NoticeCompacted}))
	r.say("LEMON").completes().Close()
	equal(s, "what it lacks", r.lacks(), "")
	s.forked(r, typo.id, "far.", "ZEBRA LEMON")
	if s.cli.name == "grok" {
		_, err := s.tryStart(agents.Options{Resume: r.nativeID(), ForkAfter: first.id})
		equal(s, "a fork behind it is lost", errors.Is(err, agents.ErrSessionLost), true)
		return
	}
	s.forked(r, first.id, "ZEBRA", "BERRY CHERRY")
	s.forked(r, full.id, "", "TYPO LEMON")
}

// damagedHistory spoils the file that the CLI resumes from, and leaves what its screen shows.
func damagedHistory(s *scene) {
	s.damaged = true
	r := s.start()
	for _, word := range []string{"ONE", "TWO", "THREE"} {
		s.on("PROMPT-"+word, standin.Reply{Text: "REPLY-" + word})
		r.say("PROMPT-" + word).completes()
	}
	r.Close()
	equal(s, "what it lacks at first", r.lacks(), "")
	path := s.historyFile(r)
	lines := strings.SplitAfter(s.read(path), "\n")
	row := func(text string) int {
		return slices.IndexFunc(lines, func(line string) bool {
			return strings.Contains(line, text) && !strings.Contains(line, "queue-operation") && !strings.Contains(line, "event_msg")
		})
	}
	prompt, reply := row("PROMPT-TWO"), row("REPLY-TWO")
	for name, spoilt := range map[string][]string{
		"a reply that was never written": slices.Concat(lines[:reply], lines[reply+1:]),
		"a torn prompt":                  slices.Concat(lines[:prompt], []string{lines[prompt][:40], "\n"}, lines[prompt+1:]),
		"a prompt glued to a torn line":  slices.Concat(lines[:prompt], []string{`{"type":"to`}, lines[prompt:]),
		"no last turn":                   lines[:row("PROMPT-THREE")],
		"no last reply":                  lines[:row("REPLY-THREE")],
	} {
		s.write(path, strings.Join(spoilt, ""))
		equal(s, "it passes with "+name, r.lacks() == "", false)
	}
	_, err := s.agent().(agents.Forker).Held(s.Context(), agents.NativeSession{ID: uuid.NewString(), Dir: s.world.Dir})
	equal(s, "an unknown session is lost", errors.Is(err, agents.ErrSessionLost), true)
}
