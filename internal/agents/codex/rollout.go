package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
)

// Codex resumes a thread from its rollout, a file of JSON lines. Its own listing of
// turns comes from elsewhere, and lacks questions, to-dos and the commands of old versions.

// rollouts are the paths of all the rollout files, by the last id in their names.
type rollouts map[string]string

const idLength = len("01234567-0123-0123-0123-0123456789ab")

func (a *agent) rollouts() rollouts {
	found := rollouts{}
	for _, folder := range []string{"archived_sessions", "sessions"} {
		// The slash has a link followed. A folder that cannot be read has no sessions.
		_ = filepath.WalkDir(filepath.Join(a.home(), folder)+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			if stem, is := strings.CutSuffix(path, ".jsonl"); is && len(stem) > idLength {
				found[stem[len(stem)-idLength:]] = path
			}
			return nil
		})
	}
	return found
}

// newest returns a thread's current file, or "". Each revert adds one, named THREAD_ID with a later id.
func (r rollouts) newest(thread string) string {
	newest := thread
	for id, path := range r {
		if id > newest && strings.HasSuffix(path, "-"+thread+"_"+id+".jsonl") {
			newest = id
		}
	}
	return r[newest]
}

// spans returns the parts of a thread in order. A fork or a revert goes on from a part of another file.
func (r rollouts) spans(ctx context.Context, thread string) (spans []native.Span, err error) {
	span := native.Span{Path: r.newest(thread)}
	for span.Path != "" && len(spans) < len(r) {
		spans = append(spans, span)
		base := ""
		for line, err := range span.Lines(ctx) {
			if err != nil {
				return nil, err
			}
			base, span.To = line.Get("payload.history_base.thread_id").Str, line.Get("payload.history_base.end_byte_offset").Int()
			break
		}
		if base == "" {
			slices.Reverse(spans)
			return spans, nil
		}
		span.Path = r[base]
	}
	return nil, agents.ErrSessionLost
}

// A record is a line of a rollout, with the fields of every type that we read.
type record struct {
	Timestamp time.Time
	Type      string
	Payload   struct {
		Type     string
		TurnID   string `json:"turn_id"`
		ClientID string `json:"client_id"`
		Message  string
		Text     string
		Item     storedItem
		Error    *struct{}
		Turns    int `json:"num_turns"`

		Cwd     string
		History string `json:"history_mode"`

		Role, Author string
		Content      []storedPart

		CallID                            string `json:"call_id"`
		Name, Namespace, Arguments, Input string
		Action, Output                    json.RawMessage
		Changes                           map[string]storedChange
	}
}

type storedPart struct {
	Type, Text string
	Image      string `json:"image_url"`
}

// kind is the type of the record, of its payload or of its item, whichever is the most exact.
func (r *record) kind() string { return cmp.Or(r.Payload.Item.Type, r.Payload.Type, r.Type) }

// A prompt is where a turn of ours begins in a rollout.
type prompt struct {
	id, text string
	kind     agents.NativeKind
	followUp bool // it carries an answer, and begins nothing
	replaces bool // the compaction before it was Codex's own doing, to make room for it
}

// A cursor follows Codex's turns through a rollout, and finds the prompts in them.
type cursor struct {
	turn                 string
	said                 int // messages in the turn so far
	reviewing, compacted bool
}

// cursorKinds are the kinds of record that a cursor needs.
var cursorKinds = []string{
	"task_started", "task_complete", "turn_aborted", "user_message", "UserMessage", "EnteredReviewMode", "entered_review_mode",
	"ExitedReviewMode", "exited_review_mode", "compacted", "thread_rolled_back",
}

func (c *cursor) step(r *record) (p prompt, found bool) {
	payload := &r.Payload
	named := cmp.Or(payload.TurnID, r.Timestamp.Format(time.RFC3339Nano)) // the oldest versions name no turn
	switch r.kind() {
	case "task_started":
		if !c.reviewing {
			*c = cursor{turn: named}
		}
	case "task_complete", "turn_aborted":
		*c = cursor{}
	case "ExitedReviewMode", "exited_review_mode":
		c.reviewing = false
	case "EnteredReviewMode", "entered_review_mode":
		*c = cursor{turn: named, said: 1, reviewing: true}
		return prompt{id: named, text: strings.TrimSpace("/" + reviewCommand + " " + payload.Item.Target.Instructions)}, true
	case "compacted":
		if c.said == 0 && !c.compacted {
			c.compacted = true
			return prompt{id: cmp.Or(c.turn, named), kind: agents.NativeCompaction}, true
		}
	case "user_message", "UserMessage":
		if c.reviewing { // it is the reviewer's own prompt
			break
		}
		p.id = cmp.Or(payload.ClientID, payload.Item.ClientID, payload.Item.ID, cmp.Or(c.turn, named)+"/"+strconv.Itoa(c.said))
		p.text, p.followUp = cmp.Or(payload.Message, payload.Item.words()), strings.HasPrefix(p.id, followUpPrefix)
		p.replaces, c.compacted = c.compacted, false
		if c.said > 0 {
			p.kind = agents.NativeSteer
		}
		if c.turn != "" {
			c.said++
		}
		return p, true
	}
	return p, false
}
