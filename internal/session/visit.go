package session

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
	"tasuki/internal/workspace"
)

// A visit is the time that a window spends in the vendor's own client.
type visit struct {
	agent        agents.Agent
	session      agents.NativeSession
	checkpointed bool
}

// beginVisit lets go of the native session, takes a checkpoint, and returns the client to run.
func (c *conn) beginVisit(ctx context.Context) (*api.Native, error) {
	s := c.session
	c.visiting.Lock()
	defer c.visiting.Unlock()
	if err := s.dispatch(context.WithoutCancel(ctx), machine.VisitBegun{}); err != nil {
		return nil, err
	}
	s.awaitEndedRuns(ctx)
	v, err := s.savedView(ctx)
	var agent agents.Agent
	var client agents.Client
	if err == nil {
		agent, client, err = s.openClient(ctx, v)
	}
	if err != nil {
		lost := errors.Is(err, agents.ErrSessionLost)
		s.inbox.Put(machine.VisitEnded{SessionLost: lost})
		if lost {
			return nil, i18n.NativeBehind.Err(chat.AgentTitle(v.State.Agent))
		}
		return nil, i18n.AgentFailure(v.State.Agent, err)
	}
	err = s.files.with(v.State, func(folders workspace.Folders) error {
		return folders.OpenTurn(ctx, workspace.Turn{Ref: v.State.Seq, Message: v.State.Message, Agent: v.State.Agent})
	})
	c.visit = &visit{agent, agents.NativeSession{ID: client.NativeID, Dir: client.Dir, Updated: time.Now()}, err == nil}
	return api.NewNative(v.State.Agent, client, os.Environ()), nil
}

func (s *Session) openClient(ctx context.Context, v view) (agents.Agent, agents.Client, error) {
	agent, err := s.manager.Find(v.State.Agent)
	opener, opens := agent.(agents.ClientOpener)
	if !opens {
		return nil, agents.Client{}, cmp.Or[error](err, i18n.NativeNone.Err(chat.AgentTitle(v.State.Agent)))
	}
	a := v.State.Agents[v.State.Agent]
	options := agents.Options{Dir: cmp.Or(a.Dir, v.State.Dir), Resume: a.Native, Trusted: true, Folders: v.State.Folders}
	if a.Fork {
		if a.LastPrompt == "" {
			return nil, agents.Client{}, agents.ErrSessionLost
		}
		options.ForkAfter = a.LastPrompt
	}
	settings := agents.Prompt{Mode: cmp.Or(v.State.Mode, chat.ModeAsk), Model: a.Model, Effort: a.Effort}
	if a.Model == agents.DefaultModel { // It is no name that every client takes.
		settings.Model = ""
	}
	client, err := opener.Client(ctx, s.runOptions(options, siteOf(v.Snapshot)), settings)
	return agent, client, err
}

// recoverVisit takes up a visit that an earlier host began. Its checkpoint went with that host.
func (c *conn) recoverVisit(ctx context.Context, named api.EndNative) error {
	c.visiting.Lock()
	defer c.visiting.Unlock()
	if c.visit != nil {
		return nil
	}
	agent, err := c.session.manager.Find(named.Agent)
	if err != nil {
		return err
	}
	if err := c.session.dispatch(context.WithoutCancel(ctx), machine.VisitBegun{}); err != nil {
		return err
	}
	c.visit = &visit{agent: agent, session: agents.NativeSession{ID: named.ID, Dir: named.Dir, Updated: time.Now()}}
	return nil
}

// endVisit brings in the turns that the journal lacks, and returns how many there were. The
// session goes on whatever happens, and a later visit brings in what this one could not.
func (c *conn) endVisit() (turns int, err error) {
	c.visiting.Lock()
	defer c.visiting.Unlock()
	s, left := c.session, c.visit
	if left == nil {
		return 0, nil
	}
	c.visit = nil
	ended := machine.VisitEnded{Checkpointed: left.checkpointed}
	v, err := s.savedView(s.ctx)
	if err == nil {
		var report history.ImportReport
		ended.Records, report, err = history.MissingTurns(s.ctx, s.folder, v.State, left.agent, left.session)
		turns = report.Added
	}
	if errors.Is(err, agents.ErrSessionLost) { // The CLI does not store a session in which nothing was said.
		err = nil
	}
	return turns, cmp.Or(s.dispatch(s.ctx, ended), err)
}
