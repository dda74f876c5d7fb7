//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sys/unix"

	"tasuki/internal/chat"
	"tasuki/internal/store"
)

const (
	kilobyte = 1000
	megabyte = 1000 * kilobyte
)

var (
	vocabulary = strings.Fields(`the a of to and in is that each when before after invoice total price rounds tax ledger
		request handler returns error cache reads writes test fails because order customer queue retries timeout value`)
	// No two texts are alike, so that no program's cache has seen one, and every run has the same.
	random = rand.New(rand.NewPCG(1, 2))
)

func words(n int) string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(picked, " ")
}

// markdown is about size bytes of what a coding agent writes: headings, prose, lists and code.
func markdown(size int) string {
	var text strings.Builder
	for n := 0; text.Len() < size; n++ {
		switch n % 4 {
		case 0:
			fmt.Fprintf(&text, "## %s\n\n%s **%s** %s `%s` %s.\n\n", words(4), words(20), words(2), words(15), words(1), words(20))
		case 1:
			fmt.Fprintf(&text, "- %s\n- *%s* %s\n- %s\n\n", words(10), words(1), words(12), words(8))
		case 2:
			fmt.Fprintf(&text, "```go\n// %s\nfunc total(price, count int) (int, error) {\n\tif count > %d {\n\t\treturn 0, errors.New(%q)\n\t}\n\treturn price * count, nil\n}\n```\n\n",
				words(8), random.IntN(1000), words(4))
		default:
			fmt.Fprintf(&text, "%s.\n\n", words(45))
		}
	}
	return text.String()
}

// What a seeded session begins and ends with.
const (
	seedStart = "最初の質問"
	seedEnd   = "theveryend"
)

// seedSession stores a session of the records that fill adds, and returns its id.
func (s *stage) seedSession(title string, fill func(add func(chat.Record) (seq int64))) string {
	folder := s.store().Session(store.NewID(s.Dir))
	w, _, err := folder.Acquire()
	check(err)
	var seq int64
	add := func(r chat.Record) int64 {
		seq++
		r.Seq, r.Time, r.Agent = seq, time.Now().UTC(), "claude"
		w.Add(r)
		check(w.Flush(false))
		return seq
	}
	add(chat.Record{Type: chat.RecordSession, Place: &chat.Place{Project: s.Dir, Dir: s.Dir}})
	add(chat.Record{Type: chat.RecordTitle, Text: title})
	fill(add)
	check(w.Close())
	return folder.ID
}

// addExchange adds a message, whatever work does, and a reply.
func addExchange(add func(chat.Record) int64, message string, work func(), reply string) {
	id := uuid.NewString()
	add(chat.Record{Type: chat.RecordUserInput, ID: id, Segments: []chat.Segment{chat.Text(message)}})
	add(chat.Record{Type: chat.RecordTurnStart, ID: id})
	work()
	add(chat.Record{Type: chat.RecordReply, Text: reply})
	add(chat.Record{Type: chat.RecordTurnEnd, Status: chat.StatusCompleted})
}

// seed stores a session of so many exchanges.
func (s *stage) seed(title string, turns, replySize int) string {
	return s.seedSession(title, func(add func(chat.Record) int64) {
		for turn := range turns {
			message, reply := words(12), markdown(replySize)
			if turn == 0 {
				message = seedStart
			}
			if turn == turns-1 {
				reply += seedEnd
			}
			addExchange(add, message, func() {}, reply)
		}
	})
}

// seedCalls stores an overnight run: one exchange of so many calls, each with 10 KB of output.
func (s *stage) seedCalls(calls int) string {
	kinds := []chat.ToolKind{chat.ToolRead, chat.ToolSearch, chat.ToolRun, chat.ToolRead, chat.ToolRun}
	return s.seedSession("An overnight run", func(add func(chat.Record) int64) {
		addExchange(add, seedStart, func() {
			for i := range calls {
				running := chat.Tool{ID: uuid.NewString(), Kind: kinds[i%len(kinds)], Target: sourceFile(i), State: chat.ToolRunning}
				done := running
				done.State = chat.ToolDone
				began := add(chat.Record{Type: chat.RecordTool, Tool: &running})
				add(chat.Record{Type: chat.RecordTool, Ref: began, Tool: &done, Text: markdown(largeReply)})
			}
		}, seedEnd)
	})
}

// copySession returns the id of a copy.
func (s *stage) copySession(id string) string {
	copied := s.store().Session(store.NewID(s.Dir))
	check(os.CopyFS(copied.Path(""), os.DirFS(s.store().Session(id).Path(""))))
	unix.Sync() // Or the first sync of its journal would wait for all of it.
	return copied.ID
}

const largeReply = 10 * kilobyte

func (s *stage) seedMegabytes(n int) string {
	return s.seed("A long session", n*megabyte/largeReply, largeReply)
}

// seedClaude writes a session into Claude Code's own store, and returns its id.
func (s *stage) seedClaude(megabytes int) string {
	type object = map[string]any
	var rows strings.Builder
	id, parent := uuid.NewString(), ""
	add := func(role, text string) {
		row := object{
			"type": role, "uuid": uuid.NewString(), "parentUuid": parent, "sessionId": id, "cwd": s.Dir, "timestamp": time.Now(),
			"message": object{"role": role, "content": []object{{"type": "text", "text": text}}},
		}
		check(json.NewEncoder(&rows).Encode(row))
		parent = row["uuid"].(string)
	}
	for range megabytes * megabyte / largeReply {
		add("user", words(12))
		add("assistant", markdown(largeReply))
	}
	project := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(s.Dir, "-")
	check(s.WriteHome(".claude/projects/"+project+"/"+id+".jsonl", rows.String()))
	return id
}

// A sized is a stage that stands for one size of something.
type sized struct {
	*stage
	size int
}

// sizes makes a stage for each size. The label is a format.
func (b *bench) sizes(label string, sizes ...int) []sized {
	return each(sizes, func(size int) sized { return sized{b.stage(fmt.Sprintf(label, thousands(size))), size} })
}
