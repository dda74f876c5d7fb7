package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

const remotes = "refs/remotes/"

// checkBranchName refuses a name that git would not take, or would read as something else.
func (g git) checkBranchName(ctx context.Context, name string) error {
	if strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" || g.do(ctx, "check-ref-format", heads+name) != nil {
		return i18n.BranchBadName.Err(name)
	}
	if taken, err := g.commit(ctx, heads+name); taken != "" || err != nil {
		return cmp.Or(err, i18n.BranchExists.Err(name))
	}
	return nil
}

// NameBranch renames the branch if it is a worktree's own, and otherwise begins a new one here. No file changes.
func (c Checkout) NameBranch(ctx context.Context, name string) error {
	g := writer(c.Dir)
	if err := g.checkBranchName(ctx, name); err != nil {
		return err
	}
	if c.Branch != "" && Branch(ctx, c.Dir) == c.Branch {
		return g.do(ctx, "branch", "--move", name)
	}
	return g.do(ctx, "switch", "--quiet", "--no-track", "--create", name)
}

// FreeBranch returns the name or, if a branch here or on a remote has it, one with a number.
func (c Checkout) FreeBranch(ctx context.Context, name string) string {
	refs, _ := reader(c.Dir).run(ctx, "for-each-ref", "--format=%(refname)", heads, remotes) // Making the branch reports a failure.
	free := name
	for n := 2; strings.Contains(refs+"\n", "/"+free+"\n"); n++ {
		free = name + "-" + strconv.Itoa(n)
	}
	return free
}

// An Upstream is where the branch that is checked out is pushed.
type Upstream struct {
	Local   string // "" if HEAD is detached
	Remote  string // "" if there is none
	Default string // the remote's default branch, as far as is known here
	Guessed bool   // Default is only the likeliest name.
	Pushed  bool   // the remote has had the branch
	Owner   string // of the remote, if its URL names one
	Fork    bool   // Remotes of several owners suggest that it is one.
}

// Upstream reads the repository's settings, and contacts no remote.
func (c Checkout) Upstream(ctx context.Context) (u Upstream, err error) {
	g := reader(c.Dir)
	u.Local, err = g.branch(ctx)
	if err != nil {
		return u, err
	}
	setting := func(key string) string {
		value, _ := g.run(ctx, "config", "--get", key) // It need not be set.
		return value
	}
	listed, err := g.run(ctx, "remote")
	names, tracked := strings.Fields(listed), setting("branch."+u.Local+".remote")
	preferred := []string{setting("branch." + u.Local + ".pushRemote"), setting("remote.pushDefault"), tracked, "origin"}
	for _, name := range append(preferred, names...) {
		if u.Remote == "" && slices.Contains(names, name) {
			u.Remote = name
		}
	}
	u.Default, u.Guessed = g.defaultBranch(ctx, u.Remote)
	u.Pushed, u.Owner = c.OnRemote(ctx, u.Remote, u.Local), ownerOf(setting("remote."+u.Remote+".url"))
	u.Fork = slices.ContainsFunc(names, func(name string) bool {
		other := ownerOf(setting("remote." + name + ".url"))
		return other != "" && !strings.EqualFold(other, u.Owner)
	})
	return u, err
}

// OnRemote reports whether a remote is known to have a branch.
func (c Checkout) OnRemote(ctx context.Context, remote, branch string) bool {
	tip, _ := reader(c.Dir).commit(ctx, remotes+remote+"/"+branch)
	return tip != ""
}

// AddsNothing reports whether a remote's branch is known to have every commit of HEAD.
func (c Checkout) AddsNothing(ctx context.Context, remote, branch string) bool {
	return reader(c.Dir).do(ctx, "merge-base", "--is-ancestor", "HEAD", remotes+remote+"/"+branch) == nil
}

// ownerOf returns OWNER of a URL that ends in OWNER/REPOSITORY, or "" for a local path.
func ownerOf(url string) string {
	parts := strings.FieldsFunc(url, func(r rune) bool { return r == '/' || r == ':' })
	if len(parts) < 3 || !strings.Contains(url, ":") || strings.HasPrefix(url, "file:") {
		return ""
	}
	return parts[len(parts)-2]
}

func (g git) defaultBranch(ctx context.Context, remote string) (name string, guessed bool) {
	if ref, err := g.run(ctx, "symbolic-ref", "--quiet", remotes+remote+"/HEAD"); err == nil {
		return strings.TrimPrefix(ref, remotes+remote+"/"), false
	}
	for _, prefix := range []string{remotes + remote + "/", heads} {
		for _, name := range []string{"main", "master", "trunk"} {
			if tip, _ := g.commit(ctx, prefix+name); tip != "" {
				return name, true
			}
		}
	}
	return "", true
}

// ErrNoBase says that it is not known which branch the current one forked from.
var ErrNoBase = i18n.BranchNoBase.Err()

// ForkPoint returns the commit at which the current branch forked from base. It prefers the remote's
// branch of that name, or with local the local one.
func (c Checkout) ForkPoint(ctx context.Context, u Upstream, base string, local bool) (Baseline, error) {
	refs := []string{remotes + u.Remote + "/" + base, heads + base}
	if local {
		slices.Reverse(refs)
	}
	g := reader(c.Dir)
	for _, ref := range refs {
		if tip, _ := g.commit(ctx, ref); tip != "" && ref != heads+u.Local {
			fork, err := g.run(ctx, "merge-base", tip, "HEAD")
			return Baseline{Dir: c.Dir, Commit: fork, Name: strings.TrimPrefix(strings.TrimPrefix(ref, heads), remotes)}, err
		}
	}
	return Baseline{}, ErrNoBase
}

// Outgoing is what a push would publish.
type Outgoing struct {
	Commits  []string // newest first, each as its hash and subject
	Messages string
	Patches  []chat.FileDiff // of each commit, so also of a file that a later one removes
}

// Outgoing reads the commits that the remote is not known to have.
func (c Checkout) Outgoing(ctx context.Context, remote string) (o Outgoing, err error) {
	g, revisions := reader(c.Dir), []string{"HEAD", "--not", "--remotes=" + remote}
	var failures [3]error
	o.Commits, failures[0] = g.commits(ctx, revisions...)
	o.Messages, failures[1] = g.run(ctx, slices.Concat([]string{"log", "--no-show-signature", "--format=%B"}, revisions, []string{"--"})...)
	o.Patches, failures[2] = g.patches(ctx, "log", slices.Concat([]string{"--no-show-signature", "--no-color", "--format="}, revisions, []string{"--"})...)
	return o, errors.Join(failures[:]...)
}

// Push publishes the branch under its own name, with the user's hooks. It never forces.
func (c Checkout) Push(ctx context.Context, u Upstream) error {
	g, err := c.git(ctx)
	if err != nil {
		return err
	}
	out, err := g.run(ctx, "push", "--porcelain", "--set-upstream", "--", u.Remote, heads+u.Local+":"+heads+u.Local)
	if strings.Contains(out, "\t[rejected] ") {
		return i18n.PushBehind.Err(u.Remote, u.Local)
	}
	return err
}

// Unmerged reports whether a worktree has work that its base lacks, committed or not.
func (w Worktree) Unmerged(ctx context.Context) bool {
	c, err := w.open(ctx)
	if err != nil {
		return false
	}
	commits, _ := c.commits(ctx, "-1", c.base+"..HEAD") // What cannot be read is not marked.
	files, _ := c.uncommitted(ctx)
	return len(commits)+len(files) > 0
}
