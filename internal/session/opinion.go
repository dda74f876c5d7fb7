package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/mailbox"
	"tasuki/internal/secrets"
	"tasuki/internal/session/handoff"
	"tasuki/internal/session/machine"
	"tasuki/internal/session/policy"
)

const (
	promptOpinion = "You are asked for a second opinion only. Another agent carries on with the work, and you cannot change files.\n\n"
	promptReview  = "Review the current changes for mistakes, risks and omissions. Reply in the language that the user writes in. The changes:\n"
)

func (s *Session) startOpinion(e machine.StartOpinion) {
	ctx, synced, at, state := s.work, s.synced(), s.site(), s.machine.State()
	info, _ := s.machine.Info(e.Handoff.Agent)
	s.background(func() error {
		given := machine.OpinionGiven{ID: e.Prompt.ID, Answer: chat.Record{Type: chat.RecordOpinion, Agent: info.Name, Question: chat.Labels(e.Question)}}
		given.Err = await(ctx, synced)
		if given.Err == nil {
			e.Prompt, given.Answer.HandoffSize, given.Err = s.opinionPrompt(ctx, e, info, state, at)
		}
		if given.Err == nil {
			given.Err = s.consult(ctx, info.Name, e.Prompt, at, &given.Answer)
		}
		if ctx.Err() == nil {
			s.inbox.Put(given)
		}
		return nil
	})
}

func (s *Session) opinionPrompt(ctx context.Context, e machine.StartOpinion, to agents.Info, state chat.State, at site) (agents.Prompt, *chat.HandoffSize, error) {
	prompt, masked := withMessage(e.Prompt, e.Question), 0
	if chat.Blank(e.Question) {
		changes, err := s.changesToReview(ctx, state, at)
		if err != nil {
			return prompt, nil, err
		}
		prompt.Text, masked = promptReview+changes, strings.Count(changes, secrets.Placeholder)
	}
	prompt.Text = promptOpinion + prompt.Text
	h, err := s.prependHandoff(ctx, &prompt, e.Handoff, to, at)
	if errors.Is(err, handoff.ErrNoRoom) {
		err = i18n.SessionNoRoomForOpinion.Err(chat.AgentTitle(e.Handoff.Agent))
	}
	h.Masked += masked
	return prompt, &h.HandoffSize, err
}

// answerUnattended settles a call or a request of a second opinion, for which nobody is asked.
func (s *Session) answerUnattended(run agents.Run, event agents.Event, at site) error {
	switch e := event.(type) {
	case agents.Calling:
		return run.Rule(e.Call.ToolID, policy.Gate(chat.ModeAsk, nil, s.guard.Examine(at.Place, at.trusted, e.Call)))
	case agents.Asked:
		answer := chat.Answer{Message: promptOpinion}
		if policy.Decide(chat.ModeAsk, nil, s.guard.Examine(at.Place, at.trusted, e.Request)) == policy.Allow {
			answer = chat.Answer{Allow: true}
		}
		return run.Answer(e.Request.ID, answer)
	default:
		return nil
	}
}

// consult runs an agent once, read-only and in a native session of its own, and fills in the answer's Text and ID.
func (s *Session) consult(ctx context.Context, agent string, prompt agents.Prompt, at site, answer *chat.Record) error {
	events := mailbox.New[agents.Event]()
	options := s.runOptions(agents.Options{Dir: at.Dir, Trusted: at.trusted, ReadOnly: true, Folders: s.guard.Folders()}, at)
	options.Kit = s.kitOf(ctx, agent, at).Given
	emit := func(event agents.Event) {
		if calling, is := event.(agents.Calling); is {
			s.record.beforeCall(calling.Call, at, func() { events.Put(event) })
		} else {
			events.Put(event)
		}
	}
	run, err := s.manager.start(ctx, agent, options, emit)
	if err != nil {
		return err
	}
	ctx, end := context.WithCancel(ctx)
	closed := make(chan struct{})
	context.AfterFunc(ctx, func() { // The run is closed even while a call to it blocks.
		run.Close()
		close(closed)
	})
	defer func() {
		end()
		<-closed
	}()
	if err := run.Send(prompt); err != nil {
		return err
	}

	var items []string
	texts := map[string][]byte{}
	events.Serve(ctx.Done(), func(event agents.Event) {
		switch ev := event.(type) {
		case agents.Opened:
			answer.ID = ev.NativeID
		case agents.Text:
			if !ev.Reasoning {
				if !slices.Contains(items, ev.Item) {
					items = append(items, ev.Item)
				}
				texts[ev.Item] = append(texts[ev.Item], ev.Delta...)
			}
		case agents.Retracted:
			delete(texts, ev.Item)
		case agents.Calling, agents.Asked:
			_ = s.answerUnattended(run, event, at) // A dead CLI sends Exited.
		case agents.TurnEnded:
			if ev.Why != nil {
				err = ev.Why
			}
			end()
		case agents.Exited:
			err = ev.Why
			end()
		}
	})
	for _, item := range items {
		answer.Text = strings.TrimSpace(answer.Text + "\n\n" + string(texts[item]))
	}
	return err
}
