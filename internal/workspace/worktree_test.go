//go:build unix

package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tasuki/internal/chat"
)

func worktree(t *testing.T, project, name string, copyIgnored ...string) Worktree {
	t.Helper()
	w, err := AddWorktree(ctx, project, filepath.Join(t.TempDir(), "trees", name), "tasuki/"+name, copyIgnored)
	check(t, err)
	return w
}

func tryMerge(w Worktree) ([]string, error) {
	plan, err := w.PlanMerge(ctx, nil)
	if err != nil {
		return nil, err
	}
	return w.Merge(ctx, plan, nil, "#1 Do the work")
}

func merge(t *testing.T, w Worktree, wantConflicts ...string) {
	t.Helper()
	conflicts, err := tryMerge(w)
	check(t, err)
	equal(t, "conflicts", append([]string(nil), conflicts...), wantConflicts)
}

func mergeRefused(t *testing.T, w Worktree, cause string) {
	t.Helper()
	_, err := tryMerge(w)
	refused(t, err, cause)
}

func plannedMerge(t *testing.T, w Worktree) chat.MergePlan {
	t.Helper()
	plan, err := w.PlanMerge(ctx, nil)
	check(t, err)
	return plan
}

func changes(t *testing.T, w Worktree) []string { return summary(plannedMerge(t, w).Changes) }

func unmerged(t *testing.T, w Worktree) []string {
	t.Helper()
	loss, err := w.Loss(ctx)
	check(t, err)
	return loss.All()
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
	mergeRefused(t, two, "conflict markers: a")
	sh(t, two.Dir, "git add a")
	mergeRefused(t, two, "conflict markers: a")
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
			mergeRefused(t, w, c.cause)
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
		mergeRefused(t, w, c[1])
	}
}

func TestLossNamesWhatRemoveWouldDiscard(t *testing.T) {
	t.Parallel()
	repo := repository(t, oneCommit)
	w := worktree(t, repo, "w")
	commit := sh(t, w.Dir, "echo 2 >a; commit Fix; git log -1 --format='%h %s'")
	sh(t, w.Dir, "rm b; mkdir d; touch d/日本; git init -q in; (cd in; touch x; commit); git add in")
	sh(t, w.Dir, "printf '.env\\nmodels\\n' >>$(git rev-parse --git-path info/exclude); mkdir models; touch .env models/m")
	equal(t, "unmerged", unmerged(t, w), []string{commit, "b", "d/日本", "in/", ".env", "models/"})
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

func TestTwoStarsInACopyPatternMatchAtAnyDepth(t *testing.T) {
	t.Parallel()
	repo := repository(t, `printf '.env\nconf/\nother/\n' >.gitignore; mkdir app; touch app/main; commit
		mkdir -p app/a/b/conf/deep; git init -q app/other
		touch .env app/.env app/a/b/.env app/a/b/conf/deep/x app/a/loose app/other/.env .git/.env`)
	for _, c := range []struct{ folder, pattern, want string }{
		{"", "**/.env", "./.env ./app/.env ./app/a/b/.env"},
		{"", "app/**/.env", "./app/.env ./app/a/b/.env"},
		{"", "**/conf/", "./app/a/b/conf/deep/x"},
		{"", "app/other/.env", "./app/other/.env"},
		{"/app", "./**", "./.env ./a/b/.env ./a/b/conf/deep/x"},
	} {
		w := worktree(t, repo+c.folder, "w", c.pattern)
		equal(t, c.pattern, sh(t, w.Dir, "echo $(find . -type f ! -name '.git*' ! -name main | LC_ALL=C sort)"), c.want)
		check(t, w.Remove(ctx))
	}
}

func TestAddWorktreeRefusalsLeaveNothing(t *testing.T) {
	for _, c := range []struct{ setup, name, pattern, cause string }{
		{"", "w", "x", "main has none yet"},
		{oneCommit + "git checkout -q --detach", "w", "x", "HEAD is detached"},
		{oneCommit + "git branch tasuki/w", "w", "x", "tasuki/w already exists"},
		{oneCommit + "mkdir ../at; touch ../at/mine", "w", "x", "at already exists"},
		{oneCommit, "a..b", "x", "cannot name a branch"},
		{oneCommit, "w", "../x", "not a pattern of files inside"},
		{oneCommit, "w", "/etc/*", "not a pattern of files inside"},
	} {
		repo := repository(t, c.setup)
		const survey = "git branch; git worktree list; ls .."
		want := sh(t, repo, survey)
		_, err := AddWorktree(ctx, repo, repo+"/../at", "tasuki/"+c.name, []string{c.pattern})
		refused(t, err, c.cause)
		equal(t, c.cause, sh(t, repo, survey), want)
	}
	_, err := AddWorktree(ctx, t.TempDir(), t.TempDir()+"/at", "w", nil)
	equal(t, "outside git", err, ErrNoRepository)
}

func TestMergeRunsTheUsersHooks(t *testing.T) {
	for name, folder := range map[string]string{"in .git": "$(git rev-parse --git-path hooks)", "in an ignored folder": ".husky/_"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := repository(t, oneCommit+"echo .husky >.git/info/exclude; hooks="+folder+`; mkdir -p $hooks; [ $hooks = .git/hooks ] || git config core.hooksPath $hooks
				printf '#!/bin/sh\n! git diff --cached | grep KEY= || { echo a key was found; exit 1; }\n' >$hooks/pre-commit
				printf '#!/bin/sh\necho Checked >>"$1"\n' >$hooks/commit-msg; chmod +x $hooks/*`)
			w := worktree(t, repo, "w")
			sh(t, w.Dir, "echo KEY=1 >conf")
			want := everything(t, repo)
			mergeRefused(t, w, "a key was found")
			sameContents(t, "checkout", everything(t, repo), want)
			sh(t, w.Dir, "echo fine >conf")
			merge(t, w)
			equal(t, "message", sh(t, repo, "git log -1 --format=%B"), "#1 Do the work\nChecked")
		})
	}
}

func TestMergeNeverStagesACopiedFile(t *testing.T) {
	for _, script := range []string{"rm .gitignore", "git add -f .env", `rm .gitignore "$(git rev-parse --git-path ` + copiesFile + `)"`} {
		repo := repository(t, "echo .env >.gitignore; commit; echo KEY=1 >.env")
		w := worktree(t, repo, "w", ".env")
		equal(t, "untouched at first", w.Untouched(ctx), true)
		sh(t, w.Dir, "echo more >>.env")
		equal(t, "untouched after an edit of the copy", w.Untouched(ctx), false)
		sh(t, w.Dir, "touch work; "+script)
		plan, err := w.PlanMerge(ctx, []string{".env"})
		check(t, err)
		equal(t, script+": it is listed", strings.Contains(fmt.Sprint(plan.Changes, plan.Uncommitted), "KEY"), false)
		_, err = w.Merge(ctx, plan, []string{".env"}, "Work")
		check(t, err)
		equal(t, script, sh(t, repo, "git ls-files .env work"), "work")
	}
}

func TestAMergePlanListsAllThatEntersTheHistory(t *testing.T) {
	t.Parallel()
	repo := repository(t, oneCommit+"echo .env >.gitignore; commit; echo KEY=1 >.env")
	w := worktree(t, repo, "w", ".env")
	commits := sh(t, w.Dir, "git add -f .env; touch key; commit Add; git rm -q key .env; echo 2 >a; commit Drop; echo 2 >b; git log -2 --format='%h %s'")
	plan := plannedMerge(t, w)
	equal(t, "plan", [][]string{plan.Commits, summary(plan.Changes), plan.OnlyInCommits, plan.Uncommitted, plan.Copies},
		[][]string{strings.Split(commits, "\n"), {"a +1 -1", "b +1 -1"}, {".env", "key"}, {"b"}, {".env"}})
	sh(t, w.Dir, "echo unseen >c")
	_, err := w.Merge(ctx, plan, nil, "Work")
	refused(t, err, "changed after it was listed")
	sh(t, w.Dir, "printf '<<<<<<< ours\\n1\\n' >c; commit")
	mergeRefused(t, w, "conflict markers: c")
}

func TestRepairFollowsAMoveAndMakesAWorktreeAgain(t *testing.T) {
	t.Parallel()
	repo := repository(t, oneCommit+"echo .env >.gitignore; commit; touch sub/.env")
	w := worktree(t, repo+"/sub", "w")
	sh(t, w.Dir, "echo work >c; commit; echo draft >d")
	check(t, os.Rename(repo, repo+" moved"))
	w.Project = repo + " moved/sub"
	check(t, w.Repair(ctx, nil))
	equal(t, "after the move", changes(t, w), []string{"sub/c +1 -1", "sub/d +1 -0"})
	check(t, os.RemoveAll(filepath.Dir(w.Dir)))
	check(t, w.Repair(ctx, []string{".env"}))
	equal(t, "made again", sh(t, w.Dir, "echo $(ls -A) $(cat c)"), ".env c work")
	w.Project = repository(t, oneCommit)
	refused(t, w.Repair(ctx, nil), "the branch tasuki/w is not in")
}

func TestARefusedMergeNamesOnlyTheMarkersThatItWouldTake(t *testing.T) {
	t.Parallel()
	w := worktree(t, repository(t, oneCommit), "w")
	sh(t, w.Dir, "echo '<<<<<<< ours' | tee a >b")
	_, err := w.Merge(ctx, plannedMerge(t, w), nil, "Work", "a")
	refused(t, err, "conflict markers: b")
}
