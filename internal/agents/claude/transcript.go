package claude

import (
	"cmp"
	"context"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A row is a line of a transcript.
type row struct {
	Type      string    `json:"type"`
	Subtype   string    `json:"subtype"`
	UUID      string    `json:"uuid"`
	Parent    string    `json:"parentUuid"`
	Time      time.Time `json:"timestamp"`
	Dir       string    `json:"cwd"`
	Message   message   `json:"message"`
	Source    string    `json:"promptSource"`
	Sidechain bool      `json:"isSidechain"`
	Meta      bool      `json:"isMeta"`
	Summary   bool      `json:"isCompactSummary"`
	APIError  bool      `json:"isApiErrorMessage"`
	Origin    struct {
		Kind string `json:"kind"`
	} `json:"origin"`

	ToolDetail toolDetail `json:"toolUseResult"`
	ToolDenial string     `json:"toolDenialKind"`
	ToolEnded  string     `json:"toolCallEnded"`

	Attachment struct {
		Type   string  `json:"type"`
		Mode   string  `json:"commandMode"`
		Prompt content `json:"prompt"`
		UUID   string  `json:"source_uuid"`
	} `json:"attachment"`
	Compaction struct {
		Trigger string `json:"trigger"`
	} `json:"compactMetadata"`

	CustomTitle string `json:"customTitle"`
	AITitle     string `json:"aiTitle"`
}

// rows gives the main agent's rows, and skips a damaged one.
func rows(ctx context.Context, source io.Reader) iter.Seq2[*row, error] {
	return func(yield func(*row, error) bool) {
		for data, err := range process.Lines(source) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				yield(nil, err)
				return
			}
			var r row
			if parse(data, &r) && !r.Sidechain && !yield(&r, nil) {
				return
			}
		}
	}
}

const interruptMark = "[Request interrupted by user"

// prompt returns what the user wrote, if the row is theirs. Many rows of type user are not.
func (r *row) prompt() (string, bool) {
	if a := r.Attachment; a.Type == "queued_command" && a.Mode == "prompt" { // a steer
		return a.Prompt.text(), true
	}
	blocks := r.Message.Content
	if r.Type != "user" || r.Meta || r.Summary || r.notification() || len(blocks) == 0 || blocks[0].Type == "tool_result" {
		return "", false
	}
	text := blocks.text()
	if r.Source != "" {
		return text, true
	}
	if strings.HasPrefix(text, "<command-message>") { // a skill, which the model answers
		return strings.TrimSpace(tagged(text, "command-name") + " " + tagged(text, "command-args")), true
	}
	for _, mark := range []string{interruptMark, "<command-name>", "<local-command-", "<bash-"} {
		if strings.HasPrefix(text, mark) {
			return "", false
		}
	}
	return text, true
}

func (r *row) notification() bool { return r.Type == "user" && r.Origin.Kind == "task-notification" }

func tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}

func (a agent) Turns(ctx context.Context, session agents.NativeSession) iter.Seq2[agents.NativeTurn, error] {
	return func(yield func(agents.NativeTurn, error) bool) {
		if err := a.readTurns(ctx, session, func(turn agents.NativeTurn) bool { return yield(turn, nil) }); err != nil {
			yield(agents.NativeTurn{}, err)
		}
	}
}

func (a agent) readTurns(ctx context.Context, session agents.NativeSession, yield func(agents.NativeTurn) bool) error {
	paths, err := a.transcripts(session.Dir)
	if paths[session.ID] == "" {
		return cmp.Or(err, i18n.ClaudeNoTranscript.Err(session.ID))
	}
	file, err := os.Open(paths[session.ID])
	if err != nil {
		return err
	}
	defer file.Close()
	return foldTurns(ctx, file, yield)
}

// foldTurns holds one turn in memory at a time.
func foldTurns(ctx context.Context, source io.ReadSeeker, yield func(agents.NativeTurn) bool) error {
	dropped, err := rewound(rows(ctx, source))
	if err != nil {
		return err
	}
	if _, err := source.Seek(0, io.SeekStart); err != nil {
		return err
	}
	var f fold
	seen := map[string]bool{}
	for r, err := range rows(ctx, source) {
		if err != nil {
			return err
		}
		if dropped[r.Parent] {
			dropped[r.UUID] = true
		}
		if r.UUID == "" || dropped[r.UUID] || seen[r.UUID] {
			continue
		}
		seen[r.UUID] = true
		if next, begins := r.beginsTurn(); begins {
			if f.worthKeeping() && !yield(f.finish()) {
				return nil
			}
			f = fold{turn: next}
		}
		f.add(r)
	}
	if f.worthKeeping() {
		yield(f.finish())
	}
	return nil
}

// rewound finds the prompts that the user took back: a later one has the same parent.
func rewound(all iter.Seq2[*row, error]) (map[string]bool, error) {
	dropped, newest := map[string]bool{}, map[string]string{}
	for r, err := range all {
		if err != nil {
			return nil, err
		}
		if _, typed := r.prompt(); typed && r.Parent != "" {
			if earlier := newest[r.Parent]; earlier != "" && earlier != r.UUID {
				dropped[earlier] = true
			}
			newest[r.Parent] = r.UUID
		}
	}
	return dropped, nil
}

func (r *row) beginsTurn() (agents.NativeTurn, bool) {
	prompt, typed := r.prompt()
	turn := agents.NativeTurn{ID: cmp.Or(r.Attachment.UUID, r.UUID), Time: r.Time, Prompt: prompt}
	return turn, typed || r.notification() || r.Compaction.Trigger == "manual"
}

// A fold gathers the rows of one turn.
type fold struct {
	turn  agents.NativeTurn
	calls []foldedCall // that have no result yet
}

type foldedCall struct {
	card  *card
	block *chat.Block
}

func (f *fold) add(r *row) {
	f.turn.ID = cmp.Or(f.turn.ID, r.UUID)
	keep := func(b *chat.Block) *chat.Block {
		b.Time = r.Time
		f.turn.Blocks = append(f.turn.Blocks, b)
		return b
	}
	if r.Subtype == "compact_boundary" {
		keep(&chat.Block{Kind: chat.BlockNotice, Notice: &chat.Notice{Kind: chat.NoticeCompacted}})
	}
	if r.Message.Model == syntheticModel {
		f.turn.CutOff = f.turn.CutOff || r.APIError
		return
	}
	for _, b := range r.Message.Content {
		switch {
		case b.Type == "tool_result":
			f.returned(b, r)
		case r.Type != "assistant":
			f.turn.CutOff = f.turn.CutOff || r.Source == "" && strings.HasPrefix(b.Text, interruptMark)
		case b.Text != "":
			keep(&chat.Block{Kind: chat.BlockReply, Text: b.Text})
		case b.Thinking != "":
			keep(&chat.Block{Kind: chat.BlockReasoning, Text: b.Thinking})
		case b.Type == "tool_use":
			if c := newCard("", b); !c.hidden {
				f.calls = append(f.calls, foldedCall{c, keep(&chat.Block{Kind: chat.BlockTool, Tool: &c.Tool})})
			}
		}
	}
}

func (f *fold) returned(result block, r *row) {
	at := slices.IndexFunc(f.calls, func(call foldedCall) bool { return call.card.ID == result.ToolUseID })
	if at < 0 {
		return
	}
	onError := chat.ToolFailed
	if strings.HasPrefix(r.ToolEnded, "stopped") {
		onError = chat.ToolStopped
	} else if r.ToolDenial != "" {
		onError = chat.ToolDenied
	}
	f.calls[at].block.Text = f.calls[at].card.finish(result, r.ToolDetail, onError, "")
	f.calls = slices.Delete(f.calls, at, at+1)
}

func (f *fold) worthKeeping() bool { return f.turn.Prompt != "" || len(f.turn.Blocks) > 0 }

func (f *fold) finish() agents.NativeTurn {
	for _, call := range f.calls {
		call.card.State, f.turn.CutOff = chat.ToolStopped, true
	}
	return f.turn
}
