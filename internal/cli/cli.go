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
	"tasuki/internal/config"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/store"
	"tasuki/internal/tui"
)

// An Adapter makes an agent from a profile.
type Adapter func(agents.Profile) agents.Agent

// Wiring is what the command supplies.
type Wiring struct {
	Version string
	BuiltIn []Adapter
	Generic Adapter // for any other agent in the settings
}

// A program is one invocation.
type program struct {
	Wiring
	manager      *session.Manager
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
	if err := p.load(); err != nil {
		return report(err)
	}
	root := p.commands()
	root.SetArgs(args)
	err := root.ExecuteContext(context.Background())
	closeErr := p.manager.CloseAll()
	if err != nil && closeErr != nil && err.Error() == closeErr.Error() {
		closeErr = nil // a save that failed twice
	}
	return cmp.Or(report(err), report(closeErr))
}

// load reads the settings and makes the agents. Mistakes in the settings wait
// in badSettings, since --help and doctor work in spite of them.
func (p *program) load() error {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	i18n.Use(os.Getenv("TASUKI_LANG"), locale)
	project, err := os.Getwd()
	if err == nil {
		project, err = filepath.EvalSymlinks(project)
	}
	if err != nil {
		return i18n.CLINoFolder.Err(err)
	}

	roster := &session.Roster{}
	for _, adapter := range p.BuiltIn {
		roster.Agents = append(roster.Agents, adapter(agents.Profile{}))
	}
	builtIn := roster.Names()
	data, configDir := store.Dirs()
	p.settingsPath = filepath.Join(configDir, config.File)
	known := config.Known{Adapters: builtIn, Actions: tui.Actions(), Key: tui.IsKey}
	settings, err := config.Load(p.settingsPath, known)
	p.badSettings = err
	i18n.Use(os.Getenv("TASUKI_LANG"), settings.Language, locale)
	for _, a := range settings.Agents {
		adapter := p.Generic
		if i := slices.Index(builtIn, a.Adapter); i >= 0 {
			adapter = p.BuiltIn[i]
		}
		agent := adapter(agents.Profile{Name: a.Name, Command: a.Command, Args: a.Args, Env: a.Env})
		if i := slices.Index(builtIn, a.Name); i >= 0 {
			roster.Agents[i] = agent
		} else {
			roster.Agents = append(roster.Agents, agent)
		}
	}
	p.manager = &session.Manager{Store: store.Open(data), Roster: roster, Settings: settings, Project: project}
	return nil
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
