package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

// A storedRig is a rig whose records also go to a real journal, from which its pages are read.
type storedRig struct {
	*rig
	writer *store.Writer
	calls  int
}

func inStoredRig(t *testing.T, test func(*storedRig)) {
	t.Helper()
	inRig(t, 80, 24, func(r *rig) {
		folder := r.manager.Store.Session(store.NewID("/shop"))
		writer, _, err := folder.Acquire()
		if err != nil {
			r.t.Fatalf("%v", err)
		}
		defer writer.Close()
		on(r.session, func(c api.ReadOlder) (api.Reply, error) {
			page, err := folder.Older(c.Before)
			return api.Reply{Page: page.Page}, err
		})
		on(r.session, func(c api.ReadLater) (api.Reply, error) {
			page, err := folder.Later(c.From)
			return api.Reply{Page: page.Page}, err
		})
		s := &storedRig{rig: r, writer: writer}
		s.add(chat.Record{Type: chat.RecordSession, Place: &chat.Place{Project: "/shop", Dir: "/shop"}}, said("work all night"))
		test(s)
	})
}

func (s *storedRig) add(records ...chat.Record) {
	for i, r := range records {
		r.Seq, r.Agent = s.session.snapshot.State.Seq+int64(i)+1, "claude"
		s.writer.Add(r)
	}
	if err := s.writer.Flush(false); err != nil {
		s.t.Fatalf("%v", err)
	}
	s.update(nil, records...)
	s.wait(2 * streamInterval)
}

// call adds finished calls to the one exchange, each with so many bytes of output.
func (s *storedRig) call(kind chat.ToolKind, calls, bytes int) {
	for range calls / 20 {
		records := make([]chat.Record, 20)
		for i := range records {
			s.calls++
			tool := &chat.Tool{ID: fmt.Sprint(s.calls), Kind: kind, Target: step(s.calls), State: chat.ToolDone}
			records[i] = chat.Record{Type: chat.RecordTool, Tool: tool, Text: strings.Repeat("x", bytes)}
		}
		s.add(records...)
	}
}

func step(n int) string { return fmt.Sprintf("step%04d", n) }

func (s *storedRig) pagesRead() int {
	return len(got[api.ReadOlder](s.session)) + len(got[api.ReadLater](s.session))
}

func (s *storedRig) wantBlocksAtMost(most int) {
	s.t.Helper()
	if n := len(s.current.transcript.Blocks()); n > most {
		s.t.Fatalf("%d blocks are in memory, want at most %d", n, most)
	}
}

// pageThrough presses a key until the last call shows, and wants every call to have shown once on the way.
func (s *storedRig) pageThrough(key rune, first, last, direction int) {
	s.t.Helper()
	for n := first; n != last+direction; n += direction {
		if !strings.Contains(s.text(), step(n)) {
			s.press(key)
		}
		if count := strings.Count(s.text(), step(n)); count != 1 {
			s.t.Fatalf("%s shows %d times:\n%s", step(n), count, s.text())
		}
	}
}

var (
	toTop    = tea.KeyPressMsg{Code: tea.KeyHome, Mod: tea.ModCtrl}
	toBottom = tea.KeyPressMsg{Code: tea.KeyEnd, Mod: tea.ModCtrl}
)

func TestOneLongExchangeIsTrimmedAndReadBack(t *testing.T) {
	for _, c := range []struct{ calls, bytes, most int }{{1000, 1000, 400}, {100, 100_000, 42}} {
		inStoredRig(t, func(s *storedRig) {
			s.call(chat.ToolRun, c.calls, c.bytes)
			s.wantBlocksAtMost(c.most)
			s.pageThrough(tea.KeyPgUp, c.calls, 1, -1)
		})
	}
}

func TestTheStartIsOnePageAway(t *testing.T) {
	inStoredRig(t, func(s *storedRig) {
		s.call(chat.ToolRun, 1200, 1000)
		s.press(toTop)
		s.shows("work all night", step(1))
		s.lacks("New below")
		if s.pagesRead() != 1 {
			s.t.Fatalf("%d pages were read", s.pagesRead())
		}
		s.call(chat.ToolRun, 400, 1000)
		s.shows(step(1), "New below")
		s.press(toBottom)
		s.shows(step(1600))

		s.press(toTop)
		s.pageThrough(tea.KeyPgDown, 1, 1600, 1)
		s.call(chat.ToolRun, 20, 1000)
		s.shows(step(1620))
		s.wantBlocksAtMost(400)
	})
}

func TestFindGoesOnFromTheStart(t *testing.T) {
	inStoredRig(t, func(s *storedRig) {
		s.call(chat.ToolRun, 1200, 1000)
		s.press(toTop, "/find "+step(700), tea.KeyEnter)
		s.shows("No more")
		s.press(tea.KeyTab)
		s.shows(step(701))
	})
}

func TestFindKeepsOnlyThePageWithTheMatch(t *testing.T) {
	inStoredRig(t, func(s *storedRig) {
		s.call(chat.ToolRun, 3000, 1000)
		s.press("/find step", "040", tea.KeyEnter)
		for n := 409; n >= 400; n-- {
			s.shows(step(n))
			s.press(tea.KeyEnter)
		}
		s.shows("No more")
		s.shows(step(400))
		s.wantBlocksAtMost(400)
		s.press(tea.KeyEscape)
		s.pageThrough(tea.KeyPgUp, 400, 100, -1)
		s.pageThrough(tea.KeyPgDown, 100, 900, 1)
	})
}

func TestFindStepsThroughEveryPageBothWays(t *testing.T) {
	inStoredRig(t, func(s *storedRig) {
		s.call(chat.ToolRun, 2000, 1000)
		s.press("/find 50", tea.KeyEnter)
		var want []int
		for n := 1; n <= 2000; n++ {
			for range strings.Count(step(n), "50") {
				want = append(want, n)
			}
		}
		for _, n := range slices.Backward(want) {
			s.shows(step(n))
			s.press(tea.KeyEnter)
		}
		s.shows("No more")
		for _, n := range want[1:] {
			s.press(tea.KeyTab)
			s.shows(step(n))
		}
		s.press(tea.KeyTab)
		s.shows("No more")
	})
}

func TestAReaderWhoStaysBehindDoesNotKeepAllThatFollows(t *testing.T) {
	inStoredRig(t, func(s *storedRig) {
		s.call(chat.ToolRun, 100, 1000)
		s.press(tea.KeyPgUp, tea.KeyPgUp)
		s.shows(step(60))
		s.call(chat.ToolRun, 1000, 1000)
		s.wantBlocksAtMost(400)
		s.shows(step(60))
		s.pageThrough(tea.KeyPgDown, 60, 1100, 1)
	})
}

func TestThousandsOfReadsInOneRowAreNotAllReadBack(t *testing.T) {
	inStoredRig(t, func(s *storedRig) {
		s.call(chat.ToolRead, 3000, 2000)
		s.wantBlocksAtMost(400)
		if s.pagesRead() > 10 {
			s.t.Fatalf("%d pages were read", s.pagesRead())
		}
	})
}

func TestTrackedFilesShowBeforeTheRest(t *testing.T) {
	inRig(t, 80, 24, func(r *rig) {
		scanned := make(chan struct{})
		on(r.session, func(c api.ListFiles) (api.Reply, error) {
			if c.Tracked {
				return api.Reply{Files: []string{"notes/a.md", "notes/c.md"}}, nil
			}
			<-scanned
			return api.Reply{Files: []string{"notes/a.md", "notes/b.md", "notes/c.md"}}, nil
		})
		r.press("@.md", tea.KeyDown)
		r.shows("notes/a.md", "❯ notes/c.md")
		r.lacks("notes/b.md")
		close(scanned)
		r.send(nil)
		r.shows("notes/b.md", "❯ notes/c.md")
	})
}
