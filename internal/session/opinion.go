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
	"tasuki/internal/session/handoff"
	"tasuki/internal/workspace"
)

const (
	promptOpinion = "You are asked for a second opinion only. Another agent carries on with the work, and you cannot change files.\n\n"
	promptReview  = "Review the current changes for mistakes, risks and omissions. Reply in the language that the user writes in. The changes:\n"
	maxReviewed   = 200 << 10 // bytes of diff; the agent can read the files for the rest
)

// Ask gets a second opinion from each of the agents, or with none from every
// other ready one. Without a question they review the current changes.
func (s *Session) Ask(names []string, question []chat.Segment) {
	s.command(func(m *machine) {
		if names != nil {
			m.askAll(names, question)
			return
		}
		others := slices.DeleteFunc(s.manager.Roster.Names(), func(name string) bool {
			return name == m.state.Agent || !m.infos[name].Can.ReadOnly
		})
		s.background(func() error {
			ready := s.manager.Roster.Ready(s.ctx, others)
			s.command(func(m *machine) { m.askAll(ready, question) })
			return nil
		})
	})
}

func (m *machine) askAll(names []string, question []chat.Segment) {
	if m.trust == Unanswered {
		m.alert(i18n.SessionTrustUnanswered.Err())
		return
	}
	if len(names) == 0 {
		m.alert(i18n.SessionNobodyToAsk.Err())
	}
	for _, name := range names {
		title := chat.AgentTitle(name)
		switch err := Fits(m.infos[name], question); {
		case !m.infos[name].Can.ReadOnly:
			m.alert(i18n.SessionNotReadOnly.Err(title))
		case slices.Contains(m.asking, name):
			m.alert(i18n.SessionStillAsking.Err(title))
		case err != nil:
			m.alert(err)
		default:
			m.asking = append(m.asking, name)
			spec := m.handoffSpec(name)
			spec.Since, spec.Repeats = 0, false
			a := m.state.Agents[name]
			m.do(askOpinion{spec, question, m.trust == Trusted, m.infos[name].MaxChars,
				agents.Prompt{ID: m.newID(), Mode: chat.ModeAsk, Model: a.Model, Effort: a.Effort}})
		}
	}
}

type dropOpinions struct{}

func (dropOpinions) run(s *Session) {
	s.dropOpinions()
	s.opinions, s.dropOpinions = context.WithCancel(s.ctx)
}

// askOpinion runs an agent once, read-only and in a native session of its own.
type askOpinion struct {
	spec     handoff.Spec
	question []chat.Segment
	trusted  bool
	maxChars int
	prompt   agents.Prompt
}

func (e askOpinion) run(s *Session) {
	ctx, synced, agent := s.opinions, s.synced(), e.spec.Agent
	s.background(func() error {
		answer := chat.Record{Type: chat.RecordOpinion, Agent: agent, Question: chat.Labels(e.question)}
		err := await(ctx, synced)
		if err == nil {
			err = e.consult(ctx, s, &answer)
		}
		s.tell(func(m *machine) {
			if ctx.Err() != nil || m.access != Writing {
				return
			}
			m.asking = without(m.asking, agent)
			if err != nil {
				m.alert(errors.New(i18n.Describe(agent, err)))
			} else {
				m.record(answer)
			}
		})
		return nil
	})
}

func (e askOpinion) write(ctx context.Context, s *Session) (agents.Prompt, error) {
	prompt := withMessage(e.prompt, e.question)
	if chat.Blank(e.question) {
		changes, err := workspace.Uncommitted(ctx, e.spec.Dir)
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
	h, err := s.buildHandoff(ctx, e.spec, prompt.Text, e.maxChars)
	if errors.Is(err, handoff.ErrNoRoom) {
		err = i18n.SessionNoRoomToAsk.Err(chat.AgentTitle(e.spec.Agent))
	}
	prompt.Text = h.Text + prompt.Text
	return prompt, err
}

func (e askOpinion) consult(ctx context.Context, s *Session, answer *chat.Record) error {
	prompt, err := e.write(ctx, s)
	if err != nil {
		return err
	}
	events := mailbox.New[agents.Event]()
	options := agents.Options{Dir: e.spec.Dir, Trusted: e.trusted, ReadOnly: true, Readable: s.transcriptPath()}
	run, err := s.manager.Roster.start(ctx, e.spec.Agent, options, events.Put)
	if err != nil {
		return err
	}
	ctx, end := context.WithCancel(ctx)
	closed := closeWith(ctx, run)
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
