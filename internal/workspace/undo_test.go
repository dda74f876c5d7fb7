//go:build unix

package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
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
		"eol=crlf":            {`echo '* text eol=crlf' >.gitattributes; printf '1\r\n2\r\n' | tee a >b; commit`, "", changeFiles},
		"not UTF-8":           {`echo 1 >"$(printf 'caf\351')"; echo 1 >'"q"'`, "", `rm caf* ./*q*`},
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

			s.restart()
			undo := s.undo(turn)
			sameContents(t, "undone", contents(t, all), before)
			s.redo(undo)
			sameContents(t, "redone", contents(t, all), after)
			sameContents(t, ".git", contents(t, gitDir), internals)
		})
	}
}

func TestUndoLeavesTheUsersEditsUnlessAgreed(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	first := s.turn("claude", "echo 2 >a; echo 2 >b; echo 2 >sub/c; mkdir new; echo x >new/x")
	s.user("echo mine >>a; echo mine >between")
	s.turn("codex", "echo 3 >>a; rm sub/c")
	s.user("echo mine >>b; echo mine >later")

	equal(t, "plan", describe(s.plan(first)), []string{"restore a (edited)", "restore b (edited)", "delete new/x", "recreate sub/c"})
	s.undo(first)
	equal(t, "files", sh(t, s.dir, "echo * $(cat a b sub/c)"), "a b between later sub 2 mine 3 2 mine 1")
	s.undo(first, "b")
	equal(t, "files", sh(t, s.dir, "echo * $(cat a b sub/c)"), "a b between later sub 2 mine 3 1 1")
}

func TestOnlyWhatACallChangedIsTheAgents(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"echo 1 | tee d e f >g; commit"))
	turn := s.open("claude")
	s.user("echo mine >a; echo mine >notes; rm b; mv d d2; echo mine >e; mkdir empty")
	s.call("echo agent | tee made empty/x >>e")
	s.user("rm g")
	s.call("echo agent >f; echo mine >beside", "f")
	s.user("echo mine >sub/c")
	s.close()

	equal(t, "plan", describe(s.plan(turn)), []string{
		"restore a (not the agent's)", "recreate b (not the agent's)", "delete beside (not the agent's)", "recreate d (not the agent's)",
		"delete d2 (not the agent's)", "restore e", "delete empty/x", "restore f", "recreate g (not the agent's)", "delete made",
		"delete notes (not the agent's)", "restore sub/c (not the agent's)",
	})
	var credits []string
	for _, file := range s.diff(turn).Files {
		credits = append(credits, file.Path+":"+strings.Join(file.Agents, ""))
	}
	equal(t, "credits", strings.Join(credits, " "), "e:claude empty/x:claude f:claude made:claude a: b: beside: d: d2: e: g: notes: sub/c:")
	s.undo(turn, "notes")
	equal(t, "files", sh(t, s.dir, "echo * $(cat a e f)"), "a beside d2 e empty f sub mine mine 1")
}

func TestWhatIsSavedWhileACallWaitsForTheUserIsNotItsWork(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	turn := s.open("codex")
	check(t, s.StartCall(ctx, Call{ID: "call"}))
	check(t, s.EndCall(ctx, "call", time.Now(), false))
	s.user("echo mine >a; rm b")
	s.call("touch made")
	s.close()
	equal(t, "default", s.plan(turn).Default(), []string{"made"})
}

func TestCallsThatAreSeenOnlyOnceTheyRun(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"echo .env >.gitignore; echo 1 >.env"))
	turn := s.open("other")
	s.user("echo mine >mine")
	time.Sleep(noticeLag)
	sh(t, s.dir, "echo 2 | tee a b >.env")
	for _, call := range []Call{{"edit", []string{"b", ".env"}, time.Now()}, {"command", nil, time.Now()}} {
		check(t, s.StartCall(ctx, call))
		check(t, s.EndCall(ctx, call.ID, time.Now(), true))
	}
	s.close()
	equal(t, "plan", describe(s.plan(turn)), []string{"restore a", "restore b", "delete mine (not the agent's)", "ignored: .env"})
}

func TestATurnThatWasNeverClosedDoesNotReachIntoTheFuture(t *testing.T) {
	for name, end := range map[string]func(*session){
		"killed": (*session).restart,
		"the last checkpoint failed": func(s *session) {
			sh(s.t, s.dir, "mv .git ../aside")
			_, err := s.CloseTurn(ctx, time.Now())
			refused(s.t, err, "not part of a git repository")
			sh(s.t, s.dir, "mv ../aside .git")
		},
	} {
		for _, goesOn := range []bool{false, true} {
			t.Run(fmt.Sprint(name, goesOn), func(t *testing.T) {
				s := newSession(t, repository(t, oneCommit))
				turn := s.open("grok")
				s.call("echo agent >a; echo agent >made")
				check(t, s.StartCall(ctx, Call{ID: "cut off"}))
				sh(t, s.dir, "echo agent >b")
				end(s)
				s.user("echo day >work; echo day >>made; rm sub/c")
				if goesOn {
					s.turn("grok", "true")
				}
				plan := s.plan(turn)
				equal(t, "plan", describe(plan), []string{
					"restore a", "restore b (not the agent's)", "delete made (edited)", "recreate sub/c (not the agent's)", "delete work (not the agent's)",
				})
				equal(t, "it is known to be unfinished", plan.Unfinished, true)
				s.apply(plan, "b")
				equal(t, "files", sh(t, s.dir, "echo * $(cat a b)"), "a b made sub work 1 1")
			})
		}
	}
}

func TestTheDefaultNeverRemovesTheOnlyCopy(t *testing.T) {
	const ignored = oneCommit + "printf '.env\\nbuild/\\n' >.gitignore; commit; echo secret >.env; mkdir build; echo kept >build/x; echo far >../far\n"
	for script, want := range map[string][]string{
		"mv .env .env.bak":                     {"delete .env.bak (only copy)", "ignored: .env"},
		"cp .env saved; rm .env":               {"delete saved (only copy)", "ignored: .env"},
		"tar cf build.tar build; rm -r build":  {"delete build.tar (only copy)", "ignored: build/"},
		"mv .env a":                            {"restore a (only copy)", "ignored: .env"},
		"mv build/x x; touch made":             {"delete made", "delete x (only copy)"},
		"mv ../far near; echo more >>near":     {"delete near (only copy)"},
		"mv a a2; echo more >>a2; mv sub sub2": {"recreate a", "delete a2", "recreate sub/c", "delete sub2/c"},
		"cp -p a a2":                           {"delete a2"},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			s := newSession(t, repository(t, ignored))
			equal(t, "plan", describe(s.plan(s.turn("grok", script))), want)
		})
	}
	s := newSession(t, repository(t, "echo only >a; echo other >b"))
	turn := s.turn("grok", "mv a a2; mv b b2; echo more >>b2")
	s.user("echo mine | tee a >b")
	equal(t, "with the old names taken", describe(s.plan(turn)), []string{"restore a (edited)", "delete a2 (only copy)", "restore b (edited)", "delete b2 (only copy)"})
}

func TestWhatGitDidInTheTurnKeepsTheDefaultFromTheFiles(t *testing.T) {
	const branches = oneCommit + "git checkout -qb side; echo side >b; commit; git checkout -q main; echo 2 >a; commit\n"
	for name, c := range map[string]struct {
		setup, turn string
		want        []chat.GitEvent
	}{
		"commit":         {branches, "echo 3 >a; commit", []chat.GitEvent{chat.GitCommitted}},
		"amend":          {branches, "echo 3 >a; git commit -qam x --amend", []chat.GitEvent{chat.GitCommitted}},
		"first commit":   {"", "echo 3 >a; commit", []chat.GitEvent{chat.GitCommitted}},
		"switch":         {branches, "git switch -q side", []chat.GitEvent{chat.GitSwitched}},
		"reset":          {branches, "git reset -q --hard HEAD~", []chat.GitEvent{chat.GitReset}},
		"reset in place": {branches + "echo mine >a", "git reset -q --hard", []chat.GitEvent{chat.GitReset}},
		"rebase":         {branches, "git rebase -q side", []chat.GitEvent{chat.GitRebased}},
		"merge":          {branches, "git merge -q --no-edit side", []chat.GitEvent{chat.GitMerged}},
		"stash":          {branches + "echo mine >a", "git stash -q", []chat.GitEvent{chat.GitStashed}},
		"stash pop":      {branches + "echo mine >a; git stash -q", "git stash pop -q", []chat.GitEvent{chat.GitStashed}},
		"no reflog":      {branches + "git config core.logAllRefUpdates false; rm -r .git/logs", "git reset -q --hard HEAD~", []chat.GitEvent{chat.GitReset}},
		"in a submodule": {submodule + "cd lib; echo mine >l; git stash -q", "cd lib; git stash pop -q", []chat.GitEvent{chat.GitStashed}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSession(t, repository(t, c.setup))
			plan := s.plan(s.turn("grok", c.turn))
			equal(t, "events", plan.Git, c.want)
			equal(t, "there are steps", len(plan.Steps) > 0, true)
			equal(t, "the default takes them", len(plan.Default()) > 0, c.want[0] == chat.GitCommitted)
		})
	}
}

func TestAReflogThatWasReadBeforeIsReadAgainOnceItChanges(t *testing.T) {
	const stashes = oneCommit + "for n in 2 3; do echo $n >b; git stash -q; done; git worktree add -q ../twin\n"
	for script, want := range map[string][]chat.GitEvent{
		"true":                          nil,
		"git reset -q --hard":           {chat.GitReset},
		"git stash drop -q 'stash@{1}'": {chat.GitStashed},
		"git stash clear":               {chat.GitStashed},
	} {
		for _, folder := range []string{"", "sub", "../twin"} {
			t.Run(script+" in "+folder, func(t *testing.T) {
				t.Parallel()
				s := newSession(t, filepath.Join(repository(t, stashes), folder))
				for p := (position{}); !p.moves.current || !p.stashes.current; p = s.folder.positions[""] {
					s.turn("grok", "true")
				}
				equal(t, "events", s.plan(s.turn("grok", script+"; touch made")).Git, want)
			})
		}
	}
}

func TestAnIgnoredFileThatAnEditToolChangesIsCovered(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"printf '.env*\\nbuild/\\n' >.gitignore; echo old >.env; chmod 600 .env; mkdir build; echo old >build/x"))
	want := contents(t, s.dir)
	turn := s.open("claude")
	s.call("echo new | tee .env .env.local build/x build/y ../far", ".env", s.dir+"/.env.local", "build/x", "build/y", "../far")
	s.call("echo newer >.env")
	s.close()
	s.restart()
	equal(t, "diff", s.diff(turn).Files[0].Diff, "@@ -1 +1 @@\n-old\n+newer\n")
	equal(t, "plan", describe(s.plan(turn)), []string{"restore .env", "delete .env.local", "restore build/x", "delete build/y", "outside: " + filepath.Dir(s.dir) + "/far"})
	s.undo(turn)
	sameContents(t, "undone", contents(t, s.dir), want)
}

func TestAFolderComesBackWithItsMode(t *testing.T) {
	s := newSession(t, repository(t, "mkdir -p keys/deep; echo 1 >keys/deep/k; chmod 700 keys; chmod 2750 keys/deep"))
	undo := s.undo(s.turn("grok", "rm -r keys; mkdir -m 711 new; touch new/x"))
	modes := func(names ...string) (modes []fs.FileMode) {
		for _, name := range names {
			st, _ := lstat(filepath.Join(s.dir, name))
			modes = append(modes, st.mode&^fs.ModeDir)
		}
		return modes
	}
	equal(t, "undone", modes("keys", "keys/deep", "new"), []fs.FileMode{0o700, 0o750 | fs.ModeSetgid, 0})
	s.redo(undo)
	equal(t, "redone", modes("keys", "new"), []fs.FileMode{0, 0o711})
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
	equal(t, "plan", describe(s.plan(turn)), []string{"recreate .gitignore", "delete made", "large: big"})
}

func TestUndoNeverOverwritesWhatItCannotKeep(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"echo 1 | tee notes log >grown; echo '*.o' >.gitignore"))
	turn := s.turn("grok", "echo 2 | tee notes >log; echo notes >.git/info/exclude; head -c 11000000 /dev/zero >grown; rm a; mkdir a; touch a/x.o")
	s.user("head -c 11000000 /dev/zero >log")
	equal(t, "plan", describe(s.plan(turn)), []string{"restore notes", "blocked: a", "large: grown", "large: log"})
}

func TestUndoNeverWritesThroughALink(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"mkdir other"))
	turn := s.turn("grok", "rm -r sub; echo 2 >a")
	s.user("ln -s other sub; rm a; ln -s b a")
	equal(t, "plan", describe(s.plan(turn)), []string{"restore a (edited)", "blocked: sub/c"})
	s.undo(turn, "a")
	equal(t, "files", sh(t, s.dir, "ls other; find . -type l"), "./sub")
}

func TestASwapWaitsForConsentAsAWhole(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	turn := s.turn("grok", "rm -r sub; echo 2 >sub")
	s.user("echo mine >sub")
	plan := s.plan(turn)
	equal(t, "plan", describe(plan), []string{"delete sub (edited)", "recreate sub/c (edited)"})
	refused(t, s.Apply(ctx, plan, []string{"sub/c"}, chat.Record{}, ""), "sub is in the way of sub/c")
}

func TestUndoOutlivesTheUsersObjects(t *testing.T) {
	s := newSession(t, repository(t, "echo first >a; echo second >b; commit"))
	want := contents(t, s.dir)
	turn := s.turn("grok", "echo 2 >a; mv b c")
	s.user("rm -rf .git; git init -q")
	s.undo(turn)
	sameContents(t, "undone", contents(t, s.dir), want)
}

func TestContentThatIsGoneIsNotOffered(t *testing.T) {
	s := newSession(t, repository(t, "echo first >a; commit"))
	turn := s.turn("grok", "echo 2 >a; touch made; rm -rf .git; git init -q")
	equal(t, "plan", describe(s.plan(turn)), []string{"delete made (git)", "lost: a"})
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"touch -t 202001010000 a"))
	for s.Warm(ctx); !s.last.files[0].stamp.settled(s.last.listed); {
		s.Warm(ctx)
	}
	equal(t, "plan", describe(s.plan(s.turn("grok", "echo 2 >a; touch -t 202001010000 a"))), []string{"restore a"})
}

func TestCheckpointsAfterAPowerCut(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"touch .git/index.lock; echo new >n"))
	s.turn("grok", "true")
	sh(t, s.paths.Store, "touch objects/tmp_obj_1; for f in HEAD objects/??/*; do : >$f; done")
	sh(t, s.paths.Session, `printf '\n{"ref":2,"kind":"st' >>`+logFile)
	s.restart()
	s.undo(s.turn("grok", "rm n"))
	equal(t, "n", sh(t, s.dir, "cat n"), "new")
}

func TestATurnWithNoCheckpointIsNotTakenForOneWithNoChanges(t *testing.T) {
	repo := repository(t, oneCommit+"echo out >.gitignore; mkdir -p out/in; touch out/x out/in/x")
	for _, dir := range []string{t.TempDir(), repo + "/out", repo + "/out/in"} {
		if err := newSession(t, dir).OpenTurn(ctx, Turn{Ref: 1}); !errors.Is(err, ErrNoRepository) {
			t.Errorf("%s: got %v", dir, err)
		}
	}
	s := newSession(t, repo)
	for i := range maxUntrackedTotal/maxFileSize + 1 {
		name := filepath.Join(repo, "sparse"+string(rune('一'+i)))
		check(t, errors.Join(os.WriteFile(name, nil, 0o600), os.Truncate(name, maxFileSize)))
	}
	refused(t, s.OpenTurn(ctx, Turn{Ref: 1}), ".gitignore")
	s.call("echo 2 >a")
	s.close()
	plan := s.plan(0)
	equal(t, "steps, unchecked, cause", []any{len(plan.Steps), plan.Unchecked, strings.Contains(plan.Failure, ".gitignore")}, []any{0, true, true})
	t.Setenv("PATH", "")
	refused(t, s.OpenTurn(ctx, Turn{Ref: 2}), "git is not installed")
}
