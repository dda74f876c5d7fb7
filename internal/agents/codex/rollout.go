package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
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

// A recordKind is the type of a record, of its payload or of its item, whichever is the most exact.
type recordKind string

const (
	recordTurnStarted  recordKind = "task_started"
	recordTurnComplete recordKind = "task_complete"
	recordTurnAborted  recordKind = "turn_aborted"
	recordUserMessage  recordKind = "user_message"
	recordAgentMessage recordKind = "agent_message"
	recordReasoning    recordKind = "agent_reasoning"
	recordPlan         recordKind = "Plan"
	recordHistory      recordKind = "message" // It is a message as the model gets it.
	recordReviewBegan  recordKind = "entered_review_mode"
	recordReviewEnded  recordKind = "exited_review_mode"
	recordCompacted    recordKind = "compacted"
	recordRolledBack   recordKind = "thread_rolled_back"
)

// itemKinds maps the items of newer versions to the events that older ones wrote in their place.
var itemKinds = map[string]recordKind{
	"UserMessage": recordUserMessage, "AgentMessage": recordAgentMessage, "Reasoning": recordReasoning,
	"EnteredReviewMode": recordReviewBegan, "ExitedReviewMode": recordReviewEnded,
}

func kindOf(itemType, payloadType, recordType string) recordKind {
	name := cmp.Or(itemType, payloadType, recordType)
	return cmp.Or(itemKinds[name], recordKind(name))
}

func (r *record) kind() recordKind { return kindOf(r.Payload.Item.Type, r.Payload.Type, r.Type) }
