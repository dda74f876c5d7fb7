package history

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/store"
)

const project = "/projects/shop"

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// record appends to a session, and gives it a header first if it is new.
func record(t testing.TB, f *store.Folder, records ...chat.Record) *store.Folder {
	t.Helper()
	w, page, err := f.Acquire()
	noError(t, err)
	if page.State.Seq == 0 {
		add(w, chat.Record{Type: chat.RecordSession, Agent: "claude", Place: &chat.Place{Project: project, Dir: project + "-tree", Branch: "own", Base: "main"}})
	}
	for _, r := range records {
		if r.Time.IsZero() {
			r.Time = time.Now()
		}
		add(w, r)
	}
	noError(t, w.Close())
	return f
}

func newSession(t testing.TB) (*store.Store, *store.Folder) {
	s := store.Open(t.TempDir())
	return s, s.Session(store.NewID(project))
}

// exchange is a live turn. Its id is its reply.
func exchange(agent, reply string, segments ...chat.Segment) []chat.Record {
	return []chat.Record{
		{Type: chat.RecordUserInput, ID: reply, Segments: segments},
		{Type: chat.RecordTurnStart, Agent: agent, ID: reply},
		{Type: chat.RecordDelivered, Agent: agent},
		{Type: chat.RecordReply, Agent: agent, Text: reply},
		{Type: chat.RecordTurnEnd, Agent: agent, Status: chat.StatusCompleted},
	}
}

func stateOf(t testing.TB, f *store.Folder) *chat.State {
	t.Helper()
	state, err := f.State()
	noError(t, err)
	return &state
}

// transcript gives each block as one line.
func transcript(t testing.TB, f *store.Folder) (lines []string) {
	t.Helper()
	for b, err := range f.Blocks() {
		noError(t, err)
		text := chat.Labels(b.Segments) + b.Text
		if b.Notice != nil {
			text = string(b.Notice.Kind)
		}
		if b.CutOff {
			text += " (cut off)"
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s", b.Kind, b.Agent, text))
	}
	return lines
}

func found(t testing.TB, s *store.Store, query string) (titles []string) {
	t.Helper()
	summaries, err := s.Search(t.Context(), project, query)
	noError(t, err)
	for summary := range summaries {
		titles = append(titles, summary.Title)
	}
	return titles
}
