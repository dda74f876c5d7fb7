//go:build linux

package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/rig"
	"tasuki/internal/e2e/standin"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

var agentNames = []string{"claude", "codex", "grok"}

// binary is tasuki, built once for all tests.
var binary string

var otherBinary = flag.String("binary", "", "a build of tasuki to test in place of this one")

func TestMain(m *testing.M) {
	standin.RunIfMCP()
	dir, err := os.MkdirTemp("", "tasuki-e2e-")
	flag.Parse()
	binary = *otherBinary
	if err == nil && binary == "" {
		binary = filepath.Join(dir, "tasuki")
		build := exec.Command("go", "build", "-o", binary, "tasuki/cmd/tasuki")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		err = build.Run()
	}
	if err == nil {
		_, err = rig.Install()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	os.RemoveAll(dir)
	os.Exit(code)
}

// A scene is one test's world and model. Unless on says otherwise, the model
// answers a message with "<Agent> heard <its first line>."
type scene struct {
	*testing.T
	*rig.World
	model *standin.Server

	mu      sync.Mutex
	scripts map[string]standin.Script
}

func newScene(t *testing.T) *scene {
	t.Helper()
	t.Parallel()
	s := &scene{T: t, scripts: map[string]standin.Script{}}
	s.model = standin.Start(s.reply)
	t.Cleanup(s.model.Close)
	var err error
	s.World, err = rig.NewWorld(s.model.URL)
	s.must(err)
	t.Cleanup(func() { s.must(s.Close()) })
	return s
}

// Setenv changes the world's environment, and never the test's own.
func (s *scene) Setenv(variables ...string) { s.World.Setenv(variables...) }

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// message is the prompt without its handoff.
func message(r standin.Request) string { return handoff.Strip(r.Prompt) }

func (s *scene) reply(r standin.Request) standin.Reply {
	s.mu.Lock()
	var script standin.Script
	for start, candidate := range s.scripts {
		if strings.HasPrefix(message(r), start) {
			script = candidate
		}
	}
	s.mu.Unlock()
	if script != nil {
		return script(r)
	}
	first, _, _ := strings.Cut(message(r), "\n")
	return standin.Reply{Text: chat.AgentTitle(r.Agent) + " heard " + chat.Head(first, 40) + "."}
}

// script answers every message that starts with start.
func (s *scene) script(start string, script standin.Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[start] = script
}

// on answers such a message with one reply for each step of its turn, and then with "Done."
func (s *scene) on(start string, steps ...standin.Reply) {
	s.script(start, func(r standin.Request) standin.Reply {
		if len(r.Results) < len(steps) {
			return steps[len(r.Results)]
		}
		return standin.Reply{Text: "Done."}
	})
}

// hold keeps a reply's stream open until release is called, or the test ends.
func (s *scene) hold() (held <-chan struct{}, release func()) {
	gate := make(chan struct{})
	release = sync.OnceFunc(func() { close(gate) })
	s.Cleanup(release)
	return gate, release
}

// turns returns the first model request of each turn.
func (s *scene) turns() (requests []standin.Request) {
	for _, r := range s.model.Requests() {
		if len(r.Results) == 0 {
			requests = append(requests, r)
		}
	}
	return requests
}

func (s *scene) lastTurn() standin.Request {
	s.Helper()
	turns := s.turns()
	if len(turns) == 0 {
		s.Fatal("the model has had no request")
	}
	return turns[len(turns)-1]
}

func (s *scene) contains(what, text string, wants ...string) {
	s.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			s.Fatalf("%s lacks %q:\n%s", what, chat.Head(want, 200), chat.Head(text, 5000))
		}
	}
}

func (s *scene) lacks(what, text string, unwanted ...string) {
	s.Helper()
	for _, bad := range unwanted {
		if strings.Contains(text, bad) {
			s.Fatalf("%s has %q:\n%s", what, bad, chat.Head(text, 5000))
		}
	}
}

func (s *scene) equal(what string, got, want any) {
	s.Helper()
	if got != want {
		s.Fatalf("%s is %.2000q, want %.2000q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// eventually waits for something that the screen does not show.
func (s *scene) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("gave up waiting until " + what)
		}
	}
}

func (s *scene) path(name string) string { return filepath.Join(s.Dir, name) }

func (s *scene) write(name, content string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	s.must(os.WriteFile(s.path(name), []byte(content), 0o600))
}

// file returns the content of a file of the project, or "(missing)".
func (s *scene) file(name string) string {
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		return "(missing)"
	}
	return string(data)
}

func (s *scene) git(args ...string) string {
	s.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// repository makes the project one, with all its files committed.
func (s *scene) repository() {
	s.git("init", "-q")
	s.git("add", ".")
	s.git("commit", "-q", "--allow-empty", "-m", "Start")
}

func (s *scene) settings(toml string) { s.must(s.WriteHome(".config/tasuki/config.toml", toml)) }

func (s *scene) store() *store.Store {
	return store.Open(filepath.Join(s.Home, ".local", "share", "tasuki"))
}

func (s *scene) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	return cmd
}

// A result is how a run of tasuki without a terminal ended.
type result struct {
	stdout, stderr string
	exit           int
}

func (s *scene) pipe(stdin string, args ...string) result {
	s.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// tasuki runs a command that has to succeed, and returns its output.
func (s *scene) tasuki(args ...string) string {
	s.Helper()
	r := s.pipe("", args...)
	if r.exit != 0 {
		s.Fatalf("tasuki %v: exit %d\n%s", args, r.exit, r.stderr)
	}
	return r.stdout
}

func (s *scene) sessions(query ...string) (list []chat.Summary) {
	s.Helper()
	s.must(json.Unmarshal([]byte(s.tasuki(append([]string{"sessions", "--json"}, query...)...)), &list))
	return list
}

// nothingLeft waits until no CLI or tool of this world runs.
func (s *scene) nothingLeft() {
	s.Helper()
	s.eventually("no process is left", func() bool { return len(s.Strays()) == 0 })
}
