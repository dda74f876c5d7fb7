package session

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"

	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
)

var errScriptHolds = i18n.SessionScriptHolds.Err()

// A conn is a client in the session's own process.
type conn struct {
	Attachment
	session *Session
	feed    *Feed
	id      machine.ClientID
	close   sync.Once
	rev     atomic.Int64
	undo    atomic.Pointer[undoPlan] // the newest that it was shown
	merge   atomic.Pointer[api.MergePlan]

	visiting sync.Mutex
	visit    *visit // nil unless its user is in the vendor's own client

	// These belong to the session's goroutine.
	unpublished api.Update // its alerts and drafts that are yet to be published
	isNew       bool       // it has had no update yet
}

func (c *conn) Updates() <-chan api.Update { return c.feed.Updates() }

// Do runs what takes time on the caller's goroutine, and leaves the rest to the machine.
func (c *conn) Do(ctx context.Context, command api.Command) (reply api.Reply, err error) {
	s := c.session
	if _, isSync := command.(api.Sync); c.Watching && !isSync {
		return reply, errScriptHolds
	}
	switch command := command.(type) {
	case api.Send:
		command.ID = cmp.Or(command.ID, uuid.NewString())
		s.inbox.Put(checkSharing{})
		reply.Turn, err = command.ID, s.dispatch(ctx, machine.Commanded{Client: c.id, Command: command})
	case api.Stop:
		err = s.stop(ctx, c.id)
	case api.Sync:
		_, err = s.savedView(ctx)
	case api.PreviewHandoff:
		reply.Handoff, err = s.previewHandoff(ctx, command.Agent)
	case api.ListPermissions:
		reply.Permissions, err = s.permissions(ctx)
	case api.ProbeServers:
		reply.Servers, err = s.probeServers(ctx, command.Agent)
	case api.BeginNative:
		reply.Native, err = c.beginVisit(ctx)
	case api.EndNative:
		if err = c.recoverVisit(ctx, command); err == nil {
			reply.Count, err = c.endVisit()
		}
	case api.FindDetached:
		err = s.refreshDetached(ctx)
	case api.StopDetached:
		s.detached.Stop(command.PID)
		err = s.refreshDetached(ctx)
	case api.Move:
		err = s.move(ctx, command.Project)
	case api.SaveElsewhere:
		reply.Path, err = s.closeAndSaveElsewhere(ctx)
	case api.Abandon:
		s.inbox.Put(closeSession{abandon: true})
		<-s.closed
	default:
		reply, err = c.doOnFiles(ctx, command)
	}
	reply.Rev = c.rev.Load()
	return reply, err
}

func (c *conn) doOnFiles(ctx context.Context, command api.Command) (reply api.Reply, err error) {
	switch s := c.session; command := command.(type) {
	case api.ShowDiff:
		reply.Diff, err = s.showDiff(ctx, command)
	case api.Revert:
		err = s.revert(ctx, c.id, command)
	case api.PlanUndo:
		reply.Undo, err = c.keepPlan(s.planUndo(ctx, command.Message))
	case api.PlanRedo:
		reply.Undo, err = c.keepPlan(s.planRedo(ctx, command.Of))
	case api.Undo:
		err = s.undo(ctx, c.id, c.undo.Load(), command)
	case api.PlanCommit:
		reply.Commit, err = s.planCommit(ctx)
	case api.Commit:
		err = s.withCheckout(ctx, func(ctx context.Context, v view) error { return s.commit(ctx, v, command) })
	case api.DraftText:
		reply.Text, err = s.draftText(ctx, command.Paths)
	case api.PlanMerge:
		reply.Merge, err = s.planMerge(ctx)
		c.merge.Store(reply.Merge)
	case api.Merge:
		err = s.merge(ctx, c.merge.Load(), command)
	case api.Resolve:
		err = s.resolve(ctx)
	case api.PlanPull:
		reply.Pull, err = s.planPull(ctx)
	case api.NameBranch:
		err = s.withCheckout(ctx, func(ctx context.Context, v view) error { return s.nameBranch(ctx, v, command.Name) })
	case api.OpenPull:
		err = s.withCheckout(ctx, func(ctx context.Context, v view) error { return s.openPull(ctx, v, command) })
	case api.ReadFeedback:
		reply.Text, err = s.readFeedback(ctx)
	default:
		err = s.dispatch(ctx, machine.Commanded{Client: c.id, Command: command})
	}
	return reply, err
}

func (c *conn) keepPlan(plan *undoPlan, err error) (*api.UndoPlan, error) {
	if err != nil {
		return nil, err
	}
	c.undo.Store(plan)
	return &plan.UndoPlan, nil
}

// Close waits for the session if that ends with this client, and then returns its error.
func (c *conn) Close() (err error) {
	c.close.Do(func() {
		c.feed.Drop()
		_, _ = c.endVisit() // Nobody is left to tell.
		s, closes := c.session, make(chan bool, 1)
		s.inbox.Put(detach{c, closes})
		if ends, _ := receive(context.Background(), s, closes); ends {
			<-s.closed
			err = s.err
		}
	})
	return err
}

// savedView is view for work that reads the journal.
func (s *Session) savedView(ctx context.Context) (view, error) {
	v, err := s.view(ctx, "")
	return v, cmp.Or(err, v.notSaved)
}

func (s *Session) permissions(ctx context.Context) (*api.Permissions, error) {
	v, err := s.view(ctx, "")
	if err != nil {
		return nil, err
	}
	grants, err := s.manager.Store.Grants(v.State.Project)
	denials, unreadable := s.guard.Denials(v.State.Place, v.Trust == api.Trusted)
	return &api.Permissions{Grants: grants, Denials: denials, Unreadable: unreadable}, err
}
