package session

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// stored returns a session that is not running, with the journal that write makes.
func stored(b *testing.B, write func(*store.Writer)) (*Session, site) {
	dir := b.TempDir()
	manager := &Manager{Store: store.Open(b.TempDir())}
	s := manager.newSession(Launch{ID: store.NewID(dir)})
	s.record = &recordKeeper{session: s}
	writer, _, err := s.folder.Acquire()
	check(b, err)
	write(writer)
	check(b, writer.Close())
	return s, site{Place: chat.Place{Project: dir, Dir: dir}}
}

// writeWork writes about so many bytes, in which calls outweigh talk as they do in real sessions.
func writeWork(writer *store.Writer, size int) {
	add := func(r chat.Record) {
		r.Seq, r.Agent = writer.State().Seq+1, "ann"
		writer.Add(r)
	}
	output := strings.Repeat("invoice.go:42: the total is rounded before tax 請求書\n", 180)
	for range size / (20 * len(output)) {
		add(chat.Record{Type: chat.RecordUserInput, Segments: []chat.Segment{chat.Text("Why does this fail?")}})
		for range 20 {
			add(chat.Record{Type: chat.RecordTool, Tool: &chat.Tool{Kind: chat.ToolRun, Target: "go test ./...", State: chat.ToolDone}, Text: output})
		}
		add(chat.Record{Type: chat.RecordReply, Text: output[:990]})
		add(chat.Record{Type: chat.RecordTurnEnd, Status: chat.StatusCompleted})
	}
}

func BenchmarkHandoff(b *testing.B) {
	for _, megabytes := range []int{1, 100} {
		s, at := stored(b, func(writer *store.Writer) { writeWork(writer, megabytes<<20) })
		b.Run(fmt.Sprint("text/", megabytes, "MB"), func(b *testing.B) {
			for b.Loop() {
				_, _, err := s.draftHandoff(b.Context(), handoff.Spec{Agent: "bob", Dir: at.Dir, Budget: handoff.Budget}, at)
				check(b, err)
			}
		})
		b.Run(fmt.Sprint("record/", megabytes, "MB"), func(b *testing.B) {
			for b.Loop() {
				check(b, os.RemoveAll(s.record.dir()))
				s.record.write(at)
			}
		})
	}
}
