package session

import (
	"cmp"
	"context"
	"errors"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
	"tasuki/internal/session/machine"
)

func (s *Session) sendPrompt(e machine.SendPrompt) {
	l, at := s.link, s.site()
	info, _ := s.machine.Info(l.agent)
	checkpointed, synced := s.files.caughtUp(), s.synced()
	ctx, abandon := context.WithCancel(l.ctx)
	l.abandon = abandon
	l.jobs.Put(func(run agents.Run) {
		defer abandon()
		err := await(ctx, synced)
		if gone := checkFolder(at.Place); gone != nil {
			err = gone
		}
		if err == nil {
			err = s.prepare(ctx, l, &e, info, at)
		}
		if err == nil && !info.Can.Gate { // An agent with a gate has its calls wait for these there.
			s.record.updateIfPresent(at)
			err = cmp.Or(await(ctx, checkpointed), await(ctx, s.record.caughtUp()))
		}
		if err == nil {
			err = run.Send(e.Prompt)
		}
		if errors.Is(err, context.Canceled) {
			err = &chat.Notice{Kind: chat.NoticeInterrupted}
		}
		if err != nil {
			s.receiveEvent(l, agents.TurnEnded{Prompt: e.Prompt.ID, Why: asNotice(err, chat.NoticeTurnFailed)})
		}
	})
}

// prepare flattens the message or expands its command, and puts the handoff in front of it.
func (s *Session) prepare(ctx context.Context, l *link, e *machine.SendPrompt, to agents.Info, at site) error {
	segments := e.Segments
	if e.Resend != 0 {
		message, err := s.folder.RecordAt(e.Resend)
		if err != nil {
			return asFailure(err)
		}
		segments = message.Segments
	}
	body, expanded, err := s.expand(ctx, l, segments)
	if err != nil {
		return asFailure(err)
	}
	if e.Resend != 0 {
		_, _, isCommand := chat.SlashCommand(segments)
		if api.Fits(to, segments) == nil && (expanded || !isCommand) {
			e.Handoff.Until = e.Resend
		} else { // It has to go in the handoff, which has the body of another CLI's command.
			segments, expanded = nil, false
		}
	}
	if segments != nil {
		e.Prompt = withMessage(e.Prompt, segments)
	}
	if expanded {
		e.Prompt.Text = body
		s.receiveEvent(l, agents.Expanded{Prompt: e.Prompt.ID, Body: body})
	}
	if e.Handoff == nil {
		return nil
	}
	h, err := s.prependHandoff(ctx, &e.Prompt, *e.Handoff, to, at)
	handoffSize := &h.HandoffSize
	if errors.Is(err, handoff.ErrNoRoom) {
		handoffSize = nil
	} else if err != nil {
		return asFailure(err)
	}
	s.report(l, machine.Prepared{Prompt: e.Prompt.ID, HandoffSize: handoffSize})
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

// sendSteer needs no report of a failure: a steer that is not delivered returns to the queue.
func (s *Session) sendSteer(e machine.SendSteer) {
	l, synced := s.link, s.synced()
	ctx, abandon := context.WithCancel(l.ctx)
	l.abandon = abandon
	l.call(func(run agents.Run) error {
		defer abandon()
		if err := await(ctx, synced); err != nil {
			return err
		}
		return run.Steer(withMessage(e.Prompt, e.Segments))
	})
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
	case <-ctx.Done():
	}
	return ctx.Err()
}
