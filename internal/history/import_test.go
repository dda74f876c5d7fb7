package history

import (
	"context"
	"errors"
	"iter"
	"os"
	"strings"
	"testing"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

// A fakeCLI has sessions, all with the same turns.
type fakeCLI struct {
	agents.Agent
	name     string
	sessions []agents.NativeSession
	turns    []agents.NativeTurn
	failure  error // of Sessions, and of Turns at its end
}

func (f *fakeCLI) Info() agents.Info {
	return agents.Info{Name: f.name, Can: agents.Capabilities{Import: true}}
}

func (f *fakeCLI) Sessions(context.Context, string) ([]agents.NativeSession, error) {
	return f.sessions, f.failure
}

func (f *fakeCLI) Turns(context.Context, agents.NativeSession) iter.Seq2[agents.NativeTurn, error] {
	return func(yield func(agents.NativeTurn, error) bool) {
		for _, turn := range f.turns {
			if !yield(turn, nil) {
				return
			}
		}
		if f.failure != nil {
			yield(agents.NativeTurn{}, f.failure)
		}
	}
}

// said adds a turn whose id is its reply.
func (f *fakeCLI) said(prompt, reply string, more ...*chat.Block) *fakeCLI {
	blocks := append([]*chat.Block{{Kind: chat.BlockReply, Text: reply}}, more...)
	f.turns = append(f.turns, agents.NativeTurn{ID: reply, Time: day(2), Prompt: prompt, Blocks: blocks})
	return f
}

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

func native(id string, updated int) agents.NativeSession {
	return agents.NativeSession{ID: id, Dir: project, Title: "About " + id, Updated: day(updated)}
}

func mustImport(t *testing.T, s *store.Store, cli *fakeCLI, session agents.NativeSession, wantAdded int) *store.Folder {
	t.Helper()
	id, report, err := Candidate{Agent: cli, Session: session}.Import(t.Context(), s)
	noError(t, err)
	equal(t, "turns added", report.Added, wantAdded)
	return s.Session(id)
}

func TestAnImportedSessionIsLikeALiveOne(t *testing.T) {
	s, cli := store.Open(t.TempDir()), &fakeCLI{name: "claude"}
	cli.said("請求を直して", "Looking.", &chat.Block{Kind: chat.BlockTool, Text: "ok", Tool: &chat.Tool{Kind: chat.ToolRun, State: chat.ToolRunning}})
	cli.turns[0].CutOff = true
	cli.said("", "Unprompted.", &chat.Block{Kind: chat.BlockNotice, Notice: &chat.Notice{Kind: chat.NoticeCompacted}})

	f := mustImport(t, s, cli, native("a", 3), 2)
	equal(t, "transcript", transcript(t, f), []string{
		"user : 請求を直して", "reply claude: Looking.", "tool claude: ok (cut off)", "reply claude: Unprompted.", "notice claude: compacted",
	})
	state := stateOf(t, f)
	equal(t, "state", []any{state.Agent, state.Agents["claude"].Native, state.Agents["claude"].Dir, state.Owed("claude"), state.Owed("codex")},
		[]any{"claude", "a", project, false, true})
	equal(t, "search", found(t, s, "請求"), []string{"About a"})
	equal(t, "again", mustImport(t, s, cli, native("a", 9), 0).ID, f.ID)
	equal(t, "updated", f.Updated().UTC(), day(3))
}

func TestImportingAgainAddsOnlyWhatIsNew(t *testing.T) {
	s, cli := store.Open(t.TempDir()), (&fakeCLI{name: "claude"}).said("first", "one")
	f := mustImport(t, s, cli, native("a", 3), 1)

	// tasuki carries it on, and sees the CLI begin a turn by itself.
	record(t, f, exchange("claude", "two", chat.Text("second"))...)
	record(t, f, chat.Record{Type: chat.RecordTurnStart, Agent: "claude"}, chat.Record{Type: chat.RecordReply, Agent: "claude", Text: "three"},
		chat.Record{Type: chat.RecordTurnEnd, Agent: "claude", Status: chat.StatusCompleted})
	mustImport(t, s, cli.said("second", "two").said("", "three").said("fourth", "four"), native("a", 4), 1)
	equal(t, "owed", stateOf(t, f).Owed("claude"), false)

	record(t, f, append([]chat.Record{{Type: chat.RecordSwitch, Agent: "codex"}}, exchange("codex", "five", chat.Text("fifth"))...)...)
	mustImport(t, s, cli.said("sixth", "six"), native("a", 5), 1)
	equal(t, "what Codex did is still owed", stateOf(t, f).Owed("claude"), true)
	equal(t, "transcript", strings.Join(transcript(t, f), "|"), "user : first|reply claude: one|user : second|reply claude: two|reply claude: three|"+
		"user : fourth|reply claude: four|switch codex: |user : fifth|reply codex: five|switch claude: |user : sixth|reply claude: six")
}

func TestATurnThatWasStillRunningIsCompleted(t *testing.T) {
	call := &chat.Block{Kind: chat.BlockTool, Tool: &chat.Tool{Kind: chat.ToolRun, State: chat.ToolStopped}}
	s, cli := store.Open(t.TempDir()), (&fakeCLI{name: "claude"}).said("first", "one").said("second", "Looking.", call)
	running := &cli.turns[1]
	running.CutOff = true
	f := mustImport(t, s, cli, native("a", 3), 2)
	again := func(added int) string {
		mustImport(t, s, cli, native("a", 4), added)
		mustImport(t, s, cli, native("a", 4), 0)
		return strings.Join(transcript(t, f)[2:], "|")
	}
	equal(t, "unchanged", again(0), "user : second|reply claude: Looking.|tool claude:  (cut off)")

	call.Text, call.Tool.State, running.CutOff = "ok", chat.ToolDone, false
	done := "user : second|reply claude: Looking.|tool claude: ok"
	equal(t, "with its result", again(1), done)

	running.Blocks = append(running.Blocks, &chat.Block{Kind: chat.BlockReply, Text: "Found it."})
	done += "|reply claude: Found it."
	equal(t, "with more", again(1), done)
	equal(t, "state", []any{stateOf(t, f).Status, stateOf(t, f).Owed("claude")}, []any{chat.StatusCompleted, false})

	// Once the conversation has gone on, the rest comes at its end.
	record(t, f, append([]chat.Record{{Type: chat.RecordSwitch, Agent: "codex"}}, exchange("codex", "three", chat.Text("third"))...)...)
	done += "|switch codex: |user : third|reply codex: three"
	equal(t, "after a switch", again(0), done)
	running.Blocks = append(running.Blocks, &chat.Block{Kind: chat.BlockReply, Text: "Fixed."})
	cli.said("fourth", "four")
	equal(t, "the rest", again(2), done+"|switch claude: |reply claude: Fixed.|user : fourth|reply claude: four")
}

func TestAHandoffIsNotTakenForTheUsersWords(t *testing.T) {
	s, earlier := newSession(t)
	record(t, earlier, exchange("codex", "Earlier work.", chat.Text("Begin."))...)
	outline, err := earlier.Outline()
	noError(t, err)
	defer outline.Close()
	h, err := handoff.Build(handoff.Spec{Agent: "claude", Budget: 64_000}, masking("secret"), outline.Backward())
	noError(t, err)
	if !strings.Contains(h.Text, "Earlier work.") {
		t.Fatalf("the handoff is %q", h.Text)
	}
	session := native("a", 3)
	session.Title = chat.Head(h.Text, 30)

	f := mustImport(t, s, (&fakeCLI{name: "claude"}).said(h.Text+"Finish it.", "Done."), session, 1)
	equal(t, "transcript", transcript(t, f), []string{"user : Finish it.", "reply claude: Done."})
	equal(t, "title", f.Summary().Title, "Finish it.")
}

func TestImportableLeavesOutTasukisOwnSessions(t *testing.T) {
	s, own := newSession(t)
	record(t, own, append(exchange("claude", "one", chat.Text("hi")),
		chat.Record{Type: chat.RecordNative, Agent: "claude", ID: "own"}, chat.Record{Type: chat.RecordNative, Agent: "claude"})...)
	claude := (&fakeCLI{name: "claude", sessions: []agents.NativeSession{native("own", 9), native("old", 1)}}).said("hi", "one")
	all := []agents.Agent{
		claude,
		&fakeCLI{name: "work", sessions: claude.sessions},
		&fakeCLI{name: "codex", sessions: []agents.NativeSession{native("new", 2)}},
		&fakeCLI{name: "grok", failure: errors.New("boom")},
		&fakeCLI{name: "absent", failure: &chat.Notice{Kind: chat.NoticeNotInstalled}},
	}
	mustImport(t, s, claude, native("old", 1), 1)

	candidates, err := Importable(t.Context(), s, all, project)
	equal(t, "error", err.Error(), "could not read Grok's sessions: boom")
	equal(t, "candidates", candidates, []Candidate{{Agent: all[2], Session: native("new", 2)}, {Agent: claude, Session: native("old", 1), Imported: true}})

	noError(t, errors.Join(os.Remove(own.Path("journal.jsonl")), os.Mkdir(own.Path("journal.jsonl"), 0o700)))
	if candidates, err := Importable(t.Context(), s, all[:1], project); err == nil || candidates != nil {
		t.Error("a session was offered while its owner was unreadable")
	}
}

func TestAnImportThatStopsCanBeTakenUpAgain(t *testing.T) {
	s, cli := store.Open(t.TempDir()), &fakeCLI{name: "claude"}
	if _, _, err := (Candidate{Agent: cli, Session: native("a", 3)}).Import(t.Context(), s); !errors.Is(err, ErrNothingToImport) || found(t, s, "") != nil {
		t.Fatalf("with no turns: %v", err)
	}
	cli.said("first", "one").failure = errors.New("boom")
	if _, report, err := (Candidate{Agent: cli, Session: native("a", 3)}).Import(t.Context(), s); report.Added != 1 || !errors.Is(err, cli.failure) {
		t.Fatalf("added %d, and gave %v", report.Added, err)
	}
	cli.failure = nil
	equal(t, "blocks", len(transcript(t, mustImport(t, s, cli.said("second", "two"), native("a", 3), 1))), 4)
}

// recordsOf lists a journal's records by type and id.
func recordsOf(t *testing.T, f *store.Folder) (all []string) {
	t.Helper()
	for r, err := range f.Records() {
		noError(t, err)
		all = append(all, strings.TrimSpace(string(r.Type)+" "+r.ID))
	}
	return all
}

func TestAnImportKeepsAllThatALiveSessionWould(t *testing.T) {
	denial := &chat.Decision{Request: chat.Request{Kind: chat.RequestCommand, Command: "rm x"}, Answer: chat.Answer{Message: "keep it"}}
	s, cli := store.Open(t.TempDir()), &fakeCLI{name: "claude"}
	cli.said("/fix 12", "one", &chat.Block{Kind: chat.BlockDecision, Decision: denial}).said("and the tax", "two")
	cli.said("in the other terminal", "aside").said("a typo", "rewound").said("", "woken").said("/context", "report")
	first, steer := &cli.turns[0], &cli.turns[1]
	first.Body, first.Images = "Fix issue 12.", []agents.Image{{Name: "image-1.png", Data: []byte("\x89PNG")}}
	steer.Kind, steer.Todos, steer.Unread = agents.NativeSteer, []chat.Todo{{Text: "Fix", State: chat.TodoDone}}, 2
	cli.turns[2].Kind, cli.turns[3].Kind, cli.turns[5].Blocks[0].Report = agents.NativeSideTurn, agents.NativeRewound, true

	id, report, err := Candidate{Agent: cli, Session: native("a", 3)}.Import(t.Context(), s)
	noError(t, err)
	equal(t, "report", report, ImportReport{Added: 3, Unread: 2, OtherBranches: 2})
	f := mustImport(t, s, cli, native("a", 3), 0)
	equal(t, "records", strings.Join(recordsOf(t, s.Session(id))[3:], ", "), "user_input one, turn_start one, delivered one, reply, decision, "+
		"user_input two, delivered two, reply, notice, todos, turn_end two, notice aside, opinion, notice rewound, "+
		"turn_start woken, reply, turn_end woken, user_input report, turn_start report, delivered report, reply, turn_end report")

	var blocks []*chat.Block
	for b, err := range f.Blocks() {
		noError(t, err)
		blocks = append(blocks, b)
	}
	image, _, err := f.Attached(blocks[0].Segments[2].Path)
	noError(t, err)
	equal(t, "what the blocks hold", []any{blocks[0].Text, string(image), blocks[2].Decision, blocks[3].Steer, *blocks[5].Notice, blocks[7].Question, blocks[11].Report},
		[]any{"Fix issue 12.", "\x89PNG", denial, true, chat.Notice{Kind: chat.NoticeUnread, Detail: "2"}, "in the other terminal", true})
	equal(t, "state", []any{stateOf(t, f).Todos, stateOf(t, f).Owed("claude")}, []any{steer.Todos, false})
}

func TestCatchingUpAddsOnlyWhatWasDoneOutside(t *testing.T) {
	_, f := newSession(t)
	record(t, f, append([]chat.Record{{Type: chat.RecordNative, Agent: "claude", ID: "a"}}, exchange("claude", "one", chat.Text("first"))...)...)
	// A steer and a sub-agent's report were a part of that turn.
	cli := (&fakeCLI{name: "claude"}).said("first", "one").said("a steer", "steered").said("", "reported").said("outside", "two").said("", "three")
	cli.turns[1].Kind = agents.NativeSteer
	for range 2 {
		w, _, err := f.Acquire()
		noError(t, err)
		_, err = catchUp(t.Context(), f, w, cli, native("a", 3))
		noError(t, errors.Join(err, w.Close()))
	}
	equal(t, "transcript", strings.Join(transcript(t, f), "|"), "user : first|reply claude: one|user : outside|reply claude: two|reply claude: three")
	equal(t, "owed", stateOf(t, f).Owed("claude"), false)
}

func TestWhatAnEarlierReleaseImportedIsNotDoubled(t *testing.T) {
	s, cli := store.Open(t.TempDir()), (&fakeCLI{name: "codex"}).said("first", "one").said("second", "two")
	cli.turns[0].Time, cli.turns[1].Time = day(2).Add(time.Millisecond), day(3)
	w, _, err := s.Session(Candidate{Session: native("a", 3)}.id()).Acquire()
	noError(t, err)
	for _, r := range []chat.Record{
		{Type: chat.RecordSession, Place: &chat.Place{Project: project, Dir: project}}, {Type: chat.RecordNative, ID: "a"},
		{Type: chat.RecordUserInput, ID: "item-1", Segments: []chat.Segment{chat.Text("first")}}, {Type: chat.RecordTurnStart, ID: "item-1"},
		{Type: chat.RecordDelivered}, {Type: chat.RecordTurnEnd, ID: "item-1", Status: chat.StatusCompleted},
	} {
		r.Agent, r.Time = "codex", day(2)
		add(w, r)
	}
	noError(t, w.Close())
	mustImport(t, s, cli, native("a", 3), 1)
}
