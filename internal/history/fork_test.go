package history

import (
	"errors"
	"os"
	"slices"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/store"
)

func TestForkKeepsTheConversationAndOwnsNoNativeSession(t *testing.T) {
	s, source := newSession(t)
	image, err := source.Attach("shot.png", []byte("pixels"))
	noError(t, err)
	record(t, source, slices.Concat(
		[]chat.Record{{Type: chat.RecordNative, Agent: "claude", ID: "native-1"}},
		exchange("claude", "one", chat.Paste(1, "a\nb"), chat.Segment{Kind: chat.SegmentImage, Path: image}), // 3 to 7
		[]chat.Record{
			{Type: chat.RecordCheckpoint, Agent: "claude", Ref: 3, Checkpoint: &chat.Checkpoint{ID: "abc"}},
			{Type: chat.RecordOpinion, Agent: "grok", ID: "native-2", Text: "aside"},
		},
		exchange("claude", "undone", chat.Text("regret")), // 10 to 14
		[]chat.Record{{Type: chat.RecordSwitch, Agent: "codex"}, {Type: chat.RecordUndo, Undo: &chat.Undo{From: 10, Conversation: true}}},
		exchange("codex", "two", chat.Text("go on"))[:4],
		[]chat.Record{{Type: chat.RecordTitle, Text: "Renamed"}},
	)...)
	first := []string{"user : [Clipboard #1 | 3 chars, 2 lines][Image shot.png]", "reply claude: one", "opinion grok: aside"}
	whole := slices.Concat(first, []string{"switch codex: ", "user : go on", "reply codex: two (cut off)"})

	var fork *store.Folder
	for through, want := range map[int64][]string{3: first, 6: first, 17: whole, 0: whole} {
		id, err := Fork(s, source.ID, through)
		noError(t, err)
		fork = s.Session(id)
		equal(t, "transcript", transcript(t, fork), append(slices.Clip(want), "notice : forked"))
		state := stateOf(t, fork)
		equal(t, "place", state.Place, chat.Place{Project: project, Dir: project + "-tree"})
		equal(t, "state", []any{state.Title, state.Pastes, len(state.Natives), len(state.Redo), state.Status.Working(), state.Agents["claude"].Fork, state.Owed("codex") || state.Agents["codex"].Fork},
			[]any{"Renamed", 1, 0, 0, false, true, true})
	}
	for _, through := range []int64{-1, 10, 999} {
		if _, err := Fork(s, source.ID, through); err == nil {
			t.Errorf("forked from %d", through)
		}
	}

	noError(t, source.Delete(nil))
	for r, err := range fork.Records() {
		noError(t, err)
		equal(t, "a checkpoint", r.Checkpoint, nil)
		if r.Seq == 3 {
			data, err := os.ReadFile(r.Segments[1].Path)
			noError(t, err)
			equal(t, "the image outlasts the source", string(data), "pixels")
		}
	}
}

func TestAForkThatFailsLeavesNoHalfCopy(t *testing.T) {
	s, source := newSession(t)
	image, err := source.Attach("shot.png", nil)
	noError(t, errors.Join(err, os.Remove(image), os.Mkdir(image, 0o700)))
	record(t, source, append(exchange("claude", "one", chat.Text("hi")), exchange("claude", "two", chat.Segment{Kind: chat.SegmentImage, Path: image})...)...)
	if _, err := Fork(s, source.ID, 0); !store.IsUnreadable(err) {
		t.Fatalf("got %v", err)
	}
	equal(t, "sessions", found(t, s, ""), []string{"hi"})
}

func TestRename(t *testing.T) {
	s, f := newSession(t)
	if err := Rename(s, f.ID, "Nothing"); !errors.Is(err, store.ErrNoSession) {
		t.Errorf("a missing session: %v", err)
	}
	updated := record(t, f, exchange("claude", "one", chat.Text("hi"))...).Updated()
	equal(t, "before", found(t, s, "請求"), nil)
	noError(t, Rename(s, f.ID, " 請求書\nfix "))
	equal(t, "after", found(t, s, "請求"), []string{"請求書 fix"})
	equal(t, "its place in the list is kept", f.Updated().Equal(updated), true)

	w, _, err := f.Acquire()
	noError(t, err)
	defer w.Close()
	if Rename(s, f.ID, " ") == nil || !errors.Is(Rename(s, f.ID, "Busy"), store.ErrInUse) {
		t.Error("a blank title, or one for an open session, was taken")
	}
}
