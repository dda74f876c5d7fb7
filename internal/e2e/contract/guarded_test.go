//go:build linux

package contract

import (
	"os/exec"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp/grok"
	"tasuki/internal/agents/claude"
	"tasuki/internal/agents/codex"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
	"tasuki/internal/session/guard"
	"tasuki/internal/session/policy"
)

// A guarded run has the guard and the policy in front of it, as in a session.
type guarded struct {
	*run
	guard   *guard.Guard
	place   chat.Place
	trusted bool
	grants  policy.Grants
}

const dataFolder = ".local/share/tasuki"

func (s *scene) startGuarded(opts agents.Options) *guarded {
	s.Helper()
	g := &guarded{place: chat.Place{Project: s.world.Dir, Dir: s.world.Dir}, trusted: opts.Trusted}
	g.guard = &guard.Guard{DataDir: s.home(dataFolder), SessionDir: s.home(dataFolder + "/sessions/s")}
	for _, adapter := range []func(agents.Profile) agents.Agent{claude.New, codex.New, grok.New} {
		g.guard.Agents = append(g.guard.Agents, adapter(agents.Profile{Env: s.world.Env}))
	}
	g.guard.SetFolders(opts.Folders)
	opts.Guarded = func() []string { return g.guard.Guarded(g.place, g.trusted) }
	g.run = s.startWith(opts)
	return g
}

// A result is what came of one turn.
type result struct {
	asked []chat.Request // of the user
	heard string         // by the model, from its calls
}

// script has the model make the calls, one after another, and returns a function for all that it has been given back.
// It keeps its own count, since the words of a refusal reach Codex's model as a new message.
func (s *scene) script(calls []standin.Call) (heard func() string) {
	var results []string
	s.onEach("", func(request standin.Request) standin.Reply {
		results = append(results, request.Results[max(len(request.Results)-1, 0):]...)
		if len(calls) == 0 {
			return standin.Reply{Text: "ok"}
		}
		next := calls[0]
		calls = calls[1:]
		return call(next)
	})
	return func() string {
		s.mu.Lock()
		defer s.mu.Unlock()
		return strings.Join(results, "\n")
	}
}

// play has the model make the calls in one turn. The user answers each request with user.
func (g *guarded) play(mode chat.Mode, user func(policy.Case) bool, calls ...standin.Call) result {
	g.s.Helper()
	return g.playFrom(mode, mode, user, calls...)
}

// playFrom is play for a turn that was begun in another mode.
func (g *guarded) playFrom(begun, mode chat.Mode, user func(policy.Case) bool, calls ...standin.Call) (r result) {
	g.s.Helper()
	heard := g.s.script(calls)
	g.ruling(func(call chat.Request) (chat.Ruling, bool) {
		g.mu.Lock()
		grants := g.grants
		g.mu.Unlock()
		return policy.Gate(mode, grants, g.guard.Examine(g.place, g.trusted, call)), true
	})
	g.send(agents.Prompt{Text: "work", Mode: begun}).answering(func(request chat.Request) chat.Answer {
		c := g.guard.Examine(g.place, g.trusted, request)
		verdict := policy.Decide(mode, g.grants, c)
		if verdict == policy.Ask {
			r.asked = append(r.asked, c.Request)
			return chat.Answer{Allow: user(c)}
		}
		return chat.Answer{Allow: verdict == policy.Allow}
	}).completes()
	r.heard = heard()
	return r
}

func refuses(policy.Case) bool { return false }
func allows(policy.Case) bool  { return true }

func (g *guarded) grant(grants ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.grants = grants
}

// sh runs a shell line in the scene's folder, and reports whether it succeeded.
func (s *scene) sh(line string) bool {
	cmd := exec.Command("/bin/sh", "-ec", line)
	cmd.Dir, cmd.Env = s.world.Dir, s.world.Env
	return cmd.Run() == nil
}

func (s *scene) mustSh(lines ...string) {
	s.Helper()
	s.run(exec.Command("/bin/sh", "-ec", strings.Join(lines, "\n")))
}
