//go:build unix

package workspace

import (
	"context"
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

	"go.uber.org/goleak"

	"tasuki/internal/chat"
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
	os.Setenv("GIT_CEILING_DIRECTORIES", RealPath(os.TempDir()))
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
	parent := RealPath(t.TempDir())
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

// A session takes checkpoints around scripts.
type session struct {
	*Checkpoints
	t failer
}

func newSession(t testing.TB, dir string) session {
	return session{NewCheckpoints(filepath.Join(t.TempDir(), "session", "checkpoints"), dir), t}
}

func (s session) checkpoint() string {
	s.t.Helper()
	id, err := s.Take(ctx)
	check(s.t, err)
	return id
}

func (s session) turn(agent, script string) Turn {
	s.t.Helper()
	before := s.checkpoint()
	sh(s.t, s.dir, script)
	return Turn{agent, before, s.checkpoint()}
}

func (s session) plan(turns ...Turn) Plan {
	s.t.Helper()
	plan, err := s.PlanUndo(ctx, turns)
	check(s.t, err)
	return plan
}

// undo returns the turn whose undoing is the redo.
func (s session) undo(includeEdited bool, turns ...Turn) Turn {
	s.t.Helper()
	plan := s.plan(turns...)
	after, err := s.Apply(ctx, plan, includeEdited)
	check(s.t, err)
	return Turn{Before: plan.Now, After: after}
}

func describe(plan Plan) (lines []string) {
	for _, step := range plan.Steps {
		line := [...]string{Restore: "restore ", Delete: "delete ", Recreate: "recreate "}[step.Action] + step.Path
		if step.EditedSince {
			line += " (edited)"
		}
		lines = append(lines, line)
	}
	return lines
}
