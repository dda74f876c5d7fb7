package session

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/mailbox"
	"tasuki/internal/session/handoff"
	"tasuki/internal/session/machine"
	"tasuki/internal/workspace"
)

const (
	promptOpinion = "You are asked for a second opinion only. Another agent carries on with the work, and you cannot change files.\n\n"
	promptReview  = "Review the current changes for mistakes, risks and omissions. Reply in the language that the user writes in. The changes:\n"
	maxReviewed   = 200 << 10 // bytes of diff; the agent can read the files for the rest
)

func (s *Session) askOpinion(e machine.AskOpinion) {
	ctx, synced := s.opinions, s.synced()
	info, _ := s.machine.Info(e.Handoff.Agent)
	s.background(func() error {
		given := machine.OpinionGiven{ID: e.Prompt.ID, Answer: chat.Record{Type: chat.RecordOpinion, Agent: info.Name, Question: chat.Labels(e.Question)}}
		given.Err = await(ctx, synced)
		if given.Err == nil {
			e.Prompt, given.Err = s.opinionPrompt(ctx, e, info)
		}
		if given.Err == nil {
			given.Err = s.consult(ctx, e, &given.Answer)
		}
		if ctx.Err() == nil {
			s.inbox.Put(given)
		}
		return nil
	})
}

func (s *Session) opinionPrompt(ctx context.Context, e machine.AskOpinion, to agents.Info) (agents.Prompt, error) {
	prompt := withMessage(e.Prompt, e.Question)
	if chat.Blank(e.Question) {
		changes, err := workspace.Uncommitted(ctx, e.Handoff.Dir)
		if err != nil {
			return prompt, err
		}
		if len(changes) == 0 {
			return prompt, i18n.SessionNothingToReview.Err()
		}
		var diff strings.Builder
		for _, change := range changes {
			diff.WriteString("\n--- " + change.Path + "\n" + chat.Head(change.Diff, maxReviewed-diff.Len()))
		}
		prompt.Text = promptReview + chat.Head(diff.String(), 2*maxReviewed)
	}
	prompt.Text = promptOpinion + prompt.Text
	h, err := s.buildHandoff(ctx, e.Handoff, prompt.Text, to.MaxChars)
	if errors.Is(err, handoff.ErrNoRoom) {
		err = i18n.SessionNoRoomToAsk.Err(chat.AgentTitle(e.Handoff.Agent))
	}
	prompt.Text = h.Text + prompt.Text
	return prompt, err
}

func (s *Session) consult(ctx context.Context, e machine.AskOpinion, answer *chat.Record) error {
	events := mailbox.New[agents.Event]()
	options := agents.Options{Dir: e.Handoff.Dir, Trusted: e.Trusted, ReadOnly: true, Readable: filepath.Dir(s.transcriptPath())}
	run, err := s.manager.start(ctx, e.Handoff.Agent, options, events.Put)
	if err != nil {
		return err
	}
	ctx, end := context.WithCancel(ctx)
	closed := make(chan struct{})
	context.AfterFunc(ctx, func() { // even while a call to it blocks
		run.Close()
		close(closed)
	})
	defer func() {
		end()
		<-closed
	}()
	if err := run.Send(e.Prompt); err != nil {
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
		case agents.Calling:
			_ = run.Rule(ev.Call.ToolID, chat.Ruling{Verdict: chat.VerdictPass}) // a dead CLI sends Exited
		case agents.Asked:
			_ = run.Answer(ev.Request.ID, chat.Answer{Message: promptOpinion}) // a dead CLI sends Exited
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
