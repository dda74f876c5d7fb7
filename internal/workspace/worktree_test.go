//go:build unix

package workspace

import (
	"path/filepath"
	"testing"
)

func worktree(t *testing.T, project, name string, copyIgnored ...string) Worktree {
	t.Helper()
	w, err := AddWorktree(ctx, project, filepath.Join(t.TempDir(), "trees", name), name, copyIgnored)
	check(t, err)
	return w
}

func merge(t *testing.T, w Worktree, wantConflicts ...string) {
	t.Helper()
	conflicts, err := w.Merge(ctx, "#1 Do the work")
	check(t, err)
	equal(t, "conflicts", append([]string(nil), conflicts...), wantConflicts)
}

func changes(t *testing.T, w Worktree) []string {
	t.Helper()
	got, err := w.Changes(ctx)
	check(t, err)
	return summary(got)
}

func unmerged(t *testing.T, w Worktree) []string {
	t.Helper()
	got, err := w.Unmerged(ctx)
	check(t, err)
	return got
}

// everything is all that the user could lose.
func everything(t *testing.T, repo string) map[string]string {
	t.Helper()
	files := contents(t, repo)
	files["git"] = sh(t, repo, "git rev-parse HEAD main; git ls-files -s; git stash list; ls .git/MERGE_HEAD || true")
	return files
}

func TestTwoWorktreesMergeOneThroughAConflict(t *testing.T) {
	t.Parallel()
	repo := repository(t, oneCommit+"git config user.useConfigOnly true; echo staged >b; git add b; echo unstaged >>b")
	one, two := worktree(t, repo, "one"), worktree(t, repo, "two")
	sh(t, one.Dir, "echo one >a; commit; echo 1 >'new 一'")
	sh(t, two.Dir, "echo two >a")
	equal(t, "changes", changes(t, one), []string{"a +1 -1", "new 一 +1 -0"})
	merge(t, one)
	equal(t, "log", sh(t, repo, "git log -1 --format='%an: %s'"), "tasuki: #1 Do the work")

	want := everything(t, repo)
	merge(t, two, "a")
	check(t, two.BeginResolve(ctx))
	merge(t, two, "a")
	sh(t, two.Dir, "git add a")
	merge(t, two, "a")
	check(t, two.BeginResolve(ctx))
	sameContents(t, "after a conflict", everything(t, repo), want)

	sh(t, two.Dir, "echo both >a")
	equal(t, "changes", changes(t, two), []string{"a +1 -1"})
	merge(t, two)
	merge(t, two)
	equal(t, "checkout", sh(t, repo, "cat a b; git status -s"), "both\nstaged\nunstaged\nMM b")
	for _, w := range []Worktree{one, two} {
		equal(t, "unmerged", unmerged(t, w), nil)
		check(t, w.Remove(ctx))
		check(t, w.Remove(ctx))
		equal(t, "folder is left", exists(w.Dir), false)
	}
	equal(t, "branches", sh(t, repo, "git branch"), "* main")
}

func TestMergeWhereverBaseIs(t *testing.T) {
	for name, c := range map[string]struct{ then, probe, want string }{
		"checked out":     {"", "cat sub/c a", "work\n2"},
		"left behind":     {"git checkout -qb other", "cat sub/c; git show main:sub/c", "1\nwork"},
		"detached":        {"git checkout -q --detach", "cat sub/c; git show main:sub/c", "1\nwork"},
		"in another tree": {"git checkout -qb other; git worktree add -q ../twin main", "cat sub/c ../twin/sub/c", "1\nwork"},
		"with settings":   {"git config merge.ff false; git config branch.main.mergeOptions --squash", "cat sub/c", "work"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := repository(t, oneCommit)
			w := worktree(t, repo+"/sub", "w")
			sh(t, w.Dir, "test -f c; echo work >c")
			sh(t, repo, "echo 2 >a; commit\n"+c.then)
			equal(t, "changes", changes(t, w), []string{"sub/c +1 -1"})
			merge(t, w)
			equal(t, "files", sh(t, repo, c.probe+"; git status -s"), c.want)
			equal(t, "merge", sh(t, repo, "git log --format=%s -1 main; git show main^1:a"), "Merge branch 'tasuki/w'\n2")
			check(t, w.Remove(ctx))
		})
	}
}

func TestMergeIntoASubmodule(t *testing.T) {
	t.Parallel()
	lib := repository(t, submodule) + "/lib"
	w := worktree(t, lib, "w")
	sh(t, w.Dir, "echo work >l")
	merge(t, w)
	equal(t, "file", sh(t, lib, "cat l; git status -s"), "work")
	check(t, w.Remove(ctx))
}

func TestMergeNeverHarmsUncommittedWork(t *testing.T) {
	for name, c := range map[string]struct{ user, cause string }{
		"unstaged":  {"git config merge.autoStash true; echo mine >b", "local changes"},
		"staged":    {"echo mine >b; git add b", "local changes"},
		"untracked": {"echo mine >n", "untracked"},
		"ignored":   {"echo mine >n; echo n >.gitignore", "untracked"},
		"merging":   {"git checkout -qb side; echo side >a; commit; git checkout -q main; echo main >a; commit; git merge side || true", "unmerged"},
		"rebasing":  {"echo 2 >a; commit; git rebase -q --exec false HEAD~ || true", "refusing"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := repository(t, oneCommit)
			w := worktree(t, repo, "w")
			sh(t, w.Dir, "echo work | tee b >n")
			sh(t, repo, c.user)
			want := everything(t, repo)
			_, err := w.Merge(ctx, "")
			refused(t, err, c.cause)
			sameContents(t, "checkout", everything(t, repo), want)
		})
	}
}

func TestMergeRefusals(t *testing.T) {
	t.Parallel()
	repo := repository(t, oneCommit)
	w := worktree(t, repo, "w")
	for _, c := range [][2]string{
		{"git checkout -q --detach", "check out tasuki/w"},
		{"git branch -m main trunk", "main, to merge into, no longer exists"},
		{`rm -r "$PWD"`, "worktree " + w.Dir + " no longer exists"},
	} {
		sh(t, w.Dir, c[0])
		_, err := w.Merge(ctx, "")
		refused(t, err, c[1])
	}
}

func TestUnmergedNamesWhatRemoveWouldDiscard(t *testing.T) {
	t.Parallel()
	repo := repository(t, oneCommit)
	w := worktree(t, repo, "w")
	commit := sh(t, w.Dir, "echo 2 >a; commit Fix; git log -1 --format='%h %s'")
	sh(t, w.Dir, "rm b; mkdir d; touch d/日本; git init -q in; (cd in; touch x; commit); git add in")
	equal(t, "unmerged", unmerged(t, w), []string{commit, "b", "d/日本", "in/"})
	sh(t, w.Dir, `rm -rf "$PWD"`)
	equal(t, "with the folder gone", unmerged(t, w), []string{commit})
	check(t, w.Remove(ctx))
	equal(t, "what is left", sh(t, repo, "git branch; git worktree list | grep -c ."), "* main\n1")
}

func TestAddWorktreeCopiesOnlyIgnoredFilesOfTheProject(t *testing.T) {
	t.Parallel()
	repo := repository(t, `printf '.env*\nconf/\n' >.gitignore; commit; echo late >>.gitignore
		mkdir conf; echo 1 | tee .env conf/x late loose >../secret; chmod 600 .env; ln -s ../secret .env.link; ln -s .. up`)
	w := worktree(t, repo, "w", ".env*", ".env", "conf/", "late", "loose", "absent", "up/*")
	sameContents(t, "worktree", contents(t, w.Dir), map[string]string{
		".env": "-rw------- 1\n", "conf/x": "-rw-r--r-- 1\n", ".gitignore": "-rw-r--r-- .env*\nconf/\n", ".git": contents(t, w.Dir)[".git"],
	})
}

func TestAddWorktreeRefusalsLeaveNothing(t *testing.T) {
	for _, c := range []struct{ setup, name, pattern, cause string }{
		{"", "w", "x", "main has none yet"},
		{oneCommit + "git checkout -q --detach", "w", "x", "HEAD is detached"},
		{oneCommit + "git branch tasuki/w", "w", "x", "tasuki/w already exists"},
		{oneCommit + "mkdir ../at; touch ../at/mine", "w", "x", "at already exists"},
		{oneCommit, "a..b", "x", "not a valid branch name"},
		{oneCommit, "w", "../x", "not a pattern of files inside"},
		{oneCommit, "w", "/etc/*", "not a pattern of files inside"},
	} {
		repo := repository(t, c.setup)
		const survey = "git branch; git worktree list; ls .."
		want := sh(t, repo, survey)
		_, err := AddWorktree(ctx, repo, repo+"/../at", c.name, []string{c.pattern})
		refused(t, err, c.cause)
		equal(t, c.cause, sh(t, repo, survey), want)
	}
	_, err := AddWorktree(ctx, t.TempDir(), t.TempDir()+"/at", "w", nil)
	equal(t, "outside git", err, ErrNoRepository)
}
