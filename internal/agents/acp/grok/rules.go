package grok

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/rules"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// systemFolder has the settings that an organisation gives Grok.
const systemFolder = "/etc/grok"

func (a agent) Rules(dir string, trusted bool) agents.Rules {
	var r rules.Reader
	r.Home, r.Credentials = a.spec().Home(), []string{filepath.Join(a.home(), "auth.json")}
	r.TrustsAnyway = a.trustsItself(&r, dir) && a.runnableIn(dir) != ""
	trusted = trusted || r.TrustsAnyway

	for _, folder := range []string{systemFolder, a.home()} {
		for _, name := range []string{"config.toml", "managed_config.toml", "requirements.toml"} {
			addConfig(&r, filepath.Join(folder, name), dir, true)
		}
	}
	addBorrowed(&r, filepath.Join(r.Home, ".claude"), dir, true)
	for _, folder := range agents.ProjectFolders(dir) {
		if !fspath.SameFolder(folder, r.Home) {
			addConfig(&r, filepath.Join(folder, ".grok", "config.toml"), dir, trusted)
			addBorrowed(&r, filepath.Join(folder, ".claude"), dir, trusted)
		}
	}
	a.addRemembered(&r, dir)
	return r.Rules
}

func syntax(dir, home string) rules.Syntax {
	return rules.Syntax{
		// A pattern without a wildcard is a prefix, which may end inside a word.
		Command: func(pattern string) string {
			pattern = strings.TrimSuffix(pattern, ":*")
			if !strings.ContainsAny(pattern, "*?[") {
				pattern += "*"
			}
			return pattern
		},
		Path: func(pattern string) string {
			if strings.HasPrefix(pattern, "**") {
				return "/" + pattern
			}
			anchored, _ := rules.Anchored(home, pattern)
			return cmp.Or(anchored, chat.PathPattern(dir, pattern))
		},
	}
}

func addConfig(r *rules.Reader, path, dir string, trusted bool) {
	var config struct {
		Permission struct {
			rules.Lists
			Rules []struct{ Action, Tool, Pattern string }
		}
	}
	r.TOML(path, &config)
	lists := config.Permission.Lists
	byAction := map[string]*[]string{"deny": &lists.Deny, "ask": &lists.Ask, "allow": &lists.Allow}
	tools := map[string]string{"": "*", "any": "*", "bash": "Bash", "read": "Read", "edit": "Edit", "grep": "Grep", "mcp": "MCPTool", "webfetch": "WebFetch"}
	for _, rule := range config.Permission.Rules {
		tool, list := tools[strings.ToLower(rule.Tool)], byAction[strings.ToLower(rule.Action)]
		switch {
		case tool == "" || list == nil:
		case rule.Pattern == "":
			*list = append(*list, tool)
		case tool == "*":
			*list = append(*list, "Bash("+rule.Pattern+")", "Read("+rule.Pattern+")")
		default:
			*list = append(*list, tool+"("+rule.Pattern+")")
		}
	}
	if !trusted {
		lists.Allow = nil
	}
	r.Add(path, lists, syntax(dir, r.Home))
}

// addBorrowed takes the rules that Grok reads from Claude Code's settings. It
// reads them more widely than they are written, which must not reach the other agents.
func addBorrowed(r *rules.Reader, folder, dir string, trusted bool) {
	first := len(r.All)
	for _, name := range []string{"settings.json", "settings.local.json"} {
		var settings struct{ Permissions rules.Lists }
		r.JSON(filepath.Join(folder, name), &settings)
		if !trusted {
			settings.Permissions.Allow = nil
		}
		r.Add(filepath.Join(folder, name), settings.Permissions, syntax(dir, r.Home))
	}
	for i := first; i < len(r.All); i++ {
		r.All[i].OwnOnly = true
	}
}

// addRemembered takes what the user has answered with "always" or "never" in Grok's own client.
func (a agent) addRemembered(r *rules.Reader, dir string) {
	sessions, projects := filepath.Join(a.home(), sessionsFolder), append(agents.ProjectFolders(dir), dir)
	for _, project := range r.List(sessions, "", "") {
		folder := filepath.Join(sessions, project)
		if !slices.Contains(projects, projectOf(folder)) {
			continue
		}
		for _, name := range r.List(folder, "permission", ".toml") {
			var state struct {
				Allowed      []string `toml:"allowed_bash_commands"`
				AllowedGlobs []string `toml:"allowed_bash_globs"`
				Denied       []string `toml:"disallowed_bash_commands"`
				Tools        []string `toml:"allowed_mcp_tools"`
				Servers      []string `toml:"allowed_mcp_servers"`
				Hosts        []string `toml:"allowed_web_fetch_domains"`
			}
			path := filepath.Join(folder, name)
			r.TOML(path, &state)
			add := func(effect chat.RuleEffect, kind chat.RuleKind, texts []string, suffix string) {
				for _, text := range texts {
					r.All = append(r.All, chat.Rule{Source: path, Text: text, Effect: effect, Kind: kind, Pattern: chat.LiteralPattern(text) + suffix})
				}
			}
			add(chat.RuleDeny, chat.RuleCommand, state.Denied, " *")
			add(chat.RuleAllow, chat.RuleCommand, state.Allowed, " *")
			add(chat.RuleAllow, chat.RuleTool, state.Tools, "")
			add(chat.RuleAllow, chat.RuleTool, state.Servers, "__*")
			add(chat.RuleAllow, chat.RuleHost, state.Hosts, "")
			for _, glob := range state.AllowedGlobs {
				r.All = append(r.All, chat.Rule{Source: path, Text: glob, Effect: chat.RuleAllow, Kind: chat.RuleCommand, Pattern: glob})
			}
		}
	}
}
