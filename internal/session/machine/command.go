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

// command carries out at once a command that needs no journal. Any other waits until
// the journal has been read, and is refused if the journal is read-only.
func (m *Machine) command(in Commanded) {
	m.step.client = in.Client
	switch c := in.Command.(type) {
	case api.Warm:
		m.warm()
	case api.Interrupt:
		m.interrupt()
	case api.Stop:
		m.interrupt()
		m.endRun()
	case api.LeaveRunning:
		m.audience.leftRunning = true
	case api.TakeBack:
		m.takeBack(c.ID, c.Edit)
	case api.LoggedIn:
		if c.Agent == m.state.Agent { // A running CLI does not see a new login.
			m.endRun()
		}
	default:
		send, isSend := c.(api.Send)
		switch {
		case m.access == api.ReadOnly:
			m.refuse(i18n.StoreNewer.Err())
		case isSend: // The queue is stored apart from the journal, so a message need not wait.
			m.send(send)
		case m.access != api.Writing:
			m.deferred = append(m.deferred, in)
		default:
			m.execute(c)
		}
	}
}

func (m *Machine) execute(command api.Command) {
	switch c := command.(type) {
	case api.Configure:
		m.configure(c)
	case api.Resume:
		m.resume()
	case api.Switch:
		m.chooseAgent(c.Agent)
	case api.AnswerOffer:
		m.answerOffer(c)
	case api.Answer:
		m.answer(c.Request, c.Answer, c.Scope)
	case api.DelegatePlan:
		m.delegatePlan(c.Request, c.Agent)
	case api.GetOpinions:
		m.getOpinions(c)
	case api.Compact:
		m.runNext(ownPrompt{kind: agents.PromptCompact, text: c.Hint})
	case api.RunCommand:
		m.runNext(ownPrompt{kind: agents.PromptCommand, text: c.Line})
	case api.SetMode:
		m.setMode(c.Mode, false)
	case api.SetModel:
		taken := m.chooseModel(chat.ModelChoice(c))
		if taken {
			m.rememberModel()
		}
	case api.ShareKit:
		m.shareKit(c)
	case api.ShareServer:
		m.do(SaveSharing{c.Key, c.Shared})
		m.scheduleRestart()
	case api.AddFolder:
		m.addFolder(c.Path)
	case api.RemoveFolder:
		m.nextFolders = new(without(m.folders(), c.Path))
	case api.SendHandoff:
		m.sendHandoffAlone()
	case api.SetTrust:
		m.setTrust(c.Trusted)
	case api.Revoke:
		m.revoke(c.Grant)
	case api.FindPull:
		m.watchPull()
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
		m.unblock() // The prompt says what to do next, not the limit.
		m.switchTo(c.Agent)
	}
	if c.Agent == m.state.Agent && !c.ByScript {
		m.do(RememberAgent{c.Agent})
	}
	if c.Model != "" || c.Effort != "" {
		m.chooseModel(chat.ModelChoice{Model: cmp.Or(c.Model, m.agent().Model), Effort: c.Effort})
	}
	if c.Mode != "" {
		m.setMode(c.Mode, c.ByScript)
	}
}

func (m *Machine) mode() chat.Mode { return cmp.Or(m.state.Mode, chat.ModeAsk) }

func (m *Machine) setMode(mode chat.Mode, byScript bool) {
	replacesScriptMode := !byScript && m.state.ChatMode != ""
	if mode != m.state.Mode || replacesScriptMode {
		m.record(chat.Record{Type: chat.RecordMode, Mode: mode, Script: byScript})
		m.settleByPolicy()
	}
}

func (m *Machine) setTrust(trusted bool) {
	if trust := api.TrustOf(trusted); trust != m.trust {
		m.endRun()
		m.trust = trust
		m.do(SaveTrust{trusted})
	}
}
