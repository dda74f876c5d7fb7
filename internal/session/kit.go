package session

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/mcp"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/mailbox"
	"tasuki/internal/session/api"
	"tasuki/internal/session/guard"
	"tasuki/internal/session/machine"
)

const (
	// kitFolder, in a session's folder, has the copies of the skills that its agents are given.
	kitFolder = "kit"
	// serverWait is how long an MCP server has to give a prompt, or to come up for a probe.
	serverWait = 30 * time.Second
)

// Kit reads the user's kit for a place from each CLI's files, in a few milliseconds.
func (g *Manager) Kit(place chat.Place, trusted bool) api.Kit {
	return g.readKit(place, trusted, &guard.Guard{Agents: g.Roster, DataDir: g.Store.Dir()})
}

func (g *Manager) readKit(place chat.Place, trusted bool, rules *guard.Guard) api.Kit {
	sharing, answered := g.sharing()
	return api.Kit{
		Kit: agents.ReadKit(g.Roster, kit.Place{
			Dir: place.Dir, Project: place.Project, Trusted: trusted, RootTrusted: g.trustsRoot(place), Denied: rules.Denied(place, trusted),
		}),
		Sharing: sharing, Answered: answered, BySetting: g.Settings.ShareKit != nil,
	}
}

func (g *Manager) sharing() (sharing kit.Sharing, answered bool) {
	stored := g.Store.Sharing()
	answer := cmp.Or(g.Settings.ShareKit, stored.Files)
	return kit.Sharing{Files: answer != nil && *answer, Servers: stored.Servers}, answer != nil
}

// A checkSharing message comes before each message of the user's, since another chat may have changed what is shared.
type checkSharing struct{}

func (s *Session) checkSharing() {
	now, _ := s.manager.sharing()
	if l := s.link; l != nil && (now.Files != l.sharing.Files || !slices.Equal(now.Servers, l.sharing.Servers)) {
		l.sharing = now
		s.handle(machine.SharingChanged{})
	}
}

// ProjectKit is Kit for the folder that tasuki was started in.
func (g *Manager) ProjectKit() api.Kit {
	trust, _ := g.trust(g.Project) // A folder whose answer cannot be read is not trusted.
	return g.Kit(chat.Place{Project: g.Project, Dir: g.Project}, trust == api.Trusted)
}

func (g *Manager) trustsRoot(place chat.Place) bool {
	trust, _ := g.trust(agents.RepositoryRoot(place.Project)) // A folder whose answer cannot be read is not trusted.
	return trust == api.Trusted
}

func (w *Window) kit() api.Kit {
	now := w.snapshot()
	return w.manager.Kit(now.State.Place, now.Trust == api.Trusted)
}

// findCommands publishes only a change, since a menu that is told of one sends FindCommands again.
func (w *Window) findCommands() api.Reply {
	before := w.snapshot()
	commands := w.kit().Commands(before.State.Agent)
	if reflect.DeepEqual(commands, before.UserCommands) {
		return api.Reply{}
	}
	w.mu.Lock()
	w.now.UserCommands = commands
	next := w.rev + 1
	w.mu.Unlock()
	w.publish(api.Update{})
	return api.Reply{Rev: next}
}

// kitOf is what one agent has of the kit, with secrets masked in the text that was written for another.
func (s *Session) kitOf(ctx context.Context, agent string, at site) api.AgentKit {
	k := s.manager.readKit(at.Place, at.trusted, s.guard).Of(agent)
	foreign := func(p kit.Piece) bool { return p.Agent != agent && p.Text != "" }
	if !slices.ContainsFunc(k.Given, foreign) {
		return k
	}
	filter := s.outgoing(ctx, at)
	defer filter.Close()
	for i, p := range k.Given {
		if foreign(p) {
			k.Given[i].Text = filter.Mask(p.Text)
		}
	}
	return k
}

// expand returns what a message stands for, if it names one of the user's commands or a prompt of an MCP server.
// It reads the kit again, since a command may have been written or changed while the CLI ran.
func (s *Session) expand(ctx context.Context, l *link, segments []chat.Segment) (body string, found bool, err error) {
	name, arguments, found := chat.SlashCommand(segments)
	if !found {
		return "", false, nil
	}
	pieces := s.kitOf(ctx, l.agent, l.site).Has()
	if piece, found := kit.Find(pieces, name); found {
		return piece.Expand(arguments), true, nil
	}
	server, prompt, found := mcp.FindPrompt(pieces, name)
	if !found {
		return "", false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, serverWait)
	defer cancel()
	body, err = mcp.Prompt(ctx, server, l.site.Dir, prompt, arguments)
	return body, true, err
}

// probeServers starts an agent with no prompt, and returns its servers once none is starting.
func (s *Session) probeServers(ctx context.Context, agent string) (servers []agents.Server, err error) {
	v, err := s.view(ctx, "")
	if err != nil {
		return nil, err
	} else if v.Trust == api.Unanswered {
		return nil, i18n.SessionTrustUnanswered.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, serverWait)
	defer cancel()
	at, events := siteOf(v.Snapshot), mailbox.New[agents.Event]()
	options := s.runOptions(agents.Options{Dir: at.Dir, Trusted: at.trusted, Kit: kit.OfKind(s.kitOf(ctx, agent, at).Given, kit.KindServer)}, at)
	options.KitDir = ""
	run, err := s.manager.start(ctx, agent, options, events.Put)
	if err != nil {
		return nil, i18n.AgentFailure(agent, err)
	}
	defer run.Close()
	events.Serve(ctx.Done(), func(event agents.Event) {
		switch e := event.(type) {
		case agents.Servers:
			servers = e.All
			if !slices.ContainsFunc(servers, func(s agents.Server) bool { return s.State == agents.ServerStarting }) {
				cancel()
			}
		case agents.Exited:
			cancel()
		}
	})
	return servers, nil
}
