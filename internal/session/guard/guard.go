// Package guard looks up what package policy needs in order to judge a call:
// it is the half of the gate that reads files.
package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/session/policy"
)

// A Guard serves one session. It is safe for concurrent use.
type Guard struct {
	Agents     []agents.Agent
	DataDir    string // tasuki's own folder.
	SessionDir string // The session's folder in DataDir.

	hooks hookFolders

	mu      sync.Mutex
	cached  *settings
	folders []string
}

// Examine looks up all that a call or a request names. The Request that it returns has
// real paths, so that the user sees where a change really goes, and the reason why it asks.
func (g *Guard) Examine(place chat.Place, trusted bool, request chat.Request) policy.Case {
	if request.Kind == chat.RequestQuestion || request.Kind == chat.RequestPlan {
		return policy.Case{Request: request}
	}
	s := g.settings(place, trusted)
	c := g.surroundings(place, s, request.Agent)
	request.Dir = fspath.Real(request.Dir)
	c.Request, c.Found = request, map[policy.Name][]policy.File{}
	names, changes := policy.Names(c)
	budget := maxLookUps
	for _, name := range names {
		c.Found[name] = lookUp(name, &budget)
	}
	// A path is judged by the name that it was given too, such as a guarded one that is a link.
	c.Request.Changes = slices.Clone(request.Changes)
	for i, change := range request.Changes {
		file := describe(change.Path)
		resolved := policy.Name{Path: file.Real}
		c.Request.Changes[i].Path = file.Real
		c.Found[resolved] = append(c.Found[resolved], file)
	}
	if request.Kind != chat.RequestEdit {
		g.hooks.forget()
		defer g.hooks.forget() // The call is yet to run, and may change where git's hooks are.
	}
	if changes {
		c.RunLater = g.runLater(c, s)
	}
	c.GitRunsPrograms = !trusted && strings.Contains(request.Command, "git") && gitRunsPrograms(c.Dir)
	c.Request.Why = policy.Why(c)
	return c
}

// surroundings is the part of a case that does not depend on the call.
func (g *Guard) surroundings(place chat.Place, s *settings, agent string) policy.Case {
	c := policy.Case{Dir: fspath.Real(place.Dir), Home: s.home(agent), DataDir: fspath.Real(g.DataDir), Rules: s.rulesFor(agent)}
	c.Credentials, c.Folders = s.credentials, g.Folders()
	if g.SessionDir != "" {
		session := fspath.Real(g.SessionDir)
		// An agent may still have a handoff from an earlier release, which names a file in "handoff".
		for _, name := range []string{"record", "kit", "attachments", "handoff"} {
			c.Shared = append(c.Shared, filepath.Join(session, name))
		}
	}
	if c.Dir != c.DataDir && fspath.Within(c.DataDir, c.Dir) {
		c.Worktree = c.Dir
		if root := agents.RepositoryRoot(c.Dir); root != c.DataDir && fspath.Within(c.DataDir, root) {
			c.Worktree = root
		}
	}
	return c
}

// Denials lists the user's rules that deny, each once, and the settings files that could not be read.
func (g *Guard) Denials(place chat.Place, trusted bool) (denials []chat.Rule, unreadable []string) {
	s := g.settings(place, trusted)
	for _, rule := range s.rules {
		same := func(r chat.Rule) bool { return r.Source == rule.Source && r.Text == rule.Text }
		switch at := slices.IndexFunc(denials, same); {
		case rule.Effect != chat.RuleDeny:
		case at < 0:
			denials = append(denials, rule)
		case denials[at].OwnOnly && !rule.OwnOnly: // Two CLIs read the rule, and it holds for every agent.
			denials[at] = rule
		}
	}
	return denials, s.unreadable
}

// Denied returns a test of whether a rule keeps every agent from reading a path, which is absolute or relative to the folder.
func (g *Guard) Denied(place chat.Place, trusted bool) func(path string) bool {
	rules := slices.DeleteFunc(g.settings(place, trusted).rulesFor(""), func(rule chat.Rule) bool { return rule.Kind != chat.RuleRead })
	dir := fspath.Real(place.Dir)
	return func(path string) bool {
		if len(rules) == 0 {
			return false
		}
		file := describe(fspath.Absolute(dir, path))
		return slices.ContainsFunc(rules, func(rule chat.Rule) bool { return policy.MatchesFile(rule, file) })
	}
}

// TrustedBy names the agents that run the folder's own hooks or servers even if tasuki's answer is not to trust it.
func (g *Guard) TrustedBy(place chat.Place) []string { return g.settings(place, false).trustedBy }

// GuardedAmong returns those of the paths, absolute or relative to the folder, that could make something run later.
func (g *Guard) GuardedAmong(place chat.Place, trusted bool, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	c := g.forChanges(place, trusted)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		path = filepath.Clean(fspath.Absolute(c.Dir, path))
		return !c.IsGuarded(policy.File{Path: path, Real: path})
	})
}

// forChanges returns a case with no call, which is enough for Case.IsGuarded.
func (g *Guard) forChanges(place chat.Place, trusted bool) policy.Case {
	s := g.settings(place, trusted)
	c := g.surroundings(place, s, "")
	g.hooks.forget()
	c.RunLater = g.runLater(c, s)
	return c
}

// Guarded returns the guarded paths that exist, sorted, for agents.Options.Guarded.
func (g *Guard) Guarded(place chat.Place, trusted bool) []string {
	c := g.forChanges(place, trusted)
	c.RunLater = append(c.RunLater, g.guardedInOthers(c)...)
	candidates := slices.Concat(c.RunLater, []string{c.DataDir})
	walk(c.Dir, func(path string, _ os.DirEntry) bool {
		guarded := c.IsGuarded(policy.File{Path: path, Real: path})
		if guarded {
			candidates = append(candidates, fspath.Real(path))
		}
		return !guarded
	})
	slices.Sort(candidates)
	var found []string
	for _, path := range candidates {
		covered := slices.ContainsFunc(found, func(above string) bool { return fspath.Within(above, path) })
		if !covered && !fspath.Within(path, c.Dir) && hasContent(path) {
			found = append(found, path)
		}
	}
	return found
}

// hasContent reports whether a path is a file, or a folder with something in it. An empty folder may be a sandbox's placeholder, and about to go.
func hasContent(path string) bool {
	info, err := os.Stat(path)
	budget := 1
	return err == nil && (info.Mode().IsRegular() || info.IsDir() && len(readDir(path, &budget)) > 0)
}
