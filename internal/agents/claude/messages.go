package claude

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
)

// A stream is the main agent's newest streamed message.
type stream struct {
	count  int // The number of messages so far. It names their items, since a gateway's ids need not be unique.
	id     string
	blocks []int // The indexes of the blocks that have had text.
	open   bool  // The model has not yet given its reason to stop.
}

func (s *stream) item(index int) string { return fmt.Sprintf("%d.%d", s.count, index) }

// parseDelta reads a line that is a piece of the main agent's stream. Most lines are, and it
// picks out their few fields, since decoding them whole would be a fifth of a stream's cost.
func parseDelta(data []byte) (index int, delta block, found bool) {
	if !bytes.HasPrefix(data, []byte(`{"type":"stream_event"`)) {
		return 0, block{}, false
	}
	l := gjson.ParseBytes(data)
	event := l.Get("event")
	if event.Get("type").Str != "content_block_delta" || l.Get("parent_tool_use_id").Str != "" {
		return 0, block{}, false
	}
	fields := event.Get("delta")
	return int(event.Get("index").Int()), block{Text: fields.Get("text").Str, Thinking: fields.Get("thinking").Str}, true
}

func (d *decoder) streamed(l *line) {
	if l.Parent != "" {
		return
	}
	switch event := l.Event; event.Type {
	case "message_start":
		if d.stream.open { // An older CLI retries a broken stream without a word.
			d.abandon(0)
		}
		d.stream = stream{count: d.stream.count + 1, id: event.Message.ID, open: true}
	case "message_delta":
		d.stream.open = false
	case "content_block_delta":
		d.delta(event.Index, event.Delta)
	case "message_stop":
		if l.Abandoned != nil {
			d.abandon(l.Abandoned.From)
			d.stream.open = false
		}
	}
}

// abandon withdraws the stream's blocks from an index on.
func (d *decoder) abandon(from int) {
	for _, index := range d.stream.blocks {
		if index >= from {
			d.Emit(agents.Retracted{Item: d.stream.item(index)})
			d.stream.id = ""
		}
	}
}

func (d *decoder) delta(index int, delta block) {
	d.answering()
	if !delta.hasWords() {
		return
	}
	d.emitText(d.stream.item(index), delta)
	if !slices.Contains(d.stream.blocks, index) {
		d.stream.blocks = append(d.stream.blocks, index)
	}
}

func (b block) hasWords() bool { return b.Text != "" || b.Thinking != "" }

// emitText emits the reply or the reasoning in a block or a delta.
func (d *decoder) emitText(item string, b block) {
	d.Emit(agents.Text{Item: item, Delta: cmp.Or(b.Text, b.Thinking), Reasoning: b.Text == ""})
}

func (d *decoder) assistant(l *line) {
	main := l.Parent == ""
	d.retract(l.Supersedes)
	if l.Message.Model == syntheticModel {
		if main && d.Turn != nil {
			d.synthetic(l)
		}
		return
	}
	d.answering()
	if main {
		d.reportContext(l.Message)
	}
	// The retry of a broken stream may not be streamed.
	wasStreamed := l.Message.ID == d.stream.id && len(d.stream.blocks) > 0
	for i, b := range l.Message.Content {
		item := l.UUID + "." + strconv.Itoa(i)
		switch {
		case b.Type == "tool_use":
			d.toolCalled(l.Parent, b)
			continue
		case !main || !b.hasWords():
			continue
		case wasStreamed: // The line for a block follows its last piece.
			item = d.stream.item(d.stream.blocks[len(d.stream.blocks)-1])
		default:
			d.emitText(item, b)
		}
		if d.Turn != nil {
			d.Turn.said[l.UUID] = append(d.Turn.said[l.UUID], item)
		}
	}
}

// synthetic takes a message that the CLI has written itself. Other than a failure, it is a
// command's output. That is shown from the result, since a compaction repeats this line.
func (d *decoder) synthetic(l *line) {
	if l.Error != "" || l.Local.Kind == "failed" {
		d.Turn.failure = d.failure(l.Error, l.APIError, l.Message.Content.text())
	} else {
		d.Turn.printed = true
	}
}

// retract withdraws the text of messages that the CLI has taken out of its session.
func (d *decoder) retract(messages []string) {
	if d.Turn == nil {
		return
	}
	for _, id := range messages {
		for _, item := range d.Turn.said[id] {
			d.Emit(agents.Retracted{Item: item})
		}
		delete(d.Turn.said, id)
	}
}

func (d *decoder) user(l *line) {
	if l.IsReplay {
		d.echoed(l.UUID)
		return
	}
	for _, b := range l.Message.Content {
		if b.Type == "tool_result" {
			d.toolReturned(b, l)
		}
	}
}
