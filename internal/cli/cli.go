// Package cli is the command line: it reads the flags and the settings, and
// starts the screen or one of the subcommands.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/store"
	"tasuki/internal/tui"
	"tasuki/internal/tui/cells"
)

// An Adapter makes an agent from a profile.
type Adapter func(agents.Profile) agents.Agent

// Wiring is what the command supplies.
type Wiring struct {
	Version string
	BuiltIn []Adapter
	Generic Adapter // for any other agent in the settings
}

// The exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitLogin       = 3
	exitLimit       = 4
	exitInterrupted = 130
	exitClosedPipe  = 141
)

// An exitError ends tasuki with its own code. Without a cause it prints nothing.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }
func (e exitError) Unwrap() error { return e.cause }

func usage(cause error) error { return exitError{exitUsage, cause} }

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

// exitFor gives any error its exit code.
func exitFor(err error) exitError {
	exit, has := errors.AsType[exitError](err)
	switch {
	case err == nil, has && exit.cause == nil:
		return exit
	case has:
		return exitError{exit.code, err}
	case errors.Is(err, syscall.EPIPE):
		return exitError{code: exitClosedPipe}
	default:
		return exitError{exitFailed, err}
	}
}

func report(err error) (code int) {
	exit := exitFor(err)
	if exit.cause != nil {
		warn(exit.cause.Error())
	}
	return exit.code
}

func warn(text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(os.Stderr, "tasuki: "+cells.Clean(strings.TrimSuffix(line, "\n")))
	}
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
	data, config := store.Dirs()
	p.settingsPath = filepath.Join(config, store.SettingsFile)
	known := store.Known{Adapters: builtIn, Actions: tui.Actions(), Key: tui.IsKey}
	settings, err := store.LoadSettings(p.settingsPath, known)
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

// startDebugLog appends to a log in the data folder. Nothing logs an environment value.
func (p *program) startDebugLog() error {
	path := filepath.Join(p.manager.Store.Dir(), "debug.log")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: withoutDetail})))
	slog.Debug("start", "version", p.version(), "system", runtime.GOOS+"/"+runtime.GOARCH, "pid", os.Getpid())
	warn(i18n.CLIDebugLog.F(path))
	return nil
}

// withoutDetail keeps a CLI's own words out of the log, since they may quote a key.
func withoutDetail(_ []string, a slog.Attr) slog.Attr {
	err, _ := a.Value.Any().(error)
	if notice, is := errors.AsType[*chat.Notice](err); is {
		return slog.String(a.Key, string(notice.Kind))
	}
	return a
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
