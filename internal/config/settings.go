// Package config reads the settings file, config.toml, and names each mistake in
// it with its line. Nothing ever writes that file.
package config

import (
	"cmp"
	"errors"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
)

// File is the name of the user's settings, in the config folder of store.Dirs.
const File = "config.toml"

// GenericAdapter is the Adapter of an agent that is not built in.
const GenericAdapter = "acp"

// Notify says how the user is told that a session needs them.
type Notify string

// The ways to notify.
const (
	NotifyAuto Notify = "auto"
	NotifyBell Notify = "bell"
	NotifyOff  Notify = "off"
)

// AmbiguousWidth says how many cells the terminal gives to characters such as ① and →.
type AmbiguousWidth string

// The answers. With WidthAuto, the terminal is queried.
const (
	WidthAuto   AmbiguousWidth = "auto"
	WidthNarrow AmbiguousWidth = "narrow"
	WidthWide   AmbiguousWidth = "wide"
)

// Settings is config.toml. Names of agents, modes and adapters are in lower case.
type Settings struct {
	Agent         string // "" is the one last used
	Mode          chat.Mode
	Language      string // "" follows the locale
	ChipChars     int
	Mouse         bool
	Width         AmbiguousWidth
	Notify        Notify
	NotifyCommand []string // a program and its arguments
	IdleMinutes   int
	Fallback      []string
	WorktreeCopy  []string
	WorktreeSetup map[string]string // a shell line, by the project's folder
	AutoPull      bool
	Vim           bool
	ShareKit      *bool               // nil leaves it to the user's answer
	Keys          map[string][]string // by action
	Agents        []AgentSettings     // by name
}

// AgentSettings is one [agents.NAME] table.
type AgentSettings struct {
	Name    string
	Adapter string // one of Known.Adapters, or GenericAdapter
	Command string
	Args    []string
	Env     []string // NAME=value
	Model   string   // for a new session, as is Effort; "" is the one last chosen
	Effort  string
}

// Known holds the names and the checks that belong to other packages.
type Known struct {
	Adapters     []string                                             // the agents that need no table, installed or not
	Actions      []string                                             // what [keys] can bind
	CheckKeys    func(bound map[string][]string, action string) error // for each action in [keys]
	CheckPattern func(pattern string) error                           // for each pattern of worktree_copy
}

// Mentions reports whether the settings choose an agent or have a table for it.
func (s Settings) Mentions(agent string) bool {
	hasTable := slices.ContainsFunc(s.Agents, func(a AgentSettings) bool { return a.Name == agent })
	return hasTable || s.Agent == agent || slices.Contains(s.Fallback, agent)
}

// Defaults returns the settings of a user with no config.toml.
func Defaults() Settings {
	return Settings{Mode: chat.ModeAsk, ChipChars: 200, Mouse: true, Width: WidthAuto, Notify: NotifyAuto, IdleMinutes: 10}
}

const (
	maxChipChars   = 1_000_000
	maxIdleMinutes = 7 * 24 * 60
)

// Load reads config.toml, and never writes it. A missing file gives the
// defaults. The error names every mistake with its line, one a line; the
// settings that come with it have the default in the place of each.
func Load(path string, known Known) (Settings, error) {
	s := Defaults()
	data, err := store.ReadFile(path)
	if errors.Is(err, store.ErrMissing) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	root := parseTOML(path, data)
	s.Agents = readAgents(root.table("agents"), known.Adapters)
	agents := slices.Clone(known.Adapters)
	for _, agent := range s.Agents {
		if !slices.Contains(agents, agent.Name) {
			agents = append(agents, agent.Name)
		}
	}
	s.Agent = root.name("agent", agents...)
	s.Mode = cmp.Or(readMode(root), s.Mode)
	if language := root.name("language", "auto", string(i18n.English), string(i18n.Japanese)); language != "auto" {
		s.Language = language
	}
	s.ChipChars = root.number("chip_chars", s.ChipChars, 1, maxChipChars)
	s.Mouse = get(root, "mouse", s.Mouse, i18n.SettingsBool.String)
	s.Width = cmp.Or(AmbiguousWidth(root.name("ambiguous_width", string(WidthAuto), string(WidthNarrow), string(WidthWide))), s.Width)
	s.Notify = cmp.Or(Notify(root.name("notify", string(NotifyAuto), string(NotifyBell), string(NotifyOff))), s.Notify)
	s.NotifyCommand = readCommand(root, "notify_command")
	s.IdleMinutes = root.number("idle_minutes", s.IdleMinutes, 1, maxIdleMinutes)
	for _, name := range root.list("fallback") {
		name = root.match("fallback", name, agents)
		if name != "" {
			s.Fallback = append(s.Fallback, name)
		}
	}
	s.WorktreeCopy = readPatterns(root, "worktree_copy", known.CheckPattern)
	s.WorktreeSetup = readSetup(root.table("worktree_setup"))
	s.AutoPull = get(root, "auto_pr", false, i18n.SettingsBool.String)
	s.Vim = get(root, "vim", false, i18n.SettingsBool.String)
	s.ShareKit = readChoice(root, "share_kit")
	s.Keys = readKeys(root.table("keys"), known)
	root.rejectKeysOf("[keys]", known.Actions...)
	root.rejectKeysOf("[agents.NAME]", "model", "effort")
	root.rejectOthers()
	return s, root.doc.err()
}

func readMode(root *table) chat.Mode {
	if name, _ := root.values["mode"].(string); strings.EqualFold(name, string(chat.ModeFull)) {
		root.fail("mode", i18n.SettingsFullMode)
		delete(root.values, "mode")
	}
	return chat.Mode(root.name("mode", string(chat.ModeAsk), string(chat.ModeEdits), string(chat.ModePlan)))
}

// readChoice reads true or false, and returns nil if the key is absent.
func readChoice(t *table, key string) *bool {
	_, present := t.values[key]
	choice := get(t, key, false, i18n.SettingsBool.String)
	if !present {
		return nil
	}
	return &choice
}

// readCommand takes one program, or a list of a program and its arguments.
func readCommand(t *table, key string) (words []string) {
	if _, isList := t.values[key].([]any); isList {
		words = t.list(key)
	} else if program := t.text(key); program != "" {
		words = []string{program}
	}
	for i, word := range words {
		words[i] = fspath.ExpandOwnHome(word)
	}
	if len(words) == 1 && isCommandLine(words[0]) {
		t.fail(key, i18n.SettingsCommandLine, t.dotted(key), words[0])
		return nil
	}
	return words
}

// isCommandLine tells a program with its arguments from a path that has a space in it. Such a path may be missing for now, which doctor reports.
func isCommandLine(text string) bool {
	isProgram := func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	}
	words := strings.Fields(text)
	return len(words) > 1 && !isProgram(text) && isProgram(words[0])
}

func readPatterns(t *table, key string, check func(pattern string) error) (patterns []string) {
	for _, pattern := range t.list(key) {
		if err := check(pattern); err != nil {
			t.note(key, err.Error)
		} else {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func readSetup(t *table) (lines map[string]string) {
	for _, key := range t.keys() {
		folder := fspath.ExpandOwnHome(key)
		if !filepath.IsAbs(folder) {
			t.reject(key, func() string { return i18n.SettingsProject.F(key) })
			continue
		}
		if lines == nil {
			lines = map[string]string{}
		}
		lines[folder] = t.text(key)
	}
	return lines
}

func readKeys(t *table, known Known) map[string][]string {
	bound := map[string][]string{}
	for _, action := range known.Actions {
		if keys := t.list(action); keys != nil {
			bound[action] = keys
		}
	}
	t.rejectOthers()
	var valid map[string][]string
	for _, action := range slices.Sorted(maps.Keys(bound)) {
		if err := known.CheckKeys(bound, action); err != nil {
			t.note(action, err.Error)
			continue
		}
		if valid == nil {
			valid = map[string][]string{}
		}
		valid[action] = bound[action]
	}
	return valid
}

func readAgents(all *table, builtIn []string) []AgentSettings {
	agents := map[string]AgentSettings{}
	for _, key := range all.keys() {
		t := all.table(key)
		agent := AgentSettings{
			Name:    strings.ToLower(key),
			Adapter: t.name("adapter", append(slices.Clip(builtIn), GenericAdapter)...),
			Command: fspath.ExpandOwnHome(t.text("command")),
			Args:    t.list("args"),
			Env:     readEnv(t.table("env")),
			Model:   t.text("model"),
			Effort:  strings.ToLower(t.text("effort")),
		}
		for i, arg := range agent.Args {
			agent.Args[i] = fspath.ExpandOwnHome(arg)
		}
		t.rejectOthers()
		if agent.Adapter == "" && slices.Contains(builtIn, agent.Name) {
			agent.Adapter = agent.Name
		}
		agent.Adapter = cmp.Or(agent.Adapter, GenericAdapter)
		_, taken := agents[agent.Name]
		switch {
		case taken || key == "" || strings.ContainsFunc(key, notInName):
			all.fail(key, i18n.SettingsAgentName, key)
		case agent.Adapter == GenericAdapter && agent.Command == "":
			all.fail(key, i18n.SettingsNoCommand, all.dotted(key), strings.Join(builtIn, ", "))
		default:
			agents[agent.Name] = agent
		}
	}
	return slices.SortedFunc(maps.Values(agents), func(a, b AgentSettings) int { return cmp.Compare(a.Name, b.Name) })
}

func notInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
}

func readEnv(t *table) (env []string) {
	for _, name := range t.keys() {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			t.fail(name, i18n.SettingsEnvName, name)
		} else {
			env = append(env, name+"="+fspath.ExpandOwnHome(t.text(name)))
		}
	}
	return env
}
