//go:build unix

package workspace

import (
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

var ctx = context.Background()

// TestMain keeps the machine's own git settings out. The product runs with no
// identity, as only sh supplies one.
func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || name == "EMAIL" {
			os.Unsetenv(name)
		}
	}
	os.Setenv("HOME", "/nonexistent")
	os.Setenv("XDG_CONFIG_HOME", "/nonexistent")
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Setenv("GIT_CEILING_DIRECTORIES", fspath.Real(os.TempDir()))
	syscall.Umask(0o022)
	goleak.VerifyTestMain(m)
}

// failer is what testing and rapid have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T any](t failer, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func refused(t failer, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Fatalf("got error %v, want one with %q", err, cause)
	}
}

// sh runs a script as the user or an agent would, with `commit` to commit everything.
func sh(t failer, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", `commit() { git add -A; git commit -qm "${1:-work}"; }`+"\n"+script)
	cmd.Dir = dir
	cmd.Env = append(environment(), "GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com",
		"GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com", "GIT_ALLOW_PROTOCOL=file")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// repository makes one on the branch main, alone in a temporary folder.
func repository(t testing.TB, script string) string {
	t.Helper()
	parent := fspath.Real(t.TempDir())
	sh(t, parent, "git init -qb main 'the repo'; cd 'the repo'\n"+script)
	return filepath.Join(parent, "the repo")
}

// contents maps each file below dir, outside .git, to its mode and bytes.
func contents(t failer, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			if entry.Name() == ".git" && path != dir {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, linkErr := os.Readlink(path)
		if linkErr != nil && info.Mode().IsRegular() {
			data, err := os.ReadFile(path)
			check(t, err)
			content = string(data)
		}
		files[path[len(dir)+1:]] = fmt.Sprint(info.Mode(), " ", content)
		return nil
	}))
	return files
}

func sameContents(t failer, what string, got, want map[string]string) {
	t.Helper()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for path := range both {
		if got[path] != want[path] {
			t.Fatalf("%s: %q is %.80q, want %.80q", what, path, got[path], want[path])
		}
	}
}

func summary(changes []chat.FileChange) (lines []string) {
	for _, change := range changes {
		added, removed := change.Counts()
		lines = append(lines, fmt.Sprintf("%s +%d -%d", change.Path, added, removed))
	}
	return lines
}

// A session takes checkpoints around scripts, which stand for an agent's calls and for what the user does.
type session struct {
	*Checkpoints
	t   failer
	dir string
	seq int64
}

func newSession(t testing.TB, dir string) *session {
	return sessionIn(t, fspath.Real(t.TempDir()), dir)
}

func sessionIn(t failer, data, dir string) *session {
	folder := filepath.Join(data, "sessions", rand.Text())
	check(t, os.MkdirAll(folder, 0o700))
	paths := Paths{Dir: dir, DataDir: data, Store: filepath.Join(data, "checkpoints", "project"), Session: folder}
	return &session{Checkpoints: NewCheckpoints(paths), t: t, dir: dir}
}

// restart forgets all that is not on disk, as a kill does.
func (s *session) restart() { s.Checkpoints = NewCheckpoints(s.paths) }

// pause keeps two acts apart by more than a tick of the file system's clock.
func pause() { time.Sleep(12 * time.Millisecond) }

func (s *session) open(agent string) int64 {
	s.t.Helper()
	s.seq += 2
	pause()
	check(s.t, s.OpenTurn(ctx, Turn{Ref: s.seq, Message: s.seq - 1, Agent: agent}))
	return s.seq
}

// call runs a script as a command or, with paths, as an edit tool that names them.
func (s *session) call(script string, paths ...string) {
	s.t.Helper()
	s.during(func() { sh(s.t, s.dir, script) }, paths...)
}

func (s *session) during(work func(), paths ...string) {
	s.t.Helper()
	check(s.t, s.StartCall(ctx, Call{ID: "call", Paths: paths}))
	work()
	check(s.t, s.EndCall(ctx, "call", time.Now(), true))
}

func (s *session) user(script string) {
	s.t.Helper()
	pause()
	sh(s.t, s.dir, script)
	pause()
}

func (s *session) close() {
	s.t.Helper()
	_, closeErr := s.CloseTurn(ctx, time.Now())
	check(s.t, closeErr)
}

// turn is one whole turn with one command.
func (s *session) turn(agent, script string) int64 {
	s.t.Helper()
	ref := s.open(agent)
	s.call(script)
	s.close()
	return ref
}

func noJournal(func(chat.Record, error) bool) {}

func (s *session) since(ref int64) History {
	s.t.Helper()
	h, err := s.History(ctx, ref, noJournal)
	check(s.t, err)
	return h
}

func (s *session) planOf(h History) Plan {
	s.t.Helper()
	plan, err := h.PlanUndo(ctx)
	check(s.t, err)
	return plan
}

func (s *session) plan(since int64) Plan {
	s.t.Helper()
	return s.planOf(s.since(since))
}

func (s *session) diff(since int64) chat.Diff {
	s.t.Helper()
	diff, err := s.since(since).Diff(ctx, 0)
	check(s.t, err)
	return diff
}

// apply takes a plan's default steps and the ticked ones, and returns the record that a redo takes back.
func (s *session) apply(plan Plan, ticked ...string) int64 {
	s.t.Helper()
	s.seq++
	check(s.t, s.Apply(ctx, plan, append(plan.Default(), ticked...), chat.Record{}, ""))
	check(s.t, s.Commit(s.seq))
	return s.seq
}

func (s *session) undo(since int64, ticked ...string) int64 {
	s.t.Helper()
	return s.apply(s.plan(since), ticked...)
}

func (s *session) redo(undo int64, ticked ...string) int64 {
	s.t.Helper()
	return s.apply(s.planOf(s.since(undo).Only(undo)), ticked...)
}

func allSteps(plan Plan) (paths []string) {
	for _, step := range plan.Steps {
		paths = append(paths, step.Path)
	}
	return paths
}

// describe gives a line for each step of a plan, and for each path that it leaves out.
func describe(plan Plan) (lines []string) {
	actions := [...]string{chat.UndoRestore: "restore ", chat.UndoDelete: "delete ", chat.UndoRecreate: "recreate "}
	cautions := [...]string{chat.CautionNotTheAgents: " (not the agent's)", chat.CautionEditedSince: " (edited)", chat.CautionOnlyCopy: " (only copy)", chat.CautionGitMoved: " (git)"}
	for _, step := range plan.Steps {
		lines = append(lines, actions[step.Action]+step.Path+cautions[step.Caution])
	}
	for _, left := range plan.LeftOut {
		lines = append(lines, string(left.Reason)+": "+left.Path)
	}
	return lines
}

// Default returns the paths of the steps that are safe to take unasked.
func (p Plan) Default() (paths []string) {
	for _, step := range p.Steps {
		if step.Caution == chat.NoCaution {
			paths = append(paths, step.Path)
		}
	}
	return paths
}

// These are the calls of Folders for a session with one folder.

func (c *Checkpoints) Apply(ctx context.Context, plan Plan, paths []string, record chat.Record, label string) error {
	var plans Plans
	plans.add(Folders{c}, 0, plan)
	return Folders{c}.Apply(ctx, plans, paths, record, label)
}

func (c *Checkpoints) Unfinished() (*Unfinished, error) { return Folders{c}.Unfinished() }
func (c *Checkpoints) Finish(ctx context.Context) error { return Folders{c}.Finish(ctx) }
func (c *Checkpoints) Commit(ref int64) error           { return Folders{c}.Commit(ref) }
