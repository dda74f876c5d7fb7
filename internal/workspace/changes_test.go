//go:build unix

package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"tasuki/internal/chat"
)

func TestDiffShowsOnlyWhatTheTurnsChanged(t *testing.T) {
	s := newSession(t, repository(t, oneCommit+"echo '* -diff' >.gitattributes"))
	first := s.turn("claude", `echo 2 >a; echo 2 >b; printf '\0' >bin; echo x >temp; printf 新 >請求`)
	idle := s.turn("grok", "")
	s.user("echo mine >b; echo mine >mine")
	s.turn("codex", "echo 3 >a; echo 3 >b; rm temp sub/c")

	got := s.diff(first).Files
	both := []string{"claude", "codex"}
	equal(t, "diff", got, []chat.FileDiff{
		{FileChange: chat.FileChange{Path: "a", Diff: "@@ -1 +1 @@\n-1\n+3\n"}, Agents: both},
		{FileChange: chat.FileChange{Path: "b", Diff: "@@ -1 +1 @@\n-1\n+2\n@@ -1 +1 @@\n-mine\n+3\n"}, Agents: both},
		{FileChange: chat.FileChange{Path: "bin"}, Agents: both[:1], Binary: true, Created: true},
		{FileChange: chat.FileChange{Path: "sub/c", Diff: "@@ -1 +0,0 @@\n-1\n"}, Agents: both[1:], Deleted: true},
		{FileChange: chat.FileChange{Path: "請求", Diff: "@@ -0,0 +1 @@\n+新\n\\ No newline at end of file\n"}, Agents: both[:1], Created: true},
	})
	none, err := s.since(idle).Only(idle).Diff(ctx, 0)
	check(t, err)
	equal(t, "diff of an idle turn", none, chat.Diff{})
}

func TestRunsOfGitDoNotGrowWithTheTurns(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	for range 5 {
		s.turn("grok", "echo more >>a")
	}
	bin := t.TempDir()
	sh(t, bin, `printf '#!/bin/sh\necho >>"%s/runs"\nexec "%s" "$@"\n' "$PWD" "$(command -v git)" >git; chmod +x git`)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	runs := func() string { return sh(t, bin, "wc -l <runs; rm runs") }

	s.Warm(ctx)
	equal(t, "runs for a warm checkpoint", runs(), "2")
	for _, since := range []int64{s.seq, 0} {
		s.diff(since)
		equal(t, "runs for a diff", runs(), "2")
	}
}

func TestUncommitted(t *testing.T) {
	for name, c := range map[string]struct {
		setup, folder string
		want          []string
	}{
		"clean but touched": {oneCommit + "touch -t 202001010000 a", "", nil},
		"no commit yet":     {"echo 1 >a; git add a; echo 1 >b", "", []string{"a +1 -0", "b +1 -0"}},
		"every kind": {
			oneCommit + `echo 2 >a; git add a; echo 3 >>a; rm b sub/c; ln -s a sub/c; printf '\0' >bin; echo x >.git/info/exclude; echo 1 >x`,
			"", []string{"a +2 -1", "b +0 -1", "bin +0 -0", "sub/c +1 -1"},
		},
		"merge in progress": {midMerge, "", []string{"a +4 -0"}},
		"subfolder":         {oneCommit + "echo 2 | tee a sub/c >sub/d", "sub", []string{"c +1 -1", "d +1 -0"}},
		"autocrlf":          {oneCommit + `git config core.autocrlf true; printf '1\r\n2\r\n' >a`, "", []string{"a +1 -0"}},
		"odd names": {
			oddNames + `echo 1 >"./$n"; done; commit; ` + oddNames + `echo 'diff --git a a' >>"./$n"; done`,
			"", []string{"* +1 -0", "-rf +1 -0", ":(top)x +1 -0", "a b +1 -0", "new\nline +1 -0", `q"\ +1 -0`, "請求書.txt +1 -0"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := repository(t, c.setup)
			internals := contents(t, repo+"/.git")
			got, err := uncommitted(filepath.Join(repo, c.folder))
			check(t, err)
			equal(t, "changes", summary(got), c.want)
			sameContents(t, ".git", contents(t, repo+"/.git"), internals)
		})
	}
	if _, err := uncommitted(t.TempDir()); !errors.Is(err, ErrNoRepository) {
		t.Errorf("outside git: got %v", err)
	}
}

func TestLookingRunsNothingOfTheRepository(t *testing.T) {
	repo := repository(t, oneCommit+`
		printf '#!/bin/sh\ntouch "%s/ran"; cat\n' "$PWD" >.git/spy; chmod +x .git/spy; mkdir -p .git/hooks
		for hook in post-index-change reference-transaction; do cp .git/spy .git/hooks/$hook; done
		echo '* filter=x=y diff=x' >.gitattributes; git config filter.x=y.required true
		for key in core.fsmonitor filter.x=y.clean filter.x=y.process diff.x.textconv diff.external; do git config $key .git/spy; done`)
	s := newSession(t, repo)
	turn := s.turn("grok", "echo 2 >a")
	s.diff(turn)
	_, filesErr := Files(ctx, repo)
	changes, err := uncommitted(repo)
	check(t, errors.Join(filesErr, err))
	equal(t, "changes", summary(changes), []string{".gitattributes +1 -0", "a +1 -1"})
	s.undo(turn)
	equal(t, "a program ran", exists(repo+"/ran"), false)
}

func TestBranch(t *testing.T) {
	repo := repository(t, "")
	equal(t, "with no commit", Branch(ctx, repo), "main")
	sh(t, repo, oneCommit+"git checkout -qb 修正/a; git tag 修正/a")
	t.Setenv("GIT_DIR", repository(t, "")+"/.git")
	equal(t, "in a subfolder", Branch(ctx, repo+"/sub"), "修正/a")
	equal(t, "outside git", Branch(ctx, t.TempDir()), "")
	hash := sh(t, repo, "git checkout -q --detach; git rev-parse --short HEAD")
	equal(t, "detached", Branch(ctx, repo), hash)
}

func TestFiles(t *testing.T) {
	repo := repository(t, submodule+"rm b; echo '*.o' >.git/info/exclude; touch x.o lib/x.o sub/日本")
	plain := t.TempDir()
	sh(t, plain, "mkdir -p .cache node_modules d/e; touch .env .cache/x node_modules/x d/e/f; ln -s . loop")
	for dir, want := range map[string][]string{
		repo:          {".gitmodules", "a", "lib/.gitignore", "lib/l", "sub/c", "sub/日本"},
		repo + "/sub": {"c", "日本"},
		plain:         {".env", "d/e/f", "loop"},
	} {
		got, err := Files(ctx, dir)
		check(t, err)
		equal(t, dir, got, want)
	}
}

func uncommitted(dir string) (changes []chat.FileChange, err error) {
	head, err := Head(ctx, dir)
	if err != nil {
		return nil, err
	}
	files, err := head.Changes(ctx, 0)
	for _, file := range files {
		changes = append(changes, file.FileChange)
	}
	return changes, err
}
