package session

import (
	"context"
	"errors"
	"log/slog"

	"tasuki/internal/agents/process"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
)

// run carries out an effect. It runs on the session's goroutine, so it leaves whatever may block to another.
func (s *Session) run(effect machine.Effect) {
	switch e := effect.(type) {
	case machine.SetTimer:
		s.setTimer(e.Timer, e.After, machine.TimerFired{Timer: e.Timer, ID: e.ID})
	case machine.Alert:
		s.alert(e.To, e.Err)
	case machine.GiveBack:
		s.returnToDraft(e.To, e.Segments)
	case machine.Notify:
		s.notify(e.Status)
	case machine.OpenTurn, machine.StartCall, machine.EndCall, machine.CloseTurn, machine.CloseVisit:
		s.files.run(e, s.machine.State(), s.link)
	case machine.FindDetached:
		s.findDetached()
	case machine.FindAgents:
		s.findAgents(e)
	case machine.CancelSearch:
		s.manager.cancelSearch(e.ID)
	case machine.StartOpinion:
		s.startOpinion(e)
	case machine.CancelWork:
		s.cancelWork()
		s.work, s.cancelWork = context.WithCancel(s.ctx)
	case machine.RunSetup:
		s.runSetup(e.Line)
	case machine.FindPull:
		s.findPull(e.Known)
	case machine.AutoPull:
		s.background(s.autoPull)
	case machine.RememberAgent, machine.RememberModel, machine.CorrectModel,
		machine.SetLimit, machine.SaveQuota, machine.SaveSharing, machine.SaveTrust, machine.SaveGrants:
		s.alert(allClients, s.saveShared(effect))
	default:
		s.drive(effect)
	}
}

// saveShared writes what all sessions share. It does so at once, since the very next step may read it.
func (s *Session) saveShared(effect machine.Effect) (err error) {
	shared, project := s.manager.Store, s.machine.State().Project
	switch e := effect.(type) {
	case machine.RememberAgent:
		err = shared.SetLastAgent(e.Agent)
	case machine.RememberModel:
		err = shared.SetModel(e.Agent, e.Choice)
	case machine.CorrectModel:
		if shared.Models()[e.Agent] == e.Wrong {
			err = shared.SetModel(e.Agent, e.Right)
		}
	case machine.SetLimit:
		err = shared.SetLimit(e.Agent, e.Until)
	case machine.SaveQuota:
		err = shared.SetQuota(e.Agent, e.Quota)
	case machine.SaveSharing:
		if e.Server == "" {
			return shared.ShareFiles(e.Shared)
		}
		err = shared.ShareServer(e.Server, e.Shared)
	case machine.SaveTrust:
		err = shared.SetTrust(project, e.Trusted)
	case machine.SaveGrants:
		for _, grant := range e.Add {
			err = errors.Join(err, shared.AddGrant(project, grant))
		}
		for _, grant := range e.Remove {
			err = errors.Join(err, shared.RemoveGrant(project, grant))
		}
	}
	return err
}

// notify starts the user's own program, and does not wait for it.
func (s *Session) notify(status chat.Status) {
	words, state := s.manager.Settings.NotifyCommand, s.machine.State()
	if len(words) == 0 || s.launch.Foreground {
		return
	}
	err := process.Release(process.Spec{Command: words[0], Args: words[1:], Env: []string{
		"TASUKI_SESSION_ID=" + s.folder.ID, "TASUKI_SESSION_TITLE=" + cells.Line(state.Title), "TASUKI_SESSION_STATE=" + string(status),
	}})
	if err != nil {
		slog.Debug("notify_command did not start", "error", err)
	}
}

type processesFound []api.Process

func (s *Session) findDetached() {
	s.background(func() error {
		s.listDetached(true)
		return nil
	})
}

func (s *Session) listDetached(findNew bool) {
	var found processesFound
	for _, orphan := range s.detached.Find(findNew) {
		found = append(found, api.Process(orphan))
	}
	s.inbox.Put(found)
}

// refreshDetached adds none during a turn, whose running command's children would be taken for detached.
func (s *Session) refreshDetached(ctx context.Context) error {
	v, err := s.view(ctx, "")
	if err != nil {
		return err
	}
	s.listDetached(v.Hold != api.TurnRunning)
	_, err = s.view(ctx, "") // This waits for the session to take the list in, ahead of the reply.
	return err
}
