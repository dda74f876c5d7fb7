//go:build linux

package contract

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasuki/internal/agents"
	"tasuki/internal/agents/codex"
	"tasuki/internal/e2e/rig"
	"tasuki/internal/e2e/standin"
)

// waitLimit bounds every wait. It is only ever reached by a failing row.
const waitLimit = 45 * time.Second

// launcher stands in front of each CLI, so that a row knows its processes.
const launcher = "#!/bin/sh\n[ \"$1\" = --version ] || echo $$ >>\"$CONTRACT_PIDS\"\nexec \"$CONTRACT_CLI\" \"$@\"\n"

var binDir, launcherPath, goProgram string

func TestMain(m *testing.M) {
	codex.RunIfHook()
	standin.RunIfMCP()
	runIfHost()
	var err error
	binDir, err = rig.Install()
	if err == nil {
		err = writeLauncher()
	}
	flag.Parse()
	if err == nil && *otherVersions {
		err = installOthers()
	}
	if err == nil {
		goProgram, err = exec.LookPath("go")
	}
	if err == nil {
		os.Clearenv()
		err = errors.Join(os.Setenv("PATH", "/usr/bin:/bin"), os.Setenv("GIT_CONFIG_NOSYSTEM", "1")) // The guard queries git.
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		os.RemoveAll(filepath.Dir(launcherPath))
		os.Exit(code)
	}))
}

func writeLauncher() error {
	dir, err := os.MkdirTemp("", "tasuki-contract-")
	if err != nil {
		return err
	}
	launcherPath = filepath.Join(dir, "launch")
	return os.WriteFile(launcherPath, []byte(launcher), 0o700)
}

// A scene is one row's world: a home, a project folder, a model and an adapter.
type scene struct {
	*testing.T
	cli     cli
	world   *rig.World
	model   *standin.Server
	program string   // the CLI's
	env     []string // over the world's, for the next start

	damaged bool // the row has spoilt a native session
	shared  *run // stands for every new session, where rows take turns on one process

	mu      sync.Mutex
	scripts []script
}

type script struct {
	prompt string
	reply  func(standin.Request) standin.Reply
}

func newScene(t *testing.T, c cli) *scene {
	s := &scene{T: t, cli: c}
	s.model = standin.Start(s.reply)
	t.Cleanup(s.model.Close)
	world, err := rig.NewWorld(s.model.URL)
	s.must(err)
	s.world = world
	s.program = filepath.Join(binDir, c.name)
	if c.version != "" {
		s.program, err = world.Use(c.name, c.version)
		s.must(err)
	}
	t.Cleanup(func() {
		defer world.Close()
		if strays := world.Strays(); len(strays) > 0 {
			t.Errorf("processes were left behind: %v", strays)
		}
	})
	return s
}

func (s *scene) agent() agents.Agent { return s.cli.adapter(s.profile()) }

func (s *scene) profile() agents.Profile {
	return agents.Profile{
		Name:    s.cli.name,
		Command: launcherPath,
		Args:    s.cli.args,
		Env: slices.Concat(s.world.Env, s.env, []string{
			"CONTRACT_CLI=" + s.program,
			"CONTRACT_PIDS=" + s.home("pids"),
		}),
	}
}

// launches returns the process id of each launch of the CLI so far.
func (s *scene) launches() []int {
	var pids []int
	for field := range strings.FieldsSeq(s.read(s.home("pids"))) {
		pid, err := strconv.Atoi(field)
		s.must(err)
		pids = append(pids, pid)
	}
	return pids
}

// on scripts the model calls of a turn whose prompt holds the given text. Any
// further call, and any other prompt, is answered "ok".
func (s *scene) on(prompt string, replies ...standin.Reply) {
	s.onEach(prompt, func(r standin.Request) standin.Reply {
		if step := len(r.Results); step < len(replies) {
			return replies[step]
		}
		return standin.Reply{Text: "ok"}
	})
}

func (s *scene) onEach(prompt string, reply func(standin.Request) standin.Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts = append(s.scripts, script{prompt, reply})
}

func (s *scene) reply(r standin.Request) standin.Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, script := range slices.Backward(s.scripts) {
		if strings.Contains(r.Prompt, script.prompt) {
			return script.reply(r)
		}
	}
	return standin.Reply{Text: "ok"}
}

func call(c standin.Call) standin.Reply { return standin.Reply{Call: c} }

// command is a shell line that the CLI asks about.
func command(line string) standin.Reply { return call(standin.Run{Command: line, Ask: true}) }

// stall is a reply that streams some text and never ends.
func stall(text string) standin.Reply { return standin.Reply{Text: text, Hold: make(chan struct{})} }

func (s *scene) lastRequest() standin.Request {
	s.Helper()
	requests := s.model.Requests()
	if len(requests) == 0 {
		s.Fatal("the model was never called")
	}
	return requests[len(requests)-1]
}

// heard reports whether the newest model call held the text anywhere.
func (s *scene) heard(text string) bool {
	s.Helper()
	r := s.lastRequest()
	return strings.Contains(r.System+r.History+r.Prompt+strings.Join(r.Results, "\n"), text)
}

func (s *scene) wantHeard(texts ...string) {
	s.Helper()
	for _, text := range texts {
		if !s.heard(text) {
			r := s.lastRequest()
			s.Errorf("the model was not told %q\nprompt: %.500q\nresults: %.500q", text, r.Prompt, r.Results)
		}
	}
}

func (s *scene) path(name string) string { return filepath.Join(s.world.Dir, name) }
func (s *scene) home(name string) string { return filepath.Join(s.world.Home, name) }

func (s *scene) write(path, content string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(content), 0o600))
}

func (s *scene) read(path string) string {
	s.Helper()
	content, err := os.ReadFile(path)
	s.must(err)
	return string(content)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func equal[T comparable](s *scene, what string, got, want T) {
	s.Helper()
	if got != want {
		s.Errorf("%s: got %.500s, want %.500s", what, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func contains(s *scene, what, got, want string) {
	s.Helper()
	if !strings.Contains(got, want) {
		s.Errorf("%s: got %.500q, want it to hold %q", what, got, want)
	}
}

// until polls, since files and processes give no signal.
func (s *scene) until(what string, done func() bool) {
	s.Helper()
	deadline := time.Now().Add(waitLimit)
	for !done() {
		if time.Now().After(deadline) {
			s.Fatalf("timed out waiting for %s", what)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// A blocker is a named pipe that holds a command for as long as a row wants.
type blocker struct {
	*scene
	command string // blocks until release
	pipe    string
	writer  *os.File
}

func (s *scene) blocker(name string) *blocker {
	g := &blocker{scene: s, command: "cat " + name, pipe: s.path(name)}
	if s.cli.version != "" { // An older Claude Code itself opens what cat has read, and would wait for ever.
		g.command = "wc -c " + name
	}
	s.must(syscall.Mkfifo(g.pipe, 0o600))
	s.Cleanup(g.release)
	return g
}

// occupied reports whether the command is running.
func (g *blocker) occupied() bool {
	writer, err := os.OpenFile(g.pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, syscall.ENXIO) {
		return false
	}
	g.must(err)
	g.release()
	g.writer = writer
	return true
}

func (g *blocker) empty() bool { return !g.occupied() }

func (g *blocker) release() {
	if g.writer != nil {
		g.writer.Close()
	}
}
