package cli

import (
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

func TestRetriedStreams(t *testing.T) {
	// A | is a break and a retry, a + ends a piece, and a / starts the turn's next reply.
	for stream, want := range map[string]string{
		"a+b/c":          "ab\n\nc",
		"ab|a+bc":        "abc",
		"abc|a|ab+cd":    "abcd",
		"ab|a+x+y":       "ab\n\naxy",
		"one/ab|abc/ab":  "one\n\nabc\n\nab",
		"請求|請+求書":        "請求書",
		"line\n|other\n": "line\n\nother\n",
	} {
		var out strings.Builder
		printer := &textPrinter{out: &out, replies: map[int64]bool{}}
		record := func(r chat.Record) {
			if err := printer.record(r, api.Snapshot{}); err != nil {
				t.Fatal(err)
			}
		}
		var seq int64
		for reply := range strings.SplitSeq(stream, "/") {
			for i, attempt := range strings.Split(reply, "|") {
				if i > 0 {
					record(chat.Record{Type: chat.RecordRetract, Ref: seq})
				}
				seq++
				record(chat.Record{Type: chat.RecordReply, Seq: seq})
				for piece := range strings.SplitSeq(attempt, "+") {
					record(chat.Record{Type: chat.RecordText, Ref: seq, Text: piece})
				}
			}
		}
		if out.String() != want {
			t.Errorf("%q printed %q, want %q", stream, out.String(), want)
		}
	}
}
