//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"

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

// seed stores a session of so many exchanges, and returns its id.
func (s *stage) seed(title string, turns, replySize int) string {
	folder := s.store().Session(store.NewID(s.Dir))
	w, _, err := folder.Acquire()
	check(err)
	var seq int64
	add := func(r chat.Record) {
		seq++
		r.Seq, r.Time, r.Agent = seq, time.Now().UTC(), "claude"
		w.Add(r)
	}
	add(chat.Record{Type: chat.RecordSession, Place: &chat.Place{Project: s.Dir, Dir: s.Dir}})
	add(chat.Record{Type: chat.RecordTitle, Text: title})
	for turn := range turns {
		id, message, reply := uuid.NewString(), words(12), markdown(replySize)
		if turn == 0 {
			message = seedStart
		}
		if turn == turns-1 {
			reply += seedEnd
		}
		add(chat.Record{Type: chat.RecordUserInput, ID: id, Segments: []chat.Segment{chat.Text(message)}})
		add(chat.Record{Type: chat.RecordTurnStart, ID: id})
		add(chat.Record{Type: chat.RecordReply, Text: reply})
		add(chat.Record{Type: chat.RecordTurnEnd, Status: chat.StatusCompleted})
		check(w.Flush(false))
	}
	check(w.Close())
	return folder.ID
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
	return each(sizes, func(size int) sized { return sized{b.stage(fmt.Sprintf(label, size)), size} })
}
