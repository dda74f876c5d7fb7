package guard

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/session/policy"
)

// settings is what the files of all the CLIs said of one folder. It is never changed once it is made.
type settings struct {
	place   chat.Place
	trusted bool

	rules       []chat.Rule
	unreadable  []string
	credentials []string
	trustedBy   []string
	homes       map[string]string // The home folder by agent. Under "" is tasuki's own, or else the first agent's.
	files       map[string]stamp
	settled     bool // No file is so new that it could change and keep its stamp.
}

// A stamp tells that a file has changed. The zero stamp is that of a missing one.
type stamp struct {
	size, modified int64
	mode           os.FileMode
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// settled reports whether the file is old enough that any further change would give it another stamp.
func (s stamp) settled(now time.Time) bool {
	grain := 50 * time.Millisecond          // A kernel's clock ticks several times in this.
	if s.modified%int64(time.Second) == 0 { // The file system may keep only every other second, as FAT does.
		grain = 2 * time.Second
	}
	return now.Sub(time.Unix(0, s.modified)) > grain
}

func (g *Guard) settings(place chat.Place, trusted bool) *settings {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.cached; s == nil || s.place != place || s.trusted != trusted || !s.current() {
		g.cached = g.read(place, trusted)
	}
	return g.cached
}

func (s *settings) current() bool {
	for path, was := range s.files {
		if stampOf(path) != was {
			return false
		}
	}
	return s.settled
}

func (g *Guard) read(place chat.Place, trusted bool) *settings {
	s := &settings{place: place, trusted: trusted, homes: map[string]string{}, files: map[string]stamp{}, settled: true}
	now := time.Now()
	dir, project := fspath.Real(place.Dir), fspath.Real(cmp.Or(place.Project, place.Dir))
	for _, agent := range g.Agents {
		info := agent.Info()
		if !info.Can.Gate {
			continue
		}
		own := agent.Rules(dir, trusted)
		if project != dir { // A worktree lacks the settings that git ignores.
			original := agent.Rules(project, false)
			own.All = append(own.All, movedDenials(original.All, project, dir)...)
			own.Files = append(own.Files, original.Files...)
			own.Unreadable = append(own.Unreadable, original.Unreadable...)
		}
		for _, rule := range own.All {
			rule.Agent = info.Name
			s.add(rule)
		}
		for _, path := range own.Files {
			s.files[path] = stampOf(path)
			s.settled = s.settled && s.files[path].settled(now)
		}
		s.unreadable = append(s.unreadable, own.Unreadable...)
		s.credentials = append(s.credentials, own.Credentials...)
		s.homes[info.Name] = fspath.Real(own.Home)
		s.homes[""] = cmp.Or(s.homes[""], s.homes[info.Name])
		if own.TrustsAnyway {
			s.trustedBy = append(s.trustedBy, info.Name)
		}
	}
	ownHome, _ := os.UserHomeDir() // Without one, the agents' homes are all that is known.
	s.homes[""] = cmp.Or(fspath.Real(ownHome), s.homes[""])
	s.findCredentials()
	s.unreadable = slices.Compact(slices.Sorted(slices.Values(s.unreadable)))
	return s
}

// findCredentials adds the places of every home, and where those that are links lead.
func (s *settings) findCredentials() {
	for _, home := range s.homes {
		if home != "" {
			s.credentials = append(s.credentials, policy.Credentials(home)...)
		}
	}
	s.credentials = slices.Compact(slices.Sorted(slices.Values(s.credentials)))
	for i, resolved := range fspath.RealAll(s.credentials) {
		if resolved != s.credentials[i] {
			s.credentials = append(s.credentials, resolved)
		}
	}
}

// add takes a rule and, if it denies a path that leads through a link, one for where that leads.
func (s *settings) add(rule chat.Rule) {
	s.rules = append(s.rules, rule)
	if rule.Effect != chat.RuleDeny || rule.Kind != chat.RuleRead && rule.Kind != chat.RuleEdit {
		return
	}
	fixed := rule.Pattern
	if wild := strings.IndexAny(fixed, `*?[{\`); wild >= 0 {
		fixed = fixed[:max(strings.LastIndexByte(fixed[:wild], '/'), 0)]
	}
	if resolved := fspath.Real(fixed); resolved != fixed {
		s.rules = append(s.rules, moved(rule, fixed, chat.PathPattern(resolved, ".")))
	}
}

// movedDenials returns a project's denials as they are, and as they would be in its worktree.
func movedDenials(rules []chat.Rule, from, to string) (denials []chat.Rule) {
	for _, rule := range rules {
		if rule.Effect == chat.RuleDeny {
			denials = append(denials, rule, moved(rule, chat.PathPattern(from, "."), chat.PathPattern(to, ".")))
		}
	}
	return denials
}

// moved returns a rule whose patterns below one folder are below another instead.
func moved(rule chat.Rule, from, to string) chat.Rule {
	move := func(pattern string) string {
		if rest, below := strings.CutPrefix(pattern, from); below && (rest == "" || rest[0] == '/') {
			return to + rest
		}
		return pattern
	}
	rule.Pattern, rule.Except = move(rule.Pattern), slices.Clone(rule.Except)
	for i, except := range rule.Except {
		rule.Except[i] = move(except)
	}
	return rule
}

func (s *settings) home(agent string) string { return cmp.Or(s.homes[agent], s.homes[""]) }

// rulesFor returns the denials that hold for every agent, and all the rules of one.
func (s *settings) rulesFor(agent string) []chat.Rule {
	return slices.DeleteFunc(slices.Clone(s.rules), func(rule chat.Rule) bool {
		return rule.Agent != agent && (rule.Effect != chat.RuleDeny || rule.OwnOnly)
	})
}
