package store

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tasuki/internal/chat"
)

// outlined reads every block of an outline, oldest first.
func outlined(f *Folder) (blocks []*chat.Block) {
	outline := must(f.Outline())
	defer outline.Close()
	for _, item := range collect(outline.Backward()) {
		if block := must(item.Read()); block.Kind != "" {
			blocks = append(blocks, block)
		}
	}
	slices.Reverse(blocks)
	return blocks
}

// sameOutline holds that reading backwards gives the blocks that the fold does, but for how a turn ended.
func sameOutline(t tester, f *Folder) {
	t.Helper()
	want := collect(f.Blocks())
	for _, block := range want {
		block.Ended = nil
	}
	same(t, "the outline", outlined(f), want)
}

func TestAnOutlineHasTheBlocksOfTheFold(t *testing.T) {
	s := newStore(t)
	rapid.Check(t, func(t *rapid.T) {
		sc := begin(t, s, project)
		sc.send(chat.Text("first"))
		var open []chat.Record
		for range rapid.IntRange(1, 30).Draw(t, "records") {
			text := strings.Repeat("x", rapid.SampledFrom([]int{0, 5, firstRead - 100, 3 * firstRead}).Draw(t, "size"))
			r := rapid.SampledFrom([]chat.Record{
				{Type: chat.RecordUserInput, ID: strings.Repeat("i", 300), Segments: typed(text)},
				{Type: chat.RecordUserInput, ID: "steer", Steer: true, Segments: typed(text)},
				{Type: chat.RecordReply, Agent: "claude", Text: text},
				{Type: chat.RecordTool, Agent: "claude", Tool: &chat.Tool{State: chat.ToolRunning}},
				{Type: chat.RecordTurnEnd, Agent: "claude", Status: chat.StatusCompleted},
				{Type: chat.RecordTurnEnd, Agent: "claude", Status: chat.StatusInterrupted},
				{Type: chat.RecordText, Text: text},
				{Type: chat.RecordRetract},
			}).Draw(t, "record")
			if r.OpensExchange() || r.Type == chat.RecordTurnEnd {
				open = nil
			}
			if r.Type == chat.RecordText || r.Type == chat.RecordRetract {
				if len(open) == 0 {
					continue
				}
				r.Ref = rapid.SampledFrom(open).Draw(t, "block").Seq
			}
			r.Seq = sc.put(r)
			if r.BeginsBlock() && !r.OpensExchange() {
				open = append(open, r)
			}
		}
		sameOutline(t, sc.done())
	})
}

func TestTheStateBeforeARecord(t *testing.T) {
	sc := begin(t, newStore(t), project).fill(30_000)
	f := sc.done()
	for i, r := range sc.records {
		if r.OpensExchange() {
			same(t, "the state", must(f.StateBefore(r.Seq)), foldState(sc.records[:i]))
		}
	}
}
