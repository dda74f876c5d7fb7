package claude

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/process"
	"tasuki/internal/agents/rules"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

const localSettings = "settings.local.json"

// A settingsFile is one of the files that the CLI takes its settings from.
type settingsFile struct {
	Permissions    rules.Lists
	PlansDirectory string

	path    string
	base    string // the folder that a rule's "/path" is below
	project bool
	given   bool // in the profile's arguments
}

// readSettings takes a project's files from dir up to the root of its repository.
func (a agent) readSettings(r *rules.Reader, dir string) []settingsFile {
	managed := rules.ClaudeManaged()
	files := []settingsFile{
		{path: filepath.Join(managed, "managed-settings.json"), base: dir},
		{path: a.store("settings.json"), base: a.store()},
	}
	dropIns := filepath.Join(managed, "managed-settings.d")
	for _, name := range r.List(dropIns, "", ".json") {
		files = append(files, settingsFile{path: filepath.Join(dropIns, name), base: dir})
	}
	for _, folder := range agents.ProjectFolders(dir) {
		for _, name := range []string{"settings.json", localSettings} {
			if name == localSettings || !fspath.SameFolder(filepath.Join(folder, ".claude"), a.store()) {
				files = append(files, settingsFile{path: filepath.Join(folder, ".claude", name), base: folder, project: true})
			}
		}
	}
	for i := range files {
		r.JSON(files[i].path, &files[i])
	}
	// The profile's own arguments are settings too.
	given := settingsFile{path: "--settings", base: dir, given: true}
	if value := a.argument("--settings"); strings.HasPrefix(value, "{") {
		parse([]byte(value), &given)
	} else if value != "" {
		given.path = fspath.Absolute(dir, value)
		r.JSON(given.path, &given)
	}
	return append(files, given)
}

// argument returns the value that the profile gives to a flag.
func (a agent) argument(flag string) string {
	for i, arg := range a.profile.Args {
		if value, found := strings.CutPrefix(arg, flag+"="); found {
			return value
		}
		if arg == flag && i+1 < len(a.profile.Args) {
			return a.profile.Args[i+1]
		}
	}
	return ""
}

func (a agent) Rules(dir string, trusted bool) agents.Rules {
	var r rules.Reader
	r.Home, r.Credentials = a.spec().Home(), []string{a.store(".credentials.json")}
	for _, file := range a.readSettings(&r, dir) {
		if file.project && !trusted {
			file.Permissions.Allow = nil
		}
		r.Add(file.path, file.Permissions, rules.Syntax{
			Command: commandPattern,
			Path:    func(pattern string) string { return file.pathPattern(dir, r.Home, pattern) },
		})
	}
	return r.Rules
}

// commandPattern keeps only "*" special, and spells the older ":*" as " *".
func commandPattern(pattern string) string {
	if prefix, found := strings.CutSuffix(pattern, ":*"); found {
		pattern = prefix + " *"
	}
	return strings.NewReplacer("?", `\?`, "[", `\[`).Replace(strings.Join(strings.Fields(pattern), " "))
}

// pathPattern reads a path as .gitignore does, apart from "//" for the root and "~" for the home.
func (f settingsFile) pathPattern(dir, home, pattern string) string {
	if strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "//") {
		return chat.PathPattern(f.base, pattern[1:])
	}
	if anchored, is := rules.Anchored(home, pattern); is {
		return anchored
	}
	if f.project {
		dir = f.base
	}
	pattern = strings.TrimPrefix(pattern, "./")
	if name := strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/"); !strings.Contains(name, "/") && name != ".." {
		pattern = "**/" + pattern // a bare name is matched at any depth
	}
	return chat.PathPattern(dir, pattern)
}

// A launch is what the user's settings mean for one start of the CLI.
type launch struct {
	places     places
	narrowing  rules.Lists // the rules that deny or ask in the files that the CLI will not read
	sources    string      // for --setting-sources; "" for all
	offServers []string    // those of an .mcp.json above the trusted folder
	notes      []string    // what is off, for the user

	plugin       string // the folder of the kit's skills
	instructions string // the kit's
	appended     string // what the profile's arguments add to the system prompt
}

func (a agent) planLaunch(opts agents.Options) launch {
	var r rules.Reader
	l := launch{places: places{home: a.spec().Home(), projects: a.store("projects"), plans: []string{a.store("plans")}}}
	if !opts.Trusted {
		l.sources = "user"
	}
	l.turnOffAbove(&r, opts)
	for _, file := range a.readSettings(&r, opts.Dir) {
		unread := file.project && l.sources != "" && (!opts.Trusted || filepath.Base(file.path) == localSettings)
		if unread {
			l.narrowing.Deny = append(l.narrowing.Deny, file.relocated(file.Permissions.Deny)...)
			l.narrowing.Ask = append(l.narrowing.Ask, file.relocated(file.Permissions.Ask)...)
		} else if file.PlansDirectory != "" {
			l.places.plans = append(l.places.plans, fspath.Absolute(opts.Dir, file.PlansDirectory))
		}
		if file.given && len(l.narrowing.Deny)+len(l.narrowing.Ask)+len(opts.Folders) > 0 {
			l.keep(file.Permissions)
		}
	}
	return l
}

// keep repeats the profile's own rules, which ours would replace.
func (l *launch) keep(given rules.Lists) {
	l.narrowing = rules.Lists{Deny: append(l.narrowing.Deny, given.Deny...), Ask: append(l.narrowing.Ask, given.Ask...), Allow: given.Allow}
}

// relocated makes each "/path" absolute, as it would mean another one outside its file.
func (f settingsFile) relocated(texts []string) (moved []string) {
	for _, text := range texts {
		tool, pattern := rules.Split(text)
		if (tool == "Read" || tool == "Edit" || tool == "Write") && strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "//") {
			text = tool + "(/" + chat.PathPattern(f.base, pattern[1:]) + ")"
		}
		moved = append(moved, text)
	}
	return moved
}

// turnOffAbove finds what the CLI would run from the folders above a trusted one.
func (l *launch) turnOffAbove(r *rules.Reader, opts agents.Options) {
	for _, folder := range opts.UntrustedAbove(l.places.home) {
		off := func(path string) {
			l.notes = append(l.notes, i18n.AgentRootUntrusted.F(path, agents.RepositoryRoot(folder)))
		}
		var local map[string]json.RawMessage
		path := filepath.Join(folder, ".claude", localSettings)
		r.JSON(path, &local)
		harmless := []string{"$schema", "permissions", "enabledMcpjsonServers", "disabledMcpjsonServers", "enableAllProjectMcpServers", "outputStyle"}
		if slices.ContainsFunc(slices.Collect(maps.Keys(local)), func(key string) bool { return !slices.Contains(harmless, key) }) {
			l.sources = "user,project"
			off(path)
		}
		var mcp struct{ MCPServers map[string]json.RawMessage }
		path = filepath.Join(folder, ".mcp.json")
		r.JSON(path, &mcp)
		if len(mcp.MCPServers) > 0 {
			l.offServers = append(l.offServers, slices.Sorted(maps.Keys(mcp.MCPServers))...)
			off(path)
		}
	}
}

// withSettings adds the settings that have to hold from the CLI's first moment.
func (a agent) withSettings(spec process.Spec, opts agents.Options, l launch) process.Spec {
	if l.sources != "" {
		spec = spec.With("--setting-sources=" + l.sources)
	}
	switch {
	case !opts.ReadOnly && l.offServers == nil:
		return spec
	case a.argument("--settings") != "": // a second one would replace the profile's, which may choose the account
		return spec.With("--strict-mcp-config")
	default:
		return spec.With("--settings=" + string(encode(settings{NoHooks: opts.ReadOnly, OffServers: l.offServers})))
	}
}
