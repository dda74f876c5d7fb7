// Package cli is the command line: it reads the flags and the settings, and
// starts the screen or one of the subcommands.
package cli

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/charmbracelet/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"tasuki/internal/agents"
	"tasuki/internal/agents/process"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/config"
	"tasuki/internal/host"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/workspace"
)

// An Adapter makes an agent from a profile.
type Adapter = func(agents.Profile) agents.Agent

// Wiring is what the command supplies.
type Wiring struct {
	Version  string
	BuiltIn  []Adapter
	Optional []Adapter // offered only when installed, or mentioned in the settings
	Generic  Adapter   // for any other agent in the settings
}

// A program is one invocation.
type program struct {
	Wiring
	manager      *session.Manager
	absent       []agents.Info // the optional agents that are not offered
	hosts        host.Hosts
	settingsPath string
	badSettings  error
	flags        flags
}

// Main runs tasuki, and returns its exit code.
func Main(args []string, wiring Wiring) int {
	// With SIGPIPE caught, a closed pipe is an error of the write, and the session is still saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	slog.SetDefault(slog.New(slog.DiscardHandler))

	p := &program{Wiring: wiring}
	switch first := append(args, "")[0]; first {
	case hostFlag:
		return p.runHost(args[1:])
	case reapFlag:
		process.Reap(args[1:])
		return 0
	}
	project, err := syscall.Getwd() // os.Getwd would take $PWD, whose letter case is as the user typed it.
	if err == nil {
		project, err = filepath.EvalSymlinks(project)
	}
	p.load(project)
	if err != nil {
		return report(i18n.CLINoFolder.Err(err))
	}
	root := p.commands()
	root.SetArgs(withBareResume(root, args))
	err = root.ExecuteContext(context.Background())
	return report(withCloseError(err, p.manager.Close()))
}

// load reads the settings and makes the agents. Mistakes in the settings wait
// in badSettings, since some commands work in spite of them.
func (p *program) load(project string) {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	i18n.Use(os.Getenv("TASUKI_LANG"), locale)
	g := &session.Manager{Project: project}
	adapters := slices.Concat(p.BuiltIn, p.Optional)
	for _, adapter := range adapters {
		g.Roster = append(g.Roster, adapter(agents.Profile{}))
	}
	builtIn := g.AgentNames()
	data, _ := store.Dirs()
	p.settingsPath = session.SettingsPath()
	g.Known = config.Known{Adapters: builtIn, Actions: keymap.Names(), CheckKeys: keymap.Check, CheckPattern: workspace.CheckCopyPattern}
	settings, err := config.Load(p.settingsPath, g.Known)
	p.badSettings = err
	i18n.Use(os.Getenv("TASUKI_LANG"), settings.Language, locale)
	for _, a := range settings.Agents {
		adapter := p.Generic
		if i := slices.Index(builtIn, a.Adapter); i >= 0 {
			adapter = adapters[i]
		}
		agent := adapter(agents.Profile{Name: a.Name, Command: a.Command, Args: a.Args, Env: a.Env})
		if i := slices.Index(builtIn, a.Name); i >= 0 {
			g.Roster[i] = agent
		} else {
			g.Roster = append(g.Roster, agent)
		}
	}
	g.Store, g.Settings = store.Open(data), settings
	g.Store.Spare = store.SpareDirs()
	self, _ := os.Executable() // Without it, a host fails to start and says so.
	p.manager, p.hosts = g, host.Hosts{Store: g.Store, Version: p.version(), Command: []string{self, hostFlag}}
	p.dropAbsent(builtIn[len(p.BuiltIn):])
	g.Reaper = []string{self, reapFlag}
	g.Dial = func(ctx context.Context, launch session.Launch, a session.Attachment) (api.Client, error) {
		return p.hosts.Dial(ctx, launch, a) // --debug is added to its command later
	}
}

// dropAbsent takes the optional agents that are not installed off the roster. One that the settings mention
// stays, so that it is reported as not installed wherever it is needed, as a built-in one is.
func (p *program) dropAbsent(optional []string) {
	g := p.manager
	var offered []agents.Agent
	for _, agent := range g.Roster {
		info := agent.Info()
		if slices.Contains(optional, info.Name) && !g.Settings.Mentions(info.Name) && !g.Installed(info.Name) {
			p.absent = append(p.absent, info)
		} else {
			offered = append(offered, agent)
		}
	}
	g.Roster = offered
}

// findAgent returns the agent that the command line names.
func (p *program) findAgent(name string) (agents.Agent, error) {
	for _, info := range p.absent {
		if info.Name == cells.Fold(name) {
			return nil, usageError(i18n.CLINotInstalled.Err(chat.AgentTitle(info.Name), installAdvice(info)))
		}
	}
	agent, err := p.manager.Find(name)
	if err != nil {
		return nil, usageError(err)
	}
	return agent, nil
}

func (p *program) version() string {
	if info, ok := debug.ReadBuildInfo(); ok && p.Version == "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return cmp.Or(p.Version, "dev")
}

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }

// stdout passes text on exactly, except to a terminal, which gets no control characters.
func stdout() io.Writer {
	if !isTerminal(os.Stdout) {
		return os.Stdout
	}
	return transform.NewWriter(os.Stdout, runes.Remove(runes.Predicate(func(r rune) bool {
		return r < ' ' && r != '\n' && r != '\t' || 0x7f <= r && r < 0xa0
	})))
}
