package grok

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/fspath"
)

// A kitConfig is the part of a config.toml that bears on the kit.
type kitConfig struct {
	Servers map[string]files.Server `toml:"mcp_servers"`
	Compat  struct{ Claude map[string]bool }
	Paths   struct {
		Rules []string `toml:"extra_rule_dirs"`
	}
	Skills  struct{ Paths, Disabled []string }
	Plugins struct{ Enabled []string }
}

// instructionFiles are those that Grok reads in each folder. Other vendors have all but the first.
var instructionFiles = []string{"AGENT.md", "AGENTS.md", "Agents.md", "CLAUDE.md", "Claude.md", "CLAUDE.local.md"}

// A kitReader reads Grok's own places, and those of Claude Code that the user lets it.
type kitReader struct {
	agent
	user kitConfig
}

// Kit implements agents.KitReader.
func (a agent) Kit(place kit.Place) []kit.Piece {
	r, k, home := files.NewReader(a.Info().Name, place), kitReader{agent: a}, a.spec().Home()
	k.user = k.readConfig(r, a.home())
	for _, name := range instructionFiles {
		r.Instructions(filepath.Join(a.home(), name))
		k.borrows(r, "agents").Instructions(filepath.Join(home, ".claude", name))
	}
	k.readFolders(r, a.home(), home)
	for _, dir := range k.user.Paths.Rules {
		readRules(r, fspath.ExpandHome(home, dir))
	}
	for _, dir := range k.user.Skills.Paths {
		r.Skills(fspath.ExpandHome(home, dir), true, k.enabled)
	}

	loads := true
	r.InProject(func(r files.Reader, dir string) {
		loads, _ = a.loadsProject(agents.Options{Dir: place.Dir, Trusted: true, RootTrusted: place.RootTrusted})
		loads = loads || a.trustsItself(r.Settings, place.Dir)
		k.readProject(r.LoadedIf(loads), dir)
	})
	state := r.ClaudeState(filepath.Join(home, ".claude.json"))
	k.borrows(r, "mcps").ClaudeServers(state, a.spec().Getenv)

	pieces := r.Pieces()
	ignored := a.ignored(place.Dir, pieces)
	for i, p := range pieces {
		pieces[i].Unloaded = p.Unloaded || p.Project != "" && !loads || slices.Contains(ignored, p.Path)
	}
	return pieces
}

// borrows returns a reader of one sort of Claude Code's files, which a setting or a variable can turn off.
func (k kitReader) borrows(r files.Reader, sort string) files.Reader {
	on, err := strconv.ParseBool(k.spec().Getenv("GROK_CLAUDE_" + strings.ToUpper(sort) + "_ENABLED"))
	if err != nil {
		setting, set := k.user.Compat.Claude[sort]
		on = setting || !set
	}
	return r.Borrowed().LoadedIf(on)
}

func (k kitReader) readProject(r files.Reader, dir string) {
	for _, folder := range slices.Backward(agents.ProjectFolders(dir)) {
		r.Instructions(filepath.Join(folder, instructionFiles[0]))
		for _, name := range instructionFiles[1:] {
			r.Borrowed().Instructions(filepath.Join(folder, name))
		}
		for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md"} {
			k.borrows(r, "agents").Instructions(filepath.Join(folder, ".claude", name))
		}
		k.readFolders(r, filepath.Join(folder, ".grok"), folder)
	}
	for _, folder := range r.TrustedFolders(dir) {
		k.readConfig(r, filepath.Join(folder, ".grok"))
	}
}

// readFolders takes Grok's own folder, and the other vendors' in parent.
func (k kitReader) readFolders(r files.Reader, own, parent string) {
	runnable := func(r files.Reader, folder string) {
		r.Skills(filepath.Join(folder, "skills"), true, k.enabled)
		r.Commands(filepath.Join(folder, "commands"), false)
	}
	readRules(r, filepath.Join(own, "rules"))
	runnable(r, own)
	runnable(r, filepath.Join(parent, ".agents"))
	r.SubAgents(filepath.Join(own, "agents"))
	for _, name := range r.Settings.List(filepath.Join(own, "hooks"), "", ".json") {
		r.Hooks(filepath.Join(own, "hooks", name))
	}

	claude := filepath.Join(parent, ".claude")
	readRules(k.borrows(r, "rules"), filepath.Join(claude, "rules"))
	runnable(k.borrows(r, "skills"), claude)
	r.Borrowed().SubAgents(filepath.Join(claude, "agents"))
	for _, name := range []string{"settings.json", "settings.local.json"} {
		k.borrows(r, "hooks").Hooks(filepath.Join(claude, name))
	}
}

func (k kitReader) enabled(p *kit.Piece, _ files.Document) bool {
	return !slices.Contains(k.user.Skills.Disabled, p.Name)
}

func readRules(r files.Reader, dir string) {
	for _, path := range files.Find(dir, false) {
		r.Instructions(path)
	}
}

func (k kitReader) readConfig(r files.Reader, folder string) (config kitConfig) {
	path := filepath.Join(folder, "config.toml")
	r.Settings.TOML(path, &config)
	r.Servers(path, config.Servers, k.spec().Getenv)
	r.HooksInTOML(path)
	for _, name := range config.Plugins.Enabled {
		r.Add(kit.Piece{Kind: kit.KindPlugin, Name: name, Path: path})
	}
	return config
}

// ignored returns the project's instruction files that Grok passes over, such as CLAUDE.local.md in most
// projects. It goes by the root's .gitignore and the user's own, and by no other of git's lists.
func (a agent) ignored(dir string, pieces []kit.Piece) (ignored []string) {
	root := agents.RepositoryRoot(dir)
	var paths strings.Builder
	for _, p := range kit.OfKind(pieces, kit.KindInstructions) {
		if p.Project != "" && !p.Unloaded && fspath.Within(root, p.Path) {
			paths.WriteString(p.Path + "\x00")
		}
	}
	if paths.Len() == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "check-ignore", "--no-index", "--verbose", "--stdin", "-z")
	cmd.Dir, cmd.Env, cmd.Stdin = root, a.spec().Environ(), strings.NewReader(paths.String())
	output, _ := cmd.Output() // It fails if none is ignored, and outside a repository.
	for match := range slices.Chunk(strings.Split(string(output), "\x00"), 4) {
		if len(match) < 4 {
			continue
		}
		source, pattern, path := filepath.ToSlash(match[0]), match[2], match[3]
		if strings.HasPrefix(pattern, "!") {
			continue
		}
		usersOwn := filepath.IsAbs(source) && !strings.HasSuffix(source, "/info/exclude") && !strings.HasSuffix(source, "/git/ignore")
		if source == ".gitignore" || usersOwn {
			ignored = append(ignored, path)
		}
	}
	return ignored
}
