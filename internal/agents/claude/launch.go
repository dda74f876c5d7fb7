package claude

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/agents/process"
	"tasuki/internal/agents/rules"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

// A launch is what the user's settings mean for one start of the CLI.
type launch struct {
	places     places
	extraRules rules.Lists // The rules that deny or ask in the files that the CLI will not read.
	sources    string      // The value of --setting-sources, or "" for all.
	offServers []string    // The servers of an .mcp.json above the trusted folder.
	notes      []string    // These tell the user what is off.

	plugin       string // The folder that has the kit's skills.
	instructions string // The kit's instructions.
	appended     string // What the profile's arguments add to the system prompt.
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
			l.extraRules.Deny = append(l.extraRules.Deny, file.relocated(file.Permissions.Deny)...)
			l.extraRules.Ask = append(l.extraRules.Ask, file.relocated(file.Permissions.Ask)...)
		} else if file.PlansDirectory != "" {
			l.places.plans = append(l.places.plans, fspath.Absolute(opts.Dir, file.PlansDirectory))
		}
		// Any permissions that tasuki sets replace those of the profile's --settings, so those are repeated.
		if file.given && len(l.extraRules.Deny)+len(l.extraRules.Ask)+len(opts.Folders) > 0 {
			l.extraRules.Deny = append(l.extraRules.Deny, file.Permissions.Deny...)
			l.extraRules.Ask = append(l.extraRules.Ask, file.Permissions.Ask...)
			l.extraRules.Allow = file.Permissions.Allow
		}
	}
	return l
}

// relocated makes each "/path" absolute, as it would mean another one outside its file.
func (f settingsFile) relocated(texts []string) (moved []string) {
	for _, text := range texts {
		tool, pattern := rules.Split(text)
		if (tool == "Read" || tool == "Edit" || tool == "Write") && isBelowBase(pattern) {
			text = tool + "(/" + chat.PathPattern(f.base, pattern[1:]) + ")"
		}
		moved = append(moved, text)
	}
	return moved
}

// turnOffAbove turns off the hooks and servers that the CLI would run from the folders above a trusted one.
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
	case a.argument("--settings") != "": // A second --settings would replace the profile's, which may choose the account.
		return spec.With("--strict-mcp-config")
	default:
		return spec.With("--settings=" + string(encode(settings{NoHooks: opts.ReadOnly, OffServers: l.offServers})))
	}
}

// takeKit adds what the run is given to its launch.
func (a agent) takeKit(l *launch, opts agents.Options) (err error) {
	l.instructions, l.appended = kit.Instructions(opts.Kit), a.argument("--append-system-prompt")
	if path := a.argument("--append-system-prompt-file"); path != "" {
		l.appended, _ = agents.ReadText(fspath.Absolute(opts.Dir, path), 1<<20) // The CLI itself reports a file that it cannot read.
	}
	l.plugin, err = files.WriteSkills(a.Info().Name, opts)
	return err
}

// greeting returns the first control request. It turns off the snapshot, with
// which a resumed session would keep the system prompt that it began with.
func (l launch) greeting() control {
	hello := control{Subtype: "initialize", Hooks: hooks(), Snapshot: new(false)}
	if l.instructions != "" { // They would replace what the profile appends, so that is repeated.
		hello.Append = strings.TrimSpace(l.appended + "\n\n" + l.instructions)
		hello.AppendForSubAgents = l.instructions
	}
	return hello
}

// effortVariable would override the effort of each prompt. So it is cleared, and its value is set as the run's first effort.
const effortVariable = "CLAUDE_CODE_EFFORT_LEVEL"

// sessionSpec says how to launch the CLI for a run. The caller adds the arguments that name the session.
func (a agent) sessionSpec(opts agents.Options, l launch) process.Spec {
	spec := a.spec().With("-p", "--input-format=stream-json", "--output-format=stream-json", "--verbose",
		"--include-partial-messages", "--replay-user-messages", "--permission-prompt-tool=stdio",
		"--permission-mode="+modeDefault, "--thinking-display=summarized")
	if opts.ReadOnly {
		spec = spec.With("--tools=Read,Grep,Glob", "--strict-mcp-config", "--no-session-persistence")
	}
	spec = withFolders(spec, agents.Options{Dir: opts.Dir}.WithFolders(a.addedFolders, spec.Home()).Folders)
	if l.plugin != "" {
		spec = spec.With("--plugin-dir=" + l.plugin)
	}
	spec = a.withSettings(spec, opts, l)
	spec.Dir, spec.Detached = opts.Dir, opts.Detached
	return spec
}

// variables returns the environment variables that a run needs.
func (l launch) variables() []string {
	all := []string{
		"CLAUDE_CODE_EAGER_FLUSH=1", // This puts a prompt on disk before its model call.
		"CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS=1",
		"CLAUDE_CODE_ENABLE_TODO_TOOLS=1",
		"CLAUDE_CODE_SKIP_PROMPT_HISTORY=", // If set, no transcript is kept, so nothing could be resumed.
		"CLAUDE_CODE_SIMPLE=",              // If set, every hook is off, and so is the gate.
		effortVariable + "=",
	}
	if l.instructions != "" {
		all = append(all, "CLAUDE_CODE_ENABLE_APPEND_SUBAGENT_PROMPT=1")
	}
	return all
}

// withFolders adds folders with --add-dir, which also has the CLI load their skills. A run
// uses it only for the profile's, and gives Options.Folders as a setting, since nobody has trusted those.
func withFolders(spec process.Spec, folders []string) process.Spec {
	for _, folder := range folders {
		spec = spec.With("--add-dir=" + folder)
	}
	return spec
}
