package history

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

// A Candidate is a CLI's own session that tasuki did not start.
type Candidate struct {
	Agent    agents.Agent
	Session  agents.NativeSession
	Imported bool // importing it again adds only what is new
	Deleted  bool // the user has deleted its session here, so it is imported only by its id
}

func (c Candidate) id() string {
	// The agent's name is left out, since two profiles of one CLI may share its sessions.
	return store.DerivedID(c.Session.Dir, c.Session.ID)
}

// Importable lists the agents' own sessions of a folder, newest first. If some
// agents fail, the error names them, and the others' sessions come with it.
func Importable(ctx context.Context, s *store.Store, all []agents.Agent, dir string) ([]Candidate, error) {
	owners, err := nativeOwners(s, dir)
	if err != nil {
		return nil, err
	}
	deleted, err := s.Deleted()
	if err != nil {
		return nil, err
	}
	var (
		lists    = make([][]agents.NativeSession, len(all))
		failures = make([]error, len(all))
		group    sync.WaitGroup
	)
	for i, agent := range all {
		if agent.Info().Can.Import {
			group.Go(func() { lists[i], failures[i] = agent.Sessions(ctx, dir) })
		}
	}
	group.Wait()
	var candidates []Candidate
	listed := map[string]bool{}
	for i, agent := range all {
		failures[i] = listFailure(agent, failures[i])
		for _, session := range lists[i] {
			session.Dir = cmp.Or(session.Dir, dir)
			if handoff.Opens(session.Title) { // Its session in tasuki has been deleted.
				session.Title = ""
			}
			c := Candidate{Agent: agent, Session: session}
			owner, owned := owners[session.ID]
			c.Imported, c.Deleted = owner == c.id(), !owned && (deleted[session.ID] || deleted[c.id()])
			if (c.Imported || !owned) && !listed[session.ID] {
				candidates, listed[session.ID] = append(candidates, c), true
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return b.Session.Updated.Compare(a.Session.Updated) })
	return candidates, errors.Join(failures...)
}

// Offered leaves out the candidates that the user has deleted.
func Offered(candidates []Candidate) []Candidate {
	return slices.DeleteFunc(candidates, func(c Candidate) bool { return c.Deleted })
}

// listFailure takes a CLI that is not installed for one that has no sessions.
func listFailure(agent agents.Agent, err error) error {
	if notice, is := errors.AsType[*chat.Notice](err); err == nil || is && notice.Kind == chat.NoticeNotInstalled {
		return nil
	}
	return i18n.StoreImportFailed.Err(chat.AgentTitle(agent.Info().Name), err)
}

// nativeOwners maps each native id of a project to the session that has had it.
func nativeOwners(s *store.Store, project string) (map[string]string, error) {
	summaries, err := s.List(project)
	if err != nil {
		return nil, err
	}
	owners := map[string]string{}
	for summary := range summaries {
		if summary.Status == chat.StatusUnreadable {
			return nil, i18n.StoreImportUnsure.Err(summary.ID)
		}
		for _, native := range summary.Natives {
			owners[native] = summary.ID
		}
	}
	return owners, nil
}
