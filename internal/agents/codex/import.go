package codex

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

// list asks a server for every page, until each returns false. Codex's files are
// left to Codex: one session can be spread over several, and over a database.
func list[T any](ctx context.Context, spec process.Spec, method string, params listParams, each func(T) bool) error {
	return process.InEmptyFolder(spec, func(spec process.Spec) error {
		return consult(ctx, spec, func(s *server) error {
			for {
				var entries page[T]
				if err := s.Call(ctx, method, params, &entries); err != nil {
					return err
				}
				for _, entry := range entries.Data {
					if !each(entry) {
						return nil
					}
				}
				if params.Cursor = entries.NextCursor; params.Cursor == "" {
					return nil
				}
			}
		})
	})
}

func (a *agent) Sessions(ctx context.Context, dir string) (sessions []agents.NativeSession, err error) {
	type stored struct {
		ID, Name, Preview, Cwd string
		UpdatedAt              int64
	}
	// Left to itself, Codex hides one-shot sessions and those of other providers.
	params := listParams{
		Cwd: spellings(dir), SortKey: "updated_at", Limit: 100,
		Sources: []string{"cli", "vscode", "exec", "appServer"}, Providers: []string{},
	}
	err = list(ctx, a.spec, "thread/list", params, func(s stored) bool {
		title := chat.TitleOf(cmp.Or(s.Name, s.Preview))
		sessions = append(sessions, agents.NativeSession{ID: s.ID, Dir: s.Cwd, Title: title, Updated: unixTime(s.UpdatedAt)})
		return true
	})
	return sessions, err
}

func (a *agent) Turns(ctx context.Context, session agents.NativeSession) iter.Seq2[agents.NativeTurn, error] {
	return func(yield func(agents.NativeTurn, error) bool) {
		h := history{yield: yield}
		params := listParams{ThreadID: session.ID, View: "full", Direction: "asc", Limit: 20}
		switch err := list(ctx, a.spec, "thread/turns/list", params, h.add); {
		case err == nil:
			h.flush()
		case !h.stopped:
			yield(agents.NativeTurn{}, err)
		}
	}
}

// A history regroups Codex's turns by prompt: a steer begins one of ours, and
// the answer to a plan or a question does not.
type history struct {
	yield   func(agents.NativeTurn, error) bool
	stopped bool
	current *agents.NativeTurn
	source  string // the id of Codex's turn before this one
}

func (h *history) add(stored nativeTurn) (more bool) {
	when := unixTime(stored.StartedAt)
	ours := false // whether current has anything of this turn
	for _, it := range stored.Items {
		switch followUp := strings.HasPrefix(it.ClientID, followUpPrefix); {
		case followUp && h.current != nil:
		case it.Type == itemReview:
			// The reviewer's own prompt is stored before it, as a turn that is newer by its id.
			if h.source > stored.ID {
				h.current = nil
			}
			h.begin(stored.ID, "/"+reviewCommand, when)
		case it.Type == itemUserMessage && ours && h.current.ID == stored.ID && h.current.Prompt == "":
			h.current.ID, h.current.Prompt = cmp.Or(it.ClientID, it.ID), it.words() // it follows a compaction
		case it.Type == itemUserMessage:
			h.begin(cmp.Or(it.ClientID, it.ID), it.words(), when)
		default:
			block := it.block(when)
			if block == nil {
				continue
			}
			if !ours {
				h.begin(stored.ID, "", when)
			}
			h.current.Blocks = append(h.current.Blocks, block)
		}
		ours = true
	}
	if ours {
		h.current.CutOff = stored.Status != statusCompleted
	}
	h.source = stored.ID
	return !h.stopped
}

func (h *history) begin(id, prompt string, when time.Time) {
	h.flush()
	h.current = &agents.NativeTurn{ID: id, Prompt: prompt, Time: when}
}

func (h *history) flush() {
	if h.current != nil && !h.stopped {
		h.stopped = !h.yield(*h.current, nil)
	}
}

// block returns nil for an item that a transcript does not show.
func (it item) block(when time.Time) *chat.Block {
	if tool, output, ok := it.tool(true); ok {
		tool.Duration = time.Duration(it.DurationMs) * time.Millisecond
		return &chat.Block{Kind: chat.BlockTool, Time: when, Tool: &tool, Text: output}
	}
	switch words := it.words(); {
	case it.Type == itemCompaction:
		return &chat.Block{Kind: chat.BlockNotice, Time: when, Notice: &chat.Notice{Kind: chat.NoticeCompacted}}
	case words == "":
		return nil
	case it.Type == itemReasoning:
		return &chat.Block{Kind: chat.BlockReasoning, Time: when, Text: words}
	case it.Type == itemAgentMessage, it.Type == itemPlan:
		return &chat.Block{Kind: chat.BlockReply, Time: when, Text: words}
	default:
		return nil
	}
}
