package acp

import (
	"cmp"
	"strconv"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A Decoder turns the updates that make up a transcript into events. It does no I/O.
type Decoder struct {
	Emit func(agents.Event)
	Dir  string

	items      int
	item       *itemKey // The next chunk may continue this block.
	calls      map[string]*Call
	compaction string // This is the id of the last one that was noted.
}

type itemKey struct {
	message   string
	reasoning bool
}

// Decode takes one update. A kind that is no part of a transcript is ignored.
func (d *Decoder) Decode(u *Update) {
	switch u.Variant {
	case UpdateReplyChunk, UpdateThought:
		d.Chunk(u)
	case UpdateCall, UpdateCallChange:
		d.Show(d.Merge(u))
	case UpdatePlan:
		d.Emit(todos(u))
	case UpdateUsage:
		usage := chat.Usage{Context: u.Used, Window: u.Size}
		if u.Cost.Currency == "USD" {
			usage.RunningCost = u.Cost.Amount
		}
		d.Emit(agents.Used{Usage: usage})
	case UpdateNotice:
		d.Note(chat.Notice{Kind: chat.NoticeFromAgent, Detail: strings.TrimSpace(u.Title + "\n" + u.Description)})
	case UpdateCompaction:
		if u.Status == StatusCompleted && u.CompactionID != d.compaction {
			d.compaction = u.CompactionID
			d.Note(chat.Notice{Kind: chat.NoticeCompacted})
		}
	default:
	}
}

// Chunk takes a piece of a reply or of reasoning, and returns its item, or "" if it has no text.
func (d *Decoder) Chunk(u *Update) string {
	text := u.Content.Text()
	if text == "" {
		return ""
	}
	key := itemKey{u.MessageID, u.Variant == UpdateThought}
	if d.item == nil || *d.item != key {
		d.items++
		d.item = &key
	}
	item := strconv.Itoa(d.items)
	d.Emit(agents.Text{Item: item, Delta: text, Reasoning: key.reasoning, Report: u.Report})
	return item
}

// Break makes the next chunk begin a new block.
func (d *Decoder) Break() { d.item = nil }

// Note adds a line to the transcript.
func (d *Decoder) Note(notice chat.Notice) {
	d.Break()
	d.Emit(agents.Noted{Notice: notice})
}

// Text joins the text of the blocks, with a link's address in its place.
func (c Contents) Text() string {
	var texts []string
	for _, content := range c {
		block := content.Block
		if content.Content != nil {
			block = *content.Content
		}
		switch block.Type {
		case "text":
			texts = append(texts, block.Text)
		case "resource_link":
			texts = append(texts, block.URI)
		case "resource":
			texts = append(texts, cmp.Or(block.Resource.Text, block.Resource.URI))
		}
	}
	return strings.Join(texts, "\n")
}

func todos(u *Update) agents.Todos {
	var list agents.Todos
	for _, entry := range u.Entries {
		todo := chat.Todo{Text: entry.Content, State: chat.TodoPending}
		switch entry.Status {
		case statusInProgress:
			todo.State = chat.TodoActive
		case StatusCompleted:
			todo.State = chat.TodoDone
		default:
		}
		list.Items = append(list.Items, todo)
	}
	return list
}
