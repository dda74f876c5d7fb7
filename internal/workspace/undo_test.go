//go:build unix

package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

const (
	oneCommit   = "echo 1 >a; echo 1 >b; mkdir sub; echo 1 >sub/c; commit\n"
	midMerge    = oneCommit + "git checkout -qb side; echo side >a; commit; git checkout -q main; echo main >a; commit; git merge side || true\n"
	submodule   = oneCommit + "git init -q ../lib; (cd ../lib; echo 1 >l; echo '*.o' >.gitignore; commit); git submodule -q add ../lib lib; commit\n"
	oddNames    = `for n in 'a b' 請求書.txt -rf ':(top)x' '*' 'q"\' "$(printf 'new\nline')"; do `
	changeFiles = "echo 2 >>a; rm b; mkdir -p new/deep; echo 1 >new/deep/d"
)

// Each row is undone and redone byte for byte, with the user's .git untouched.
func TestUndoAndRedoInRealRepositories(t *testing.T) {
	for name, c := range map[string]struct{ setup, folder, turn string }{
		"no commit yet":       {"echo 1 >a; echo 1 >b; git add a", "", changeFiles},
		"empty":               {"", "", "echo 1 >a"},
		"detached HEAD":       {oneCommit + "git checkout -q --detach", "", changeFiles},
		"merge in progress":   {midMerge, "", changeFiles},
		"staged and stashed":  {oneCommit + "echo s >a; git stash -q; echo 2 >a; git add a; echo 3 >a; echo u >u", "", changeFiles},
		"the agent commits":   {oneCommit, "", changeFiles + "; commit"},
		"submodule":           {submodule + "echo 1 >lib/x.o", "", "echo 2 >lib/l; echo 1 >lib/m"},
		"broken submodule":    {submodule + "rm lib/.git; mkdir lib/.git", "", changeFiles},
		"ignored by default":  {`printf '*\n!a\n' >.gitignore`, "", "echo 1 >a"},
		"nested repository":   {oneCommit + "git init -q in; echo 1 >in/x", "", "echo 2 >in/x; echo 1 >in/y"},
		"links":               {oneCommit + "ln -s a l; ln -s nowhere m; commit", "", "ln -sf b l; rm m; echo 1 >m; rm a; ln -s sub a"},
		"executable bits":     {oneCommit + "chmod +x b; commit; git config core.fileMode false", "", "chmod +x a; chmod -x b"},
		"permissions":         {oneCommit + "chmod 600 b; chmod 664 a", "", changeFiles},
		"autocrlf":            {`git config core.autocrlf true; printf '1\r\n' >a; printf '1\n2\r\n' >b; commit`, "", changeFiles},
		"attributes":          {`echo '* text eol=crlf ident filter=up' >.gitattributes; git config filter.up.clean 'tr a-z A-Z'; printf 'x $Id: y $\r\n' | tee a >b; commit`, "", changeFiles},
		"odd names":           {oddNames + `echo 1 >"./$n"; done; commit`, "", oddNames + `rm "./$n"; echo 2 >"./$n 2"; done`},
		"subfolder":           {oneCommit, "sub", "echo 2 >c; echo 1 >d"},
		"untracked subfolder": {oneCommit + "echo '*.o' >.gitignore; mkdir -p x/y; echo 1 >x/y/z.o", "x/y", "echo 1 >d"},
		"emptied subfolder":   {oneCommit + "mkdir x", "x", "echo 1 >d"},
		"file to folder":      {oneCommit, "", "rm a; mkdir -p a/x a/empty; echo 1 >a/x/y; rm -r sub; echo 1 >sub"},
		"an empty folder":     {oneCommit + "rm a; mkdir -p a/x", "", "echo 1 >a/y"},
		"folder to link":      {oneCommit + "mkdir ../out; echo out >../out/c", "", "rm -r sub; ln -s ../out sub"},
		"tracked yet ignored": {oneCommit + "echo a >.gitignore", "", changeFiles},
		"large and tracked":   {oneCommit + "head -c 11000000 /dev/zero >big; commit", "", "rm big"},
		"only ignored files":  {oneCommit + "echo '*.o' >.gitignore; mkdir o; echo 1 >o/x.o", "", "echo 1 >o/x.c"},
		"named pipe":          {oneCommit + "rm sub/c; mkfifo sub/c pipe", "", changeFiles},
		"linked worktree":     {oneCommit + "git worktree add -q ../twin", "../twin", changeFiles},
		"sparse checkout":     {oneCommit + "git sparse-checkout set --sparse-index none", "", changeFiles},
		"SHA-256":             {"rm -r .git; git init -q --object-format=sha256\n" + oneCommit, "", changeFiles},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := repository(t, c.setup)
			all, gitDir := filepath.Dir(repo), filepath.Join(repo, ".git")
			s := newSession(t, filepath.Join(repo, c.folder))
			before := contents(t, all)
			turn := s.turn("grok", c.turn)
			after, internals := contents(t, all), contents(t, gitDir)

			s.Checkpoints = NewCheckpoints(string(s.store), s.dir) // as after a restart
			redo := s.undo(false, turn)
			sameContents(t, "undone", contents(t, all), before)
			s.undo(false, redo)
			sameContents(t, "redone", contents(t, all), after)
			sameContents(t, ".git", contents(t, gitDir), internals)
			check(t, s.store.git().do(ctx, "fsck", "--strict", "--no-full", turn.Before, turn.After))
		})
	}
}

func TestUndoLeavesTheUsersEditsUnlessAgreed(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	first := s.turn("claude", "echo 2 >a; echo 2 >b; echo 2 >sub/c; mkdir new; echo 1 >new/x")
	sh(t, s.dir, "echo mine >>a; echo mine >between")
	second := s.turn("codex", "echo 3 >>a; rm sub/c")
	sh(t, s.dir, "echo mine >>b; echo mine >later")

	equal(t, "plan", describe(s.plan(first, second)), []string{"restore a (edited)", "restore b (edited)", "delete new/x", "recreate sub/c"})
	s.undo(false, first, second)
	equal(t, "files", sh(t, s.dir, "echo * $(cat a b sub/c)"), "a b between later sub 2 mine 3 2 mine 1")
	s.undo(true, first, second)
	equal(t, "files", sh(t, s.dir, "echo * $(cat a b sub/c)"), "a b between later sub 1 1 1")
}

func TestUndoNeverDeletesWhatACheckpointLeftOut(t *testing.T) {
	global := filepath.Join(t.TempDir(), "config")
	t.Setenv("GIT_CONFIG_GLOBAL", global)
	s := newSession(t, repository(t, oneCommit+`
		printf '.env\nbuild/\nb/\n' >.gitignore; echo local >.git/info/exclude
		echo global >../excludes; git config --global core.excludesFile "$PWD/../excludes"
		rm b; mkdir -p b build loose/deep; touch .env b/x build/x loose/y loose/deep/.env local global
		head -c 11000000 /dev/zero >big`))
	turn := s.turn("grok", "rm .gitignore .git/info/exclude ../excludes; echo small >big; touch made")
	plan := s.plan(turn)
	equal(t, "plan", describe(plan), []string{"recreate .gitignore", "delete made"})
	equal(t, "skipped", plan.Skipped, []string{"big"})
}

func TestUndoNeverOverwritesWhatIsLeftOutNow(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"echo 1 | tee notes log >grown; echo '*.o' >.gitignore"))
	turn := s.turn("grok", "echo 2 | tee notes >log; echo notes >.git/info/exclude; head -c 11000000 /dev/zero >grown; rm a; mkdir a; touch a/x.o")
	sh(t, s.dir, "echo log >>.git/info/exclude")
	plan := s.plan(turn)
	equal(t, "plan", describe(plan), nil)
	equal(t, "blocked", plan.Blocked, []string{"a", "log"})
	equal(t, "skipped", plan.Skipped, []string{"grown"})
}

func TestUndoNeverWritesThroughALink(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"mkdir other"))
	turn := s.turn("grok", "rm -r sub; echo 2 >a")
	sh(t, s.dir, "ln -s other sub; rm a; ln -s b a")
	equal(t, "blocked", s.plan(turn).Blocked, []string{"sub/c"})
	s.undo(true, turn)
	equal(t, "files", sh(t, s.dir, "ls other; find . -type l"), "./sub")
}

func TestASwapWaitsForConsentAsAWhole(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	turn := s.turn("grok", "rm -r sub; echo 1 >sub")
	sh(t, s.dir, "echo mine >sub")
	equal(t, "plan", describe(s.plan(turn)), []string{"delete sub (edited)", "recreate sub/c (edited)"})
}

func TestApplyRefusesAPathThatChangedSinceThePlan(t *testing.T) {
	for _, edit := range []string{"echo mine >a", "echo b >.git/info/exclude; git rm -q --cached b; echo mine >b", "echo mine >new/deep/d"} {
		s := newSession(t, repository(t, oneCommit))
		plan := s.plan(s.turn("grok", changeFiles))
		sh(t, s.dir, edit)
		want := contents(t, s.dir)
		_, err := s.Apply(ctx, plan, true)
		refused(t, err, "changed after the undo was listed")
		sameContents(t, edit, contents(t, s.dir), want)
	}
}

func TestAnUndoThatFailsHalfWayCanBeRedone(t *testing.T) {
	s := newSession(t, repository(t, "echo first >a; echo second >b"))
	plan := s.plan(s.turn("grok", changeFiles))
	want := contents(t, s.dir)
	check(t, os.Remove(s.store.objectPath(plan.Steps[1].wanted.object.String())))
	after, err := s.Apply(ctx, plan, false)
	refused(t, err, "earlier content of b")
	s.undo(false, Turn{Before: plan.Now, After: after})
	sameContents(t, "redone", contents(t, s.dir), want)
}

func TestUndoOutlivesTheUsersObjects(t *testing.T) {
	s := newSession(t, repository(t, "echo first >a; echo second >b; commit"))
	want := contents(t, s.dir)
	turn := s.turn("grok", "echo 2 >a; mv b c")
	sh(t, s.dir, "rm -rf .git; git init -q")
	s.undo(false, turn)
	sameContents(t, "undone", contents(t, s.dir), want)
}

func TestATurnThatDestroysTheOnlyCopyIsRefused(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	turn := s.turn("grok", "echo 2 >a; rm -rf .git; git init -q")
	_, err := s.PlanUndo(ctx, []Turn{turn})
	refused(t, err, "earlier content of a was removed")
}

func TestTakeSeesAnEditThatKeepsSizeAndTime(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"touch -t 202001010000 a"))
	before := s.checkpoint()
	for !s.last.files[0].stamp.settled(s.last.began) {
		equal(t, "id of the same files", s.checkpoint(), before)
	}
	equal(t, "plan", describe(s.plan(s.turn("grok", "echo 2 >a; touch -t 202001010000 a"))), []string{"restore a"})
}

func TestTakeAfterACrash(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"touch .git/index.lock; echo new >n"))
	id := s.checkpoint()
	sh(t, string(s.store), "touch objects/tmp_obj_1; for f in HEAD objects/??/*; do : >$f; done")
	s.Checkpoints = NewCheckpoints(string(s.store), s.dir)
	turn := s.turn("grok", "rm n")
	equal(t, "id", turn.Before, id)
	s.undo(false, turn)
	equal(t, "n", sh(t, s.dir, "cat n"), "new")
}

func TestTakeFromManyGoroutines(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	ids, errs := make([]string, 4), make([]error, 4)
	var group sync.WaitGroup
	for i := range ids {
		group.Go(func() { ids[i], errs[i] = s.Take(ctx) })
	}
	group.Wait()
	check(t, errors.Join(errs...))
	equal(t, "ids", ids[1:], ids[:3])
}

func TestTakeRefusals(t *testing.T) {
	repo := repository(t, oneCommit+"echo out >.gitignore; mkdir -p out/in; touch out/x out/in/x")
	for _, dir := range []string{t.TempDir(), repo + "/out", repo + "/out/in"} {
		if _, err := newSession(t, dir).Take(ctx); !errors.Is(err, ErrNoRepository) {
			t.Errorf("%s: got %v", dir, err)
		}
	}

	s := newSession(t, repo+"/sub")
	s.checkpoint()
	sh(t, repo, "git rm -rq --cached sub; echo sub >>.gitignore")
	_, err := s.Take(ctx)
	equal(t, "in a folder that has become ignored", err, ErrNoRepository)

	s = newSession(t, repo)
	_, err = s.PlanUndo(ctx, []Turn{{Before: "--help", After: s.checkpoint()}})
	refused(t, err, "checkpoint of that turn is missing")

	for i := range maxUntrackedTotal/maxUntrackedSize + 1 {
		name := filepath.Join(repo, "sparse"+string(rune('一'+i)))
		check(t, errors.Join(os.WriteFile(name, nil, 0o600), os.Truncate(name, maxUntrackedSize)))
	}
	_, err = s.Take(ctx)
	refused(t, err, ".gitignore")

	t.Setenv("PATH", "")
	_, err = s.Take(ctx)
	refused(t, err, "git is not installed")
}
