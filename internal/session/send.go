package session

import (
	"bufio"
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"unicode/utf8"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/handoff"
	"tasuki/internal/workspace"
)

type sendPrompt struct {
	prompt   agents.Prompt
	segments []chat.Segment // the user's message, if the prompt is one
	resend   int64          // or the block that holds it
	handoff  *handoff.Spec  // nil when none is owed
	maxChars int
	turn     int64
}

func (e sendPrompt) run(s *Session) {
	l, synced := s.link, s.synced()
	ctx, abandon := context.WithCancel(l.ctx)
	l.abandon = abandon
	checkpointed := takeCheckpoint{agent: l.agent, turn: e.turn}.start(s)
	l.jobs.put(func(run agents.Run) {
		defer abandon()
		err := await(ctx, synced)
		if err == nil {
			err = e.prepare(ctx, s, l)
		}
		if err == nil {
			err = await(ctx, checkpointed)
		}
		if err == nil {
			err = run.Send(e.prompt)
		}
		if errors.Is(err, context.Canceled) {
			err = &chat.Notice{Kind: chat.NoticeInterrupted}
		}
		if err != nil {
			ended := agents.TurnEnded{Prompt: e.prompt.ID, Why: asNotice(err, chat.NoticeCrashed)}
			s.report(l, func(m *machine) { m.event(ended) })
		}
	})
}

// prepare flattens the message, and puts the handoff in front of it.
func (e *sendPrompt) prepare(ctx context.Context, s *Session, l *link) error {
	if e.resend != 0 {
		for block, err := range s.blocks(ctx) {
			if err != nil {
				return asFailure(err)
			}
			if block.ID == e.resend {
				e.segments = block.Segments
			}
		}
	}
	if e.segments != nil {
		e.prompt = withMessage(e.prompt, e.segments)
	}
	if e.handoff == nil {
		return nil
	}
	if e.maxChars > 0 { // a character is at least a byte, so this is on the safe side
		e.handoff.Budget = min(e.handoff.Budget, e.maxChars-utf8.RuneCountInString(e.prompt.Text))
	}
	h, err := s.buildHandoff(ctx, *e.handoff)
	handover := &h.Handover
	if errors.Is(err, handoff.ErrNoRoom) {
		handover = nil
	} else if err != nil {
		return asFailure(err)
	}
	e.prompt.Text = h.Text + e.prompt.Text
	s.report(l, func(m *machine) { m.prepared(e.prompt.ID, handover) })
	return nil
}

// asFailure keeps an error of ours from passing for a crash of the CLI.
func asFailure(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return asNotice(err, chat.NoticeTurnFailed)
}

func withMessage(prompt agents.Prompt, segments []chat.Segment) agents.Prompt {
	prompt.Text = chat.Flatten(segments)
	for _, s := range segments {
		if s.Kind == chat.SegmentImage {
			prompt.Images = append(prompt.Images, s.Path)
		}
	}
	return prompt
}

type sendSteer struct {
	prompt  agents.Prompt
	message chat.Message
}

// A steer that fails needs no report: one that is not delivered returns to the queue.
func (e sendSteer) run(s *Session) {
	l, synced := s.link, s.synced()
	ctx, abandon := context.WithCancel(l.ctx)
	l.abandon, e.prompt.ID = abandon, e.message.ID
	s.call(func(run agents.Run) error {
		defer abandon()
		if err := await(ctx, synced); err != nil {
			return err
		}
		return run.Steer(withMessage(e.prompt, e.message.Segments))
	})
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// blocks reads the stored conversation until ctx ends.
func (s *Session) blocks(ctx context.Context) iter.Seq2[*chat.Block, error] {
	return func(yield func(*chat.Block, error) bool) {
		for block, err := range s.Folder.Blocks() {
			if err == nil {
				err = ctx.Err()
			}
			if !yield(block, err) || err != nil {
				return
			}
		}
	}
}

// transcriptPath is alone in its folder, so that leave to read it shows an agent nothing else.
func (s *Session) transcriptPath() string {
	return filepath.Join(s.Folder.Path("handoff"), "transcript.md")
}

func (s *Session) draftHandoff(ctx context.Context, spec handoff.Spec) (handoff.Handoff, error) {
	spec.Branch, spec.Transcript = workspace.Branch(ctx, spec.Dir), s.transcriptPath()
	var present []string
	for _, name := range spec.Read {
		if _, err := os.Stat(filepath.Join(spec.Dir, name)); err == nil {
			present = append(present, name)
		}
	}
	spec.Read = present
	return handoff.Build(spec, s.blocks(ctx))
}

// buildHandoff also writes the complete transcript, if the handoff points to it.
func (s *Session) buildHandoff(ctx context.Context, spec handoff.Spec) (handoff.Handoff, error) {
	h, err := s.draftHandoff(ctx, spec)
	if err != nil || !h.Abridged {
		return h, err
	}
	return h, s.writeTranscript(ctx)
}

func (s *Session) writeTranscript(ctx context.Context) error {
	dir := filepath.Dir(s.transcriptPath())
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.Folder.Path(""), "transcript-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	w := bufio.NewWriter(file)
	for block, err := range s.blocks(ctx) {
		if err != nil {
			return err
		}
		if block.Kind != chat.BlockOpinion {
			_, _ = w.WriteString(block.Markdown()) // Flush reports a failed write
		}
	}
	if err := errors.Join(w.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.transcriptPath())
}

// Preview returns the handoff that the agent's next message would carry.
func (s *Session) Preview(ctx context.Context, agent string) (handoff.Handoff, error) {
	var spec handoff.Spec
	var owed bool
	err := s.ask(ctx, func(m *machine) error {
		spec, owed = m.handoffSpec(agent), m.state.Owed(agent)
		return nil
	})
	if err != nil || !owed {
		return handoff.Handoff{}, err
	}
	return s.draftHandoff(ctx, spec)
}
