package session

import (
	"context"
	"errors"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/handoff"
)

type sendPrompt struct {
	prompt   agents.Prompt
	segments []chat.Segment // the user's message, if the prompt is one
	resend   int64          // or the record that holds it
	handoff  *handoff.Spec  // nil when none is owed
	info     agents.Info
	turn     int64
}

func (e sendPrompt) run(s *Session) {
	l := s.link
	checkpointed := takeCheckpoint{agent: l.agent, turn: e.turn}.start(s) // beside the sync
	synced := s.synced()
	ctx, abandon := context.WithCancel(l.ctx)
	l.abandon = abandon
	l.jobs.Put(func(run agents.Run) {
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
		var err error
		if e.segments, err = s.sendable(e.resend, e.info); err != nil {
			return asFailure(err)
		} else if e.segments != nil {
			e.handoff.Until = e.resend
		}
	}
	if e.segments != nil {
		e.prompt = withMessage(e.prompt, e.segments)
	}
	if e.handoff == nil {
		return nil
	}
	h, err := s.buildHandoff(ctx, *e.handoff, e.prompt.Text, e.info.MaxChars)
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

// sendable reads the newest message back. It gives nil for one that the agent
// would refuse, which then has to go in the handoff.
func (s *Session) sendable(message int64, to agents.Info) ([]chat.Segment, error) {
	page, err := s.Folder.Tail()
	for _, r := range page.Records {
		if r.Seq == message && Fits(to, r.Segments) == nil {
			return r.Segments, nil
		}
	}
	return nil, err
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
