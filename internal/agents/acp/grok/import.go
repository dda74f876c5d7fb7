package grok

import (
	"cmp"
	"context"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

func (a agent) Turns(ctx context.Context, session agents.NativeSession) iter.Seq2[agents.NativeTurn, error] {
	return func(yield func(agents.NativeTurn, error) bool) {
		turns, err := a.readTurns(ctx, session)
		if err != nil {
			yield(agents.NativeTurn{}, err)
		}
		for _, turn := range turns {
			if !yield(turn, nil) {
				return
			}
		}
	}
}

func (a agent) readTurns(ctx context.Context, session agents.NativeSession) ([]agents.NativeTurn, error) {
	folder := sessionFolder(a.home(), session.ID)
	if folder == "" {
		return nil, agents.ErrSessionLost
	}
	file, err := os.Open(filepath.Join(folder, transcriptFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return replay(ctx, file, session)
}

// An importer folds a transcript into turns. None is final before the end,
// since a rewind takes turns back and a task can end in a later one.
type importer struct {
	decoder decoder
	session string
	line    int
	now     time.Time

	turns   []*importedTurn
	current *importedTurn // nil between turns
	index   int           // Grok's number for the newest prompt
	blocks  map[string]*chat.Block
}

type importedTurn struct {
	agents.NativeTurn
	index int
	named bool // its ID is final
}

func replay(ctx context.Context, transcript io.Reader, session agents.NativeSession) ([]agents.NativeTurn, error) {
	im := &importer{session: session.ID, blocks: map[string]*chat.Block{}}
	im.decoder.Decoder = &acp.Decoder{Dir: session.Dir, Emit: im.fold}
	for e, err := range entries(transcript) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		im.line++
		im.now = time.Unix(e.Timestamp, 0)
		im.read(&e.Params)
	}
	im.end(true)

	var turns []agents.NativeTurn
	for _, turn := range im.turns {
		for _, block := range turn.Blocks {
			if tool := block.Tool; tool != nil && (tool.State == chat.ToolRunning || tool.State == chat.ToolBackground) {
				tool.State = chat.ToolStopped
			}
		}
		if turn.Prompt != "" || len(turn.Blocks) > 0 {
			turns = append(turns, turn.NativeTurn)
		}
	}
	return turns, nil
}

func (im *importer) read(n *notification) {
	u := &n.Update
	switch {
	case u.Meta.Command: // one of Grok's own commands, or what it printed
		return
	case u.Variant == acp.UpdateUserChunk:
		im.prompt(u)
	case u.Variant == updateRewound:
		im.end(true)
		im.turns = slices.DeleteFunc(im.turns, func(t *importedTurn) bool { return t.index >= u.RewindTo })
	default:
		im.decoder.decode(n)
	}
	if t, id := im.current, cmp.Or(n.Meta.PromptID, u.PromptID); t != nil && !t.named && id != "" {
		t.ID, t.named = id, true
	}
	if u.Variant == updateTurnEnded {
		im.end(u.StopReason != "end_turn")
	}
}

func (im *importer) prompt(u *update) {
	text := u.Content.Text()
	for _, content := range u.Content {
		var meta struct{ DisplayText string } // the user's words, without Grok's around them
		_ = jsonrpc.Decode(content.Meta, &meta)
		text = cmp.Or(meta.DisplayText, text)
	}
	if text = original(text); u.Meta.Synthetic {
		text = ""
	}
	switch index, t := u.Meta.PromptIndex, im.current; {
	case text == plainDenial:
	case index != nil && t != nil && t.index == *index && !t.named && len(t.Blocks) == 0:
		if t.Prompt != "" && text != "" { // another block of the same prompt
			t.Prompt += " "
		}
		t.Prompt += text
	case index != nil:
		im.end(true)
		im.index = *index
		im.begin().Prompt = text
	default: // said in mid-turn, so the prompt's id is taken
		im.current = nil
		im.decoder.Break()
		im.begin().Prompt = text
		im.current.named = true
	}
}

func (im *importer) begin() *importedTurn {
	if im.current == nil {
		id := im.session + "/" + strconv.Itoa(im.line)
		im.current = &importedTurn{NativeTurn: agents.NativeTurn{ID: id, Time: im.now}, index: im.index}
		im.turns = append(im.turns, im.current)
	}
	return im.current
}

func (im *importer) end(cutOff bool) {
	if im.current != nil {
		im.current.CutOff = cutOff
	}
	im.current = nil
	im.decoder.EndTurn()
}

func (im *importer) fold(event agents.Event) {
	switch event := event.(type) {
	case agents.Text:
		kind := chat.BlockReply
		if event.Reasoning {
			kind = chat.BlockReasoning
		}
		im.block("text "+event.Item, kind).Append(event.Delta)
	case agents.Retracted:
		retracted, turn := im.blocks["text "+event.Item], im.begin()
		turn.Blocks = slices.DeleteFunc(turn.Blocks, func(block *chat.Block) bool { return block == retracted })
	case agents.ToolChanged:
		block := im.block("tool "+event.Tool.ID, chat.BlockTool)
		block.Tool, block.Text = &event.Tool, cmp.Or(event.Output, block.Text)
	case agents.ToolOutput:
		im.block("tool "+event.ID, chat.BlockTool).Append(event.Delta)
	case agents.Noted:
		im.block("note "+strconv.Itoa(im.line), chat.BlockNotice).Notice = &event.Notice
	}
}

func (im *importer) block(key string, kind chat.BlockKind) *chat.Block {
	if im.blocks[key] == nil {
		im.blocks[key] = &chat.Block{Kind: kind, Time: im.now}
		im.begin().Blocks = append(im.begin().Blocks, im.blocks[key])
	}
	return im.blocks[key]
}
