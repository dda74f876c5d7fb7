package session

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

// A hunt is a made-up bug hunt in which results outweigh talk 11 to 1. Each line has a mark of its own, which names its kind.
type hunt struct {
	random *rand.Rand
	lines  map[string]int // by kind
	bytes  int            // of results
}

func (h *hunt) text(kind, lead string, lines int) string {
	var text strings.Builder
	for range lines {
		h.lines[kind]++
		fmt.Fprintf(&text, "%s«%s %d» the total is rounded before the tax is added\n", lead, kind, h.lines[kind])
	}
	return text.String()
}

// call gives most results a few dozen lines, and one in ten several hundred.
func (h *hunt) call() chat.Record {
	lines := 5 + h.random.IntN(50)
	if h.random.IntN(10) == 0 {
		lines *= 8
	}
	h.lines["calls"]++
	name := fmt.Sprintf("«calls %d»", h.lines["calls"])
	r := chat.Record{Type: chat.RecordTool, Tool: &chat.Tool{Target: name, State: chat.ToolDone}}
	switch n := h.random.IntN(20); {
	case n < 9:
		r.Tool.Kind, r.Text = chat.ToolRead, h.text("read", "", lines)
	case n < 15:
		r.Tool.Kind, r.Text = chat.ToolRun, h.text("output", "", lines)
	case n < 19:
		r.Tool.Kind, r.Tool.Changes = chat.ToolEdit, []chat.FileChange{{Path: name, Diff: "@@ -0,0 +1 @@\n" + h.text("output", "+", lines/2)}}
		h.bytes += len(r.Tool.Changes[0].Diff)
	default:
		r.Tool.Kind, r.Text = chat.ToolAgent, h.text("output", "", lines)
	}
	h.bytes += len(r.Text)
	return r
}

func (h *hunt) write(writer *store.Writer, size int) {
	add := func(r chat.Record) {
		r.Seq, r.Agent = writer.State().Seq+1, "ann"
		writer.Add(r)
	}
	for h.bytes < size {
		before := h.bytes
		add(chat.Record{Type: chat.RecordUserInput, Segments: []chat.Segment{chat.Text(h.text("talk", "", 3))}})
		for i := 0; i < 12 && h.bytes < size; i++ {
			add(h.call())
		}
		add(chat.Record{Type: chat.RecordReply, Text: h.text("talk", "", max((h.bytes-before)/11/60-3, 1))})
		add(chat.Record{Type: chat.RecordTurnEnd, Status: chat.StatusCompleted})
	}
}

// report gives the percentage of each kind of line that a text holds.
func (h *hunt) report(b *testing.B, where, text string) {
	found := map[string]map[string]bool{"talk": {}, "calls": {}, "output": {}, "read": {}}
	for _, mark := range regexp.MustCompile(`«(\w+) \d+»`).FindAllStringSubmatch(text, -1) {
		found[mark[1]][mark[0]] = true
	}
	for kind, marks := range found {
		b.ReportMetric(100*float64(len(marks))/float64(h.lines[kind]), "%"+kind+"/"+where)
	}
}

// BenchmarkShareThatArrives measures no time, but how much of the work the next agent gets.
func BenchmarkShareThatArrives(b *testing.B) {
	for _, kilobytes := range []int{50, 125, 1000, 10_000} {
		b.Run(fmt.Sprint(kilobytes, "KB"), func(b *testing.B) {
			h := &hunt{random: rand.New(rand.NewPCG(1, 0)), lines: map[string]int{}}
			s, at := stored(b, func(writer *store.Writer) { h.write(writer, kilobytes*1000) })
			prompt, _, err := s.draftHandoff(b.Context(), handoff.Spec{Agent: "bob", Dir: at.Dir, Budget: handoff.Budget}, at)
			check(b, err)
			h.report(b, "prompt", prompt.Text)

			s.record.write(at)
			var record strings.Builder
			check(b, filepath.WalkDir(s.record.dir(), func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := os.ReadFile(path)
				record.Write(data)
				return err
			}))
			h.report(b, "record", record.String())
		})
	}
}
