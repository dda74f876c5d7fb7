package grok

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
)

func (a agent) Turns(ctx context.Context, session agents.NativeSession) iter.Seq2[agents.NativeTurn, error] {
	return native.Sequence(func() ([]agents.NativeTurn, error) {
		folder := sessionFolder(a.home(), session.ID)
		if folder == "" {
			return nil, agents.ErrSessionLost
		}
		im := newImporter(folder, session.Dir)
		im.decoder.home, im.decoder.userHome = a.home(), a.spec().Home()
		return im.readTurns(ctx)
	})
}

// An importer folds a transcript into turns.
type importer struct {
	native.Builder
	decoder decoder
	folder  string

	prompts  []*storedPrompt
	current  *storedPrompt // It is nil between turns.
	running  string        // This is the id of the newest turn that a steer can have been sent into.
	children map[string]bool
	plan     string         // This is the text of the plan file.
	refused  *chat.Decision // The user's reason for this newest refusal may follow as a message.
}

// A storedPrompt is a turn, with its place in the model's history.
type storedPrompt struct {
	*agents.NativeTurn
	index     int  // This is Grok's number for it or, if it has none, for the prompt before it.
	numbered  bool // The index is its own.
	named     bool // Its ID is final.
	byGrok    bool // Grok began it.
	command   bool // Grok ran it without the model.
	compacted bool // A compaction came between this prompt and the next.
}

func newImporter(folder, dir string) *importer {
	im := &importer{folder: folder, children: map[string]bool{}}
	im.decoder.Decoder = &acp.Decoder{Dir: dir, Emit: im.emit}
	return im
}

func (im *importer) readTurns(ctx context.Context) ([]agents.NativeTurn, error) {
	err := native.Span{Path: fileIn(im.folder, transcriptFile)}.Read(ctx, im.read, im.Unread)
	im.end(true)
	commands := map[int]*storedPrompt{}
	for _, p := range im.prompts {
		if p.command && len(p.Blocks) == 0 { // It only changed something on Grok's own screen.
			p.Prompt = ""
		} else if p.numbered && strings.HasPrefix(p.Prompt, "/") {
			commands[p.index] = p
		}
	}
	if len(commands) > 0 { // Only the model's history has their bodies, up to a compaction.
		native.Span{Path: fileIn(im.folder, historyFile)}.Skim(func(line native.Line) {
			if index := line.Get("prompt_index"); index.Exists() && commands[int(index.Int())] != nil {
				p := commands[int(index.Int())]
				p.Body = commandBody(p.Prompt, line)
			}
		})
	}
	return im.Turns(), err
}

func (im *importer) read(line native.Line) {
	var e entry
	if err := jsonrpc.Decode(line, &e); err != nil {
		im.Unread()
		return
	}
	im.Now = time.Unix(e.Timestamp, 0)
	n, u := &e.Params, &e.Params.Update
	switch u.Variant {
	case acp.UpdateUserChunk:
		im.prompt(u)
	case updateRewound:
		im.rewind(u.RewindTo)
	case updateCheckpoint:
		im.ensureTurn().compacted = true
	case updateSubagentEnded:
		im.readChild(u.Child)
		im.decoder.decode(n)
	default:
		im.decoder.decode(n)
		im.addDecision(u)
	}
	im.name(cmp.Or(n.Meta.PromptID, u.PromptID))
	if u.Variant == updateTurnEnded {
		deniedCall := im.refused != nil && u.StopReason == acp.StopCancelled // In Grok's own client, a denial ends the turn.
		im.end(u.StopReason != acp.StopEndTurn && !deniedCall)
	}
}

// emit keeps a late update of a call or a task from beginning a turn.
func (im *importer) emit(event agents.Event) {
	switch event.(type) {
	case agents.Text, agents.Noted:
		im.ensureTurn()
	}
	im.Emit(event)
}

// ensureTurn returns the current turn, which Grok has begun by itself if there was none.
func (im *importer) ensureTurn() *storedPrompt {
	if im.current == nil {
		im.begin(agents.NativeMessage, "").byGrok = true
	}
	return im.current
}

func (im *importer) begin(kind agents.NativeKind, text string) *storedPrompt {
	id := fmt.Sprintf("%d-%d", im.Now.Unix(), len(im.prompts)) // It stands unless a reply names the turn.
	p := &storedPrompt{NativeTurn: im.Begin(agents.NativeTurn{ID: id, Kind: kind, Prompt: text}), index: -1}
	if len(im.prompts) > 0 {
		p.index = im.prompts[len(im.prompts)-1].index
	}
	im.prompts, im.current, im.refused = append(im.prompts, p), p, nil
	return p
}

// name gives the current turn the first id that is known of it.
func (im *importer) name(id string) {
	p := im.current
	if p == nil || id == "" || p.named {
		return
	}
	p.ID, p.named = id, true
	if strings.HasPrefix(id, "interject-fallback-") { // This is a steer that came too late for its turn.
		p.ID, p.Kind = steerID(im.running, p.Prompt), agents.NativeSteer
	} else {
		im.running = id
	}
}

func (im *importer) prompt(u *update) {
	text := u.Content.Text()
	var meta blockMeta
	for _, content := range u.Content {
		_ = jsonrpc.Decode(content.Meta, &meta) // Most blocks have none.
	}
	text = unescape(cmp.Or(meta.DisplayText, text))
	if u.Meta.Synthetic {
		text = ""
	}
	im.decoder.Break()
	index, p := u.Meta.PromptIndex, im.current
	sameNumber := index != nil && p != nil && p.numbered && p.index == *index && len(p.Blocks) == 0
	attachment := index == nil && p != nil && text == ""
	switch {
	case u.Meta.Command && p != nil && p.byGrok && p.compacted: // The command is written after what it did.
		p.Kind, p.byGrok, p.command = agents.NativeCompaction, false, true
	case u.Meta.Command:
		im.end(true)
		im.begin(agents.NativeMessage, text).command = true
	case sameNumber, attachment: // It is another block of the same prompt.
		p.Prompt = strings.Join(slices.DeleteFunc([]string{p.Prompt, text}, func(s string) bool { return s == "" }), " ")
	case index != nil:
		im.end(true)
		p = im.begin(agents.NativeMessage, text)
		p.index, p.numbered, p.byGrok = *index, true, u.Meta.Synthetic
	case im.refused != nil && !u.Meta.Interjection:
		im.refused.Answer.Message = strings.TrimPrefix(text, plainDenial)
	case p == nil:
		im.begin(agents.NativeMessage, text)
	case u.Meta.Interjection:
		p = im.begin(agents.NativeSteer, text)
		p.ID, p.named = steerID(im.running, text), true
	}
	im.name(meta.PromptID)
	for _, content := range u.Content {
		if content.Type == "image" {
			im.Attach(content.MimeType, content.Data)
		}
	}
}

func (im *importer) end(cutOff bool) {
	if im.current != nil {
		im.current.CutOff = cutOff
	}
	im.current, im.refused = nil, nil
	im.decoder.EndTurn()
}

func (im *importer) rewind(to int) {
	im.end(true)
	if at := slices.IndexFunc(im.prompts, func(p *storedPrompt) bool { return p.index >= to }); at >= 0 {
		im.TakeBack(im.prompts[at].NativeTurn)
		im.prompts = im.prompts[:at]
	}
}

// readChild adds a sub-agent's calls, which are in a session of its own.
func (im *importer) readChild(session string) {
	folder := sessionFolder(im.decoder.home, session)
	if im.children[session] || folder == "" || im.decoder.parentOf(session) == "" {
		return
	}
	im.children[session] = true
	// Without the file, the report is still there.
	_ = native.Span{Path: fileIn(folder, transcriptFile)}.Read(context.Background(), func(line native.Line) {
		var e entry
		err := jsonrpc.Decode(line, &e)
		if err == nil && e.Params.SessionID == session {
			im.decoder.decodeWork(&e.Params)
		}
	}, im.Unread)
}
