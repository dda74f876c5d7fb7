package codex

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/rules"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// systemFolder has the settings that an organisation gives Codex.
const systemFolder = "/etc/codex"

// home is the folder that holds Codex's settings and sessions.
func (a *agent) home() string {
	return cmp.Or(a.spec.Getenv("CODEX_HOME"), filepath.Join(a.spec.Home(), ".codex"))
}

// A configFile is the part of a config.toml that bears on permissions.
type configFile struct {
	Profile  string             `toml:"default_permissions"`
	Profiles map[string]profile `toml:"permissions"`
	Servers  map[string]struct {
		Approval string   `toml:"default_tools_approval_mode"`
		Disabled []string `toml:"disabled_tools"`
		Tools    map[string]struct {
			Approval string `toml:"approval_mode"`
		}
	} `toml:"mcp_servers"`

	path string
}

// configFolders returns the folders that Codex takes settings from, the weakest first.
func (a *agent) configFolders(dir string) []string {
	all := []string{systemFolder, a.home()}
	for _, folder := range slices.Backward(agents.ProjectFolders(dir)) {
		if own := filepath.Join(folder, ".codex"); !fspath.SameFolder(own, a.home()) {
			all = append(all, own)
		}
	}
	return all
}

// readConfigs reads each config.toml. A file that names no profile gets the one
// before it, and each keeps its own, so that a project which picks another profile does not hide the user's.
func (a *agent) readConfigs(r *rules.Reader, dir string) (files []configFile) {
	var name string
	for _, folder := range a.configFolders(dir) {
		file := configFile{path: filepath.Join(folder, "config.toml")}
		r.TOML(file.path, &file)
		name = cmp.Or(file.Profile, name)
		file.Profile = name
		files = append(files, file)
	}
	return files
}

// denials returns the deny entries of the profiles in force, by the file that has them.
func denials(files []configFile) map[string]filesystem {
	inForce := map[string]bool{}
	for _, file := range files {
		inForce[file.Profile] = true
	}
	for grew := true; grew; {
		grew = false
		for _, file := range files {
			for name, p := range file.Profiles {
				if inForce[name] && !inForce[p.Extends] {
					inForce[p.Extends], grew = true, true
				}
			}
		}
	}
	found := map[string]filesystem{}
	for _, file := range files {
		for name, p := range file.Profiles {
			if denied := withAccess(p.Filesystem, onlyDenials); inForce[name] && len(denied) > 0 {
				found[file.path] = overlay(found[file.path], denied)
			}
		}
	}
	return found
}

// patterns returns a rule's pattern for each entry of a filesystem, mapped to the entry as it was written.
func patterns(entries filesystem, dir, home string) map[string]string {
	found := map[string]string{}
	for key, value := range entries {
		base, known := rules.Anchored(home, key)
		if key == ":workspace_roots" || key == ":project_roots" {
			base, known = chat.PathPattern(dir, "."), true
		}
		switch nested, isNested := value.(filesystem); {
		case !known: // A name such as ":root" is left out, since other entries open parts of it again.
		case isNested:
			for below := range nested {
				found[strings.TrimSuffix(base+"/"+strings.TrimPrefix(below, "./"), "/.")] = below
			}
		default:
			found[base] = key
		}
	}
	return found
}

func (a *agent) Rules(dir string, trusted bool) agents.Rules {
	var r rules.Reader
	r.Home, r.Credentials = a.spec.Home(), []string{filepath.Join(a.home(), "auth.json")}
	files := a.readConfigs(&r, dir)
	denied := denials(files)
	for _, file := range files {
		addPathRules(&r, file, denied[file.path], dir)
		addServerRules(&r, file)
	}
	for _, folder := range a.configFolders(dir) {
		inProject := folder != systemFolder && folder != a.home()
		addCommandRules(&r, filepath.Join(folder, "rules"), trusted || !inProject)
	}
	addRequirements(&r, dir)
	return r.Rules
}

// addCommandRules reads the .rules files in a folder. Only a trusted one can allow anything.
func addCommandRules(r *rules.Reader, folder string, trusted bool) {
	for _, name := range r.List(folder, "", ".rules") {
		path := filepath.Join(folder, name)
		for _, rule := range commandRules(r.Text(path)) {
			if trusted || rule.Effect != chat.RuleAllow {
				rule.Source = path
				r.All = append(r.All, rule)
			}
		}
	}
}

// addPathRules adds a file's denials, except for what a more exact entry opens again.
func addPathRules(r *rules.Reader, file configFile, denied filesystem, dir string) {
	open := patterns(withAccess(flatten(file.Profiles, file.Profile).Filesystem, withoutDenials), dir, r.Home)
	texts := patterns(denied, dir, r.Home)
	for _, pattern := range slices.Sorted(maps.Keys(texts)) {
		rule := chat.Rule{Source: file.path, Text: strconv.Quote(texts[pattern]) + ` = "deny"`, Effect: chat.RuleDeny, Kind: chat.RuleRead, Pattern: pattern}
		for _, opened := range slices.Sorted(maps.Keys(open)) {
			if strings.HasPrefix(opened, pattern+"/") {
				rule.Except = append(rule.Except, opened)
			}
		}
		r.All = append(r.All, rule)
	}
}

func addServerRules(r *rules.Reader, file configFile) {
	effects := map[string]chat.RuleEffect{"approve": chat.RuleAllow, "prompt": chat.RuleAsk, "disabled": chat.RuleDeny}
	add := func(server, tool, approval string) {
		if effect := effects[approval]; effect != "" {
			text := server + "." + tool + ": " + approval
			r.All = append(r.All, chat.Rule{Source: file.path, Text: text, Effect: effect, Kind: chat.RuleTool, Pattern: server + "__" + tool})
		}
	}
	for name, server := range file.Servers {
		if server.Approval == "approve" || len(server.Tools) == 0 { // A tool's own entry would outrank a server's prompt.
			add(name, "*", server.Approval)
		}
		for tool, settings := range server.Tools {
			add(name, tool, settings.Approval)
		}
		for _, tool := range server.Disabled { // Another agent that is given the server has all its tools.
			add(name, tool, "disabled")
		}
	}
}

func addRequirements(r *rules.Reader, dir string) {
	var required struct {
		Permissions struct {
			Filesystem struct {
				DenyRead []string `toml:"deny_read"`
			}
		}
		Rules struct {
			Prefixes []struct {
				Decision string
				Pattern  []struct {
					Token string
					AnyOf []string `toml:"any_of"`
				}
			} `toml:"prefix_rules"`
		}
	}
	path := filepath.Join(systemFolder, "requirements.toml")
	r.TOML(path, &required)
	for _, text := range required.Permissions.Filesystem.DenyRead {
		pattern, anchored := rules.Anchored(r.Home, text)
		if !anchored {
			pattern = chat.PathPattern(dir, text)
		}
		r.All = append(r.All, chat.Rule{Source: path, Text: text, Effect: chat.RuleDeny, Kind: chat.RuleRead, Pattern: pattern})
	}
	for _, prefix := range required.Rules.Prefixes {
		var words [][]string
		for _, word := range prefix.Pattern {
			words = append(words, slices.DeleteFunc(append(word.AnyOf, word.Token), func(s string) bool { return s == "" }))
		}
		for _, rule := range prefixRules(words, prefix.Decision) {
			rule.Source = path
			r.All = append(r.All, rule)
		}
	}
}
