package session

import (
	"context"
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

// BenchmarkHandoff reads a journal of 100 MB, builds its handoff and writes its complete transcript.
func BenchmarkHandoff(b *testing.B) {
	dir := b.TempDir()
	s := &Session{folder: store.Open(dir).Session(store.NewID(dir))}
	writer, _, err := s.folder.Acquire()
	check(b, err)
	reply := strings.Repeat("The total is rounded before tax. 請求書\n", 200)
	for seq := int64(1); seq < 30_000; seq += 3 {
		writer.Add(chat.Record{Seq: seq, Type: chat.RecordUserInput, Segments: []chat.Segment{chat.Text("Why?"), chat.Paste(1, reply[:990])}})
		writer.Add(chat.Record{Seq: seq + 1, Type: chat.RecordReply, Agent: "ann", Text: reply})
		writer.Add(chat.Record{Seq: seq + 2, Type: chat.RecordTurnEnd, Agent: "ann", Status: chat.StatusCompleted})
	}
	check(b, writer.Close())
	info, err := os.Stat(s.folder.Path("journal.jsonl"))
	check(b, err)
	b.SetBytes(info.Size())
	for b.Loop() {
		_, err := s.buildHandoff(context.Background(), handoff.Spec{Agent: "bob", Dir: dir, Budget: handoff.Budget}, "", 0)
		check(b, err)
	}
}
