package store

import (
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"tasuki/internal/chat"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimVariable); dir != "" {
		writeUntilKilled(dir)
	}
	_ = flag.Set("rapid.nofailfile", "true")
	goleak.VerifyTestMain(m)
}

func TestPagesJoinUpToTheWholeJournal(t *testing.T) {
	sc := begin(t, newStore(t), project).fill(300_000)
	f := sc.done()

	records, tail := pages(f)
	same(t, "paged", records, sc.records)
	same(t, "streamed", collect(f.Records()), sc.records)
	same(t, "blocks", collect(f.Blocks()), chat.Fold(sc.records))
	same(t, "state", tail.State, foldState(sc.records))
	if !tail.Records[0].OpensExchange() || tail.End-tail.Older.Offset < pageBytes || tail.Damaged > 0 {
		t.Fatalf("the tail is %d bytes from a %s, with %d damaged", tail.End-tail.Older.Offset, tail.Records[0].Type, tail.Damaged)
	}
	want := must(f.Older(tail.Older))
	for _, hint := range []int64{0, tail.Older.Offset - 7, want.Older.Offset, math.MaxInt32} {
		same(t, "a page from a wrong hint", must(f.Older(chat.Cursor{Seq: tail.Older.Seq, Offset: hint})), want)
	}
}

func TestTheEndOfALongJournalCostsWhatAShortOneDoes(t *testing.T) {
	s := newStore(t)
	f := begin(t, s, project).fill(3 << 20).done()
	bytes := measure(s)
	must(f.Tail())
	if bytes.read > 2*pageBytes {
		t.Errorf("Tail read %d bytes", bytes.read)
	}
	bytes.read = 0
	must(s.Latest(project))
	if bytes.read > firstRead {
		t.Errorf("Latest read %d bytes", bytes.read)
	}
}

func TestALongTurnGetsAStateRecordEachMegabyte(t *testing.T) {
	s := newStore(t)
	sc := begin(t, s, project)
	sc.send(chat.Text("go"))
	for range 2 { // The count carries on across a reopen.
		for range 7 {
			sc.put(chat.Record{Type: chat.RecordReply, Agent: "claude", Text: strings.Repeat("x", 100_000)})
		}
		sc = resume(t, sc.done())
	}
	f, bytes := sc.done(), measure(s)
	if state := must(f.State()); state.Seq != sc.seq || bytes.read > stateEvery {
		t.Fatalf("read %d bytes for the state at %d of %d", bytes.read, state.Seq, sc.seq)
	}
}

func TestAMarkHasWhatIsSavedAndWhatIsNotYet(t *testing.T) {
	sc := begin(t, newStore(t), project).turn("one", "first")
	check(t, sc.Flush(false))
	seen, end := len(sc.records), must(sc.Tail()).End
	check(t, sc.turn("two", "second").Flush(false))
	mark, all := sc.turn("three", "not flushed").Snapshot(), slices.Clone(sc.records)
	check(t, sc.turn("four", "after the mark").Flush(false))

	records, ok, err := mark.Since(end)
	same(t, "records, ok, error", []any{records, ok, err}, []any{all[seen:], true, nil})
	same(t, "the tail", must(mark.Tail()).Records, all)
	_, ok, _ = mark.Since(1 << 20)
	same(t, "past its end", ok, false)
	sc.done()
}

func TestStreamedTextIsMergedUntilItIsFlushed(t *testing.T) {
	sc := begin(t, newStore(t), project)
	sc.send(chat.Text("go"))
	a := sc.put(chat.Record{Type: chat.RecordReply, Agent: "claude"})
	b := sc.put(chat.Record{Type: chat.RecordReasoning, Agent: "claude"})
	for i, ref := range []int64{a, a, b, a, a, a} {
		sc.put(chat.Record{Type: chat.RecordText, Ref: ref, Text: string(rune('1' + i))})
		if i == 4 {
			check(t, sc.Flush(false))
		}
	}
	records, tail := pages(sc.done())
	var texts []string
	for _, r := range records[5:] {
		texts = append(texts, r.Text)
	}
	same(t, "texts", texts, []string{"12", "3", "45", "6"})
	same(t, "blocks", chat.Fold(records), chat.Fold(sc.records))
	same(t, "seq", tail.State.Seq, sc.seq)
}

func TestARecordThatCannotBeEncodedIsReportedAndCostsOnlyItself(t *testing.T) {
	sc := begin(t, newStore(t), project)
	sc.put(chat.Record{Type: chat.RecordUsage, Agent: "claude", Usage: &chat.Usage{Cost: math.NaN()}})
	if sc.turn("one", "first").Flush(true) == nil {
		t.Error("no error")
	}
	same(t, "records", collect(sc.done().Records()), slices.Delete(sc.records, 1, 2))
}

func TestBlocksLeaveOutWhatWasUndone(t *testing.T) {
	sc := begin(t, newStore(t), project).turn("kept", "yes")
	from := sc.seq + 1
	sc.turn("undone", "no").put(chat.Record{Type: chat.RecordUndo, Undo: &chat.Undo{From: from, Conversation: true}})
	var said []string
	for _, b := range collect(sc.turn("after", "fine").done().Blocks()) {
		said = append(said, chat.Flatten(b.Segments)+b.Text)
	}
	same(t, "blocks", said, []string{"kept", "yes", "after", "fine"})
}

func TestSegmentsComeBackExactly(t *testing.T) {
	s := newStore(t)
	awkward := rapid.SampledFrom([]string{"\x00", "\n", "\u2028", "\uFEFF", `\u0000"`, "<&>", "見て🙂", "\x1b[2J", "\xff", strings.Repeat("長", maxInline)})
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.String(), awkward), 0, 4), func(parts []string) string {
		return chat.Normalize(strings.Join(parts, ""))
	})
	segment := rapid.Custom(func(t *rapid.T) chat.Segment {
		content := text.Draw(t, "content")
		return rapid.SampledFrom([]chat.Segment{
			chat.Text(content), chat.Paste(len(content), content), {Kind: chat.SegmentFile, Path: content}, {Kind: chat.SegmentImage, Path: content},
		}).Draw(t, "segment")
	})
	sc := begin(t, s, project)
	defer sc.done()
	rapid.Check(t, func(t *rapid.T) {
		segments := rapid.SliceOfN(segment, 1, 5).Draw(t, "segments")
		end := sc.end
		sc.put(chat.Record{Type: chat.RecordUserInput, Segments: segments})
		sc.put(chat.Record{Type: chat.RecordTurnEnd, Agent: "claude", Status: chat.StatusCompleted})
		check(t, sc.Flush(false))
		check(t, sc.SaveOutbox(Outbox{Draft: segments, Queue: []chat.Message{{ID: "a", Segments: segments}}}))

		records, _, err := sc.Snapshot().Since(end)
		check(t, err)
		blocks, outbox := chat.Fold(records), must(sc.Outbox())
		for _, got := range [][]chat.Segment{blocks[0].Segments, outbox.Draft, outbox.Queue[0].Segments} {
			if !slices.Equal(got, segments) || chat.Flatten(got) != chat.Flatten(segments) {
				t.Fatalf("got %+v", got)
			}
		}
	})
}

// The sample is format version 1 as it was released. It is never to be edited.
func TestFormatVersion1Opens(t *testing.T) {
	s := newStore(t)
	check(t, os.CopyFS(s.dir, os.DirFS("testdata/v1")))
	f := s.Session(must(s.Resolve("sample")))
	w, page, err := f.Acquire()
	check(t, err)
	defer w.Close()

	var kinds []string
	blocks := collect(f.Blocks())
	for _, b := range blocks {
		kinds = append(kinds, strings.TrimSpace(string(b.Kind)+" "+b.Agent))
	}
	same(t, "blocks", kinds, []string{
		"user", "reasoning claude", "reply claude", "tool claude", "decision claude", "notice claude",
		"switch codex", "user", "reply codex", "opinion grok",
	})
	same(t, "message", chat.Labels(blocks[0].Segments), "なぜ失敗する? [Clipboard #1 | 12 chars, 2 lines] @invoice.go")
	same(t, "reply", blocks[2].Text, "The total is rounded before tax.")
	same(t, "tool", []any{blocks[3].Tool.Exit, blocks[3].Text}, []any{1, "FAIL\n"})
	same(t, "handover", blocks[7].HandoffSize, chat.HandoffSize{Messages: 2, Bytes: 900, Whole: true})

	state := page.State
	same(t, "state",
		[]any{page.Damaged, state.Title, state.Project, state.Agent, state.Mode, state.Status, state.Pastes, state.Total.Cost, state.Natives},
		[]any{0, "Invoice rounding", "/projects/shop", "codex", "edits", "idle", 1, 0.25, []string{"native-claude", "native-codex"}})
	same(t, "claude's part", []any{state.Agents["claude"].Native, state.Owed("claude"), state.Agents["codex"].Model}, []any{"native-claude", true, "gpt-5.5"})
	same(t, "outbox", must(f.Outbox()), Outbox{
		Draft: []chat.Segment{chat.Text("And "), chat.Paste(2, "a paste\nin its own file\n")},
		Queue: []chat.Message{{ID: "message-4", Segments: typed("Then commit.")}},
	})
}

func TestPagesOfAHugeExchangeAreSmallAndJoinUp(t *testing.T) {
	sc := begin(t, newStore(t), project)
	sc.send(chat.Text("work all night"))
	call := func(state chat.ToolState, ref int64) int64 {
		return sc.put(chat.Record{Type: chat.RecordTool, Agent: "claude", Ref: ref, Tool: &chat.Tool{State: state}, Text: strings.Repeat("x", 10_000)})
	}
	slow, _ := call(chat.ToolRunning, 0), call(chat.ToolRunning, 0)
	for range 150 {
		call(chat.ToolDone, call(chat.ToolRunning, 0))
	}
	call(chat.ToolFailed, slow)
	sc.put(chat.Record{Type: chat.RecordTurnEnd, Agent: "claude", Status: chat.StatusInterrupted, Took: time.Hour})
	f := sc.done()

	want := chat.Fold(sc.records)
	want[len(want)-1].Ended = &chat.Ending{Duration: time.Hour}
	var backward, forward []*chat.Block
	for page := must(f.Tail()); len(page.Records) > 0; page = must(f.Older(page.Older)) {
		backward = append(chat.Fold(page.Records), backward...)
		same(t, "a page's being small", len(page.Records) < 35, true)
	}
	for page := must(f.Later(chat.Cursor{})); ; page = must(f.Later(page.Later)) {
		forward = append(forward, chat.Fold(page.Records)...)
		if page.Later.Seq == 0 {
			break
		}
	}
	same(t, "backward", backward, want)
	same(t, "forward", forward, want)
}

func TestEndlessReasoningIsReadAPageAtATime(t *testing.T) {
	sc := begin(t, newStore(t), project)
	sc.send(chat.Text("think"))
	for i := range 3 {
		sc.put(chat.Record{Type: chat.RecordReasoning, Agent: "claude", Text: strings.Repeat("x", maxPageBytes), Continues: i > 0})
	}
	same(t, "the blocks of the last page", len(chat.Fold(must(sc.done().Tail()).Records)), 1)
}
