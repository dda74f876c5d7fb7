package machine

import (
	"cmp"
	"fmt"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// command carries out what needs no journal at once. The rest waits while that
// cannot be read, and is refused where it may not be written.
func (m *Machine) command(in Commanded) {
	m.step.client = in.Client
	switch c := in.Command.(type) {
	case api.Warm:
		m.warm()
	case api.Interrupt:
		m.interrupt()
	case api.Stop:
		m.interrupt()
		m.retire()
	case api.LeaveRunning:
		m.audience.leftRunning = true
	case api.TakeBack:
		m.takeBack(c.ID, c.Edit)
	case api.LoggedIn:
		if c.Agent == m.state.Agent { // a running CLI does not see a new login
			m.retire()
		}
	default:
		send, isSend := c.(api.Send)
		switch {
		case m.access == api.ReadOnly:
			m.refuse(i18n.StoreNewer.Err())
		case isSend: // the outbox keeps it, should the journal be slow to come
			m.send(send)
		case m.access != api.Writing:
			m.deferred = append(m.deferred, in)
		default:
			m.obey(c)
		}
	}
}

func (m *Machine) obey(command api.Command) {
	switch c := command.(type) {
	case api.Configure:
		m.configure(c)
	case api.Resume:
		m.resume()
	case api.Switch:
		m.switchTo(c.Agent)
	case api.AnswerOffer:
		m.answerOffer(c)
	case api.Answer:
		m.answer(c.Request, c.Answer, c.Scope)
	case api.HandPlan:
		m.handPlan(c.Request, c.Agent)
	case api.GetOpinions:
		m.getOpinions(c)
	case api.Compact:
		m.runNext(ownPrompt{kind: agents.PromptCompact, text: c.Hint})
	case api.RunCommand:
		m.runNext(ownPrompt{kind: agents.PromptCommand, text: c.Line})
	case api.SetMode:
		m.setMode(c.Mode, false)
	case api.SetModel:
		m.setModel(c.Model, c.Effort)
		m.do(RememberModel{m.state.Agent, chat.ModelChoice(c)})
	case api.ShareKit:
		m.shareKit(c)
	case api.ShareServer:
		m.do(SaveSharing{c.Key, c.Shared})
		m.setUpChanged()
	case api.AddFolder:
		m.addFolder(c.Path)
	case api.RemoveFolder:
		m.nextFolders = new(without(m.folders(), c.Path))
	case api.HandOver:
		m.handOver()
	case api.SetTrust:
		m.setTrust(c.Trusted)
	case api.Revoke:
		m.revoke(c.Grant)
	case api.FindPull:
		m.pushed()
	case api.Rename:
		m.record(chat.Record{Type: chat.RecordTitle, Text: c.Title})
	case api.StopTask:
		if slices.ContainsFunc(m.run.tasks, func(t agents.Task) bool { return t.ID == c.ID }) {
			m.do(StopTask(c))
		}
	default:
		m.refuse(i18n.SessionUnknownCommand.Err(fmt.Sprintf("%T", c)))
	}
}

func (m *Machine) configure(c api.Configure) {
	if c.Trust {
		m.setTrust(true)
	}
	if c.Agent != "" && c.Agent != m.state.Agent {
		m.unblock() // the prompt says what to do next, not the limit
		m.switchTo(c.Agent)
	}
	if c.Model != "" || c.Effort != "" {
		m.setModel(cmp.Or(c.Model, m.agent().Model), c.Effort)
	}
	if c.Mode != "" {
		m.setMode(c.Mode, c.ByScript)
	}
}

func (m *Machine) mode() chat.Mode { return cmp.Or(m.state.Mode, chat.ModeAsk) }

func (m *Machine) setMode(mode chat.Mode, byScript bool) {
	if mode != m.state.Mode || !byScript && m.state.ChatMode != "" {
		m.record(chat.Record{Type: chat.RecordMode, Mode: mode, Script: byScript})
		m.reconsider()
	}
}

func (m *Machine) setModel(model, effort string) {
	if a := m.agent(); model != a.Model || effort != a.Effort {
		m.recordAgent(chat.Record{Type: chat.RecordModel, Model: model, Effort: effort})
	}
}

func (m *Machine) setTrust(trusted bool) {
	if trust := api.TrustOf(trusted); trust != m.trust {
		m.retire()
		m.trust = trust
		m.do(SaveTrust{trusted})
	}
}
