// Package workspace is all that tasuki does with git: the branch and files of
// a folder, checkpoints to diff and undo turns by, and worktrees.
//
// It needs git 2.32, and 2.38 to merge a worktree.
package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tasuki/internal/i18n"
)

// ErrNoRepository says that git does not look after a folder: it is in no
// repository, or in one that ignores it.
var ErrNoRepository = i18n.GitNoRepository.Err()

// A gitError is a run of git that ended with a status other than zero.
type gitError struct {
	command, message string
	status           int
}

func (e *gitError) Error() string { return i18n.GitFailed.F(e.command, e.message) }

// exited reports whether err is git's exit with that status. Many commands
// exit with 1 to answer no.
func exited(err error, status int) bool {
	failure, ok := errors.AsType[*gitError](err)
	return ok && failure.status == status
}

// A git is the folder, options, environment and input that git is to be run with.
type git struct {
	dir     string
	options []string
	env     []string
	input   io.Reader
}

// pipeGrace is how long a hook's leftover child may keep git's output open.
const pipeGrace = 2 * time.Second

// reader is for looking at a repository that may not be trusted. It writes
// nothing, and starts no hook, monitor or transport.
func reader(dir string) git {
	g := writer(dir)
	g.env = []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="}
	return g
}

// writer is for changing a repository, still without hooks.
func writer(dir string) git {
	return git{dir: dir}.with("-c", "core.fsmonitor=", "-c", "core.hooksPath="+os.DevNull)
}

// asUser runs the hooks of the user's own checkout. In a worktree, a hooks folder
// with a relative path may be missing, as husky's is, or hold what an agent wrote.
func (g git) asUser(ctx context.Context, project string) (git, error) {
	hooks, err := git{dir: project}.gitPath(ctx, "hooks")
	return g.with("-c", "core.hooksPath="+hooks), err
}

// with adds options that go before the command.
func (g git) with(options ...string) git {
	g.options = slices.Concat(g.options, options)
	return g
}

// withInput gives the command a standard input.
func (g git) withInput(input string) git {
	g.input = strings.NewReader(input)
	return g
}

// stream runs git with its output going to out.
func (g git) stream(ctx context.Context, out io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"-C", g.dir}, g.options, args)...)
	cmd.Env = slices.Concat(environment(), g.env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = g.input, out, &stderr, pipeGrace
	detach(cmd)
	err := cmd.Run()
	exit, failed := errors.AsType[*exec.ExitError](err)
	message := strings.TrimSpace(stderr.String())
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return i18n.GitMissing.Err()
	case !failed:
		return i18n.GitFailed.Err(args[0], err)
	case strings.HasPrefix(message, "fatal: not a git repository"):
		return ErrNoRepository
	default:
		return &gitError{args[0], cmp.Or(message, err.Error()), exit.ExitCode()}
	}
}

// run returns git's output without its last newline, even when it fails.
func (g git) run(ctx context.Context, args ...string) (string, error) {
	var out bytes.Buffer // It grows in fewer steps than a strings.Builder.
	err := g.stream(ctx, &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// do runs a command for its effect.
func (g git) do(ctx context.Context, args ...string) error { return g.stream(ctx, nil, args...) }

// withPaths runs a command on any number of pathspecs.
func (g git) withPaths(ctx context.Context, pathspecs []string, args ...string) error {
	return g.withInput(strings.Join(pathspecs, "\x00")).do(ctx, append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
}

// records runs a command whose output is ended by NULs.
func (g git) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.run(ctx, args...)
	return splitNUL(out), err
}

// commit returns the commit that a name stands for, or "" if there is none.
func (g git) commit(ctx context.Context, name string) (string, error) {
	id, err := g.run(ctx, "rev-parse", "--quiet", "--verify", name+"^{commit}")
	if exited(err, 1) {
		return "", nil
	}
	return id, err
}

// branch returns the branch that is checked out, or "" if HEAD is detached.
func (g git) branch(ctx context.Context) (string, error) {
	ref, err := g.run(ctx, "symbolic-ref", "--quiet", "HEAD")
	if exited(err, 1) {
		return "", nil
	}
	return strings.TrimPrefix(ref, heads), err
}

// gitPath returns the place of a file that belongs in the git directory.
func (g git) gitPath(ctx context.Context, name string) (string, error) {
	return g.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", name)
}

const heads = "refs/heads/"

// The modes that git gives to entries other than plain files.
const (
	executableMode = "100755"
	symlinkMode    = "120000"
	gitlinkMode    = "160000"
)

// environment keeps the user's identity and settings, and drops what would
// aim git elsewhere, as GIT_DIR does when tasuki is started from a hook.
func environment() []string {
	kept := []string{"GIT_CONFIG_", "GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_CEILING_", "GIT_EXEC_PATH=", "GIT_SSH", "GIT_SSL_", "GIT_LFS_", "GIT_ASKPASS="}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") &&
			!slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	return append(env, "LANGUAGE=C", "GIT_TERMINAL_PROMPT=0")
}

// Branch returns the branch that dir is on, a short hash when HEAD is
// detached, and "" outside git.
func Branch(ctx context.Context, dir string) string {
	name, err := reader(dir).branch(ctx)
	if name == "" && err == nil {
		name, _ = reader(dir).run(ctx, "rev-parse", "--short", "HEAD")
	}
	return name
}
