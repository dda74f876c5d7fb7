package acp

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// cancelInterval is how often a cancellation is repeated: an agent misses one that comes before it has begun.
const cancelInterval = 250 * time.Millisecond

// Inert keeps a CLI from acting on the text around it, and is invisible.
const Inert = "\u200b"

// A turn lasts until the prompt is answered, the agent is not busy and no
// request is open. Work that overlaps it becomes part of it.
type turn struct {
	prompt    string
	own       bool // the agent began it; a prompt may have joined since
	waiting   bool // for the answer to session/prompt
	delivered bool
	messages  []string     // that came with denials, and are yet to be sent
	stop      *chat.Notice // why we are cancelling it
	why       *chat.Notice // why the agent says that it failed
}

// Send implements agents.Run.
func (s *Session) Send(p agents.Prompt) error {
	images, err := s.images(p.Images)
	if err != nil {
		return err
	}
	if err := s.apply(p); err != nil {
		return err
	}
	s.Lock()
	defer s.Unlock()
	if err := s.prompt(p, images); err != nil {
		return err
	}
	// A new value, so that a cancellation of the agent's own turn is not repeated on this one.
	s.turn = &turn{prompt: p.ID, waiting: true, own: s.turn != nil && s.turn.own}
	return nil
}

func (s *Session) prompt(p agents.Prompt, images []Block) error {
	params := promptParams{SessionID: s.ID}
	text := p.Text
	switch {
	case s.dialect.Prompt != nil:
		text, params.Meta = s.dialect.Prompt(p)
	case p.Kind == agents.PromptMessage:
		text = NoCommand(text)
	case p.Kind == agents.PromptCompact:
		return errors.ErrUnsupported
	}
	if text != "" {
		params.Prompt = []Block{{Type: "text", Text: text}}
	}
	params.Prompt = append(params.Prompt, images...)
	return s.Conn.Go("session/prompt", params, s.answered)
}

// NoCommand keeps a leading slash from running a command, for which the protocol has no switch.
func NoCommand(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	if !strings.HasPrefix(rest, "/") {
		return text
	}
	return text[:len(text)-len(rest)] + Inert + rest
}

// images gives links to an agent that takes no images, as every agent takes those.
func (s *Session) images(paths []string) ([]Block, error) {
	var blocks []Block
	for _, path := range paths {
		mediaType, data, err := agents.ReadImage(path)
		if err != nil {
			return nil, err
		}
		block := Block{Type: "image", MimeType: mediaType, Data: data}
		if !s.hello.Can.Prompt.Image && !s.dialect.Images {
			address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
			block = Block{Type: "resource_link", MimeType: mediaType, Name: filepath.Base(path), URI: address.String()}
		}
		blocks = append(blocks, block)
	}
	return blocks, nil
}

func (s *Session) answered(result json.RawMessage, err error) {
	t := s.turn
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	if t == nil || err != nil && !refused {
		return // the connection has ended
	}
	var answer struct{ StopReason string }
	_ = jsonrpc.Decode(result, &answer) // an answer without a reason still ends the turn
	t.why = nil
	switch {
	case refused && s.dialect.Failure != nil:
		t.why = s.dialect.Failure(refusal)
	case refused:
		t.why = s.explain(refusal, chat.NoticeTurnFailed)
	case answer.StopReason == "cancelled": // if not by us, then for a denial
	case answer.StopReason == "refusal":
		t.why = &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.ACPRefusal.String()}
	default:
		if t.stop == nil {
			s.Delivered()
		}
		if strings.HasPrefix(answer.StopReason, "max_") {
			t.why = &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.ACPTurnLimit.F(answer.StopReason)}
		}
	}
	// The protocol gives a denial no words, so they follow as a prompt.
	if message := strings.Join(t.messages, "\n\n"); message != "" && t.stop == nil && t.why == nil {
		t.messages = nil
		s.Break()
		_ = s.prompt(agents.Prompt{Text: message}, nil) // only a dead connection refuses it
		return
	}
	t.waiting = false
	s.settle()
}

// Delivered takes proof that the agent has stored the turn's prompt.
func (s *Session) Delivered() {
	if t := s.turn; t != nil && t.prompt != "" && !t.delivered {
		t.delivered = true
		s.Emit(agents.Delivered{Prompt: t.prompt})
	}
}

// Busy keeps a turn open, or begins one, while the agent is at work. Why is the failure of a turn that has no prompt.
func (s *Session) Busy(busy bool, why *chat.Notice) {
	if s.busy = busy; busy {
		s.enterTurn()
	}
	if s.turn != nil && s.turn.prompt == "" {
		s.turn.why = why
	}
	s.settle()
}

func (s *Session) enterTurn() {
	if s.turn == nil {
		s.turn = &turn{own: true}
		s.Emit(agents.TurnStarted{})
	}
}

func (s *Session) settle() {
	t := s.turn
	if t == nil || t.waiting || s.busy || len(s.requests) > 0 {
		return
	}
	s.turn = nil
	s.EndTurn()
	why := cmp.Or(t.stop, t.why)
	if t.own && t.prompt != "" {
		s.Emit(agents.TurnEnded{})
	}
	s.Emit(agents.TurnEnded{Prompt: t.prompt, Why: why})
}

// Interrupt implements agents.Run.
func (s *Session) Interrupt() error {
	s.Lock()
	defer s.Unlock()
	s.Abort(&chat.Notice{Kind: chat.NoticeInterrupted})
	return nil
}

// InTurn reports whether a turn is open.
func (s *Session) InTurn() bool { return s.turn != nil }

// Stopping reports whether the turn is being cancelled.
func (s *Session) Stopping() bool { return s.turn != nil && s.turn.stop != nil }

// Abort cancels the turn, which then ends for the given reason.
func (s *Session) Abort(why *chat.Notice) {
	if s.turn == nil || s.Stopping() {
		return
	}
	s.turn.stop = why
	s.cancel(s.turn)
	for id := range s.requests {
		s.withdraw(id)
	}
	s.settle()
}

func (s *Session) cancel(t *turn) {
	_ = s.Conn.Notify("session/cancel", sessionParams{SessionID: s.ID, Meta: s.dialect.CancelMeta})
	time.AfterFunc(cancelInterval, func() {
		s.Lock()
		defer s.Unlock()
		if s.turn == t && !s.over {
			s.cancel(t)
		}
	})
}

// Steer implements agents.Run. The protocol has no way to, so the model never sees the prompt.
func (s *Session) Steer(agents.Prompt) error { return nil }

// StopTask implements agents.Run. The protocol has no tasks.
func (s *Session) StopTask(string) error { return errors.ErrUnsupported }
