//go:build unix

package workspace

import (
	"path/filepath"
	"testing"

	"tasuki/internal/fspath"
)

// stored returns the bytes of all files below a folder.
func stored(t *testing.T, dir string) (total int64) {
	for _, path := range filesBelow(dir, ".") {
		st, _ := lstat(filepath.Join(dir, path))
		total += st.size
	}
	t.Logf("%s holds %d bytes", filepath.Base(dir), total)
	return total
}

const noise = "noise() { head -c $1 /dev/urandom | base64 >$2; }\n"

func TestCheckpointsCostWhatChanged(t *testing.T) {
	for name, c := range map[string]struct {
		setup, turn string
		copied      bool // the first session has to keep a copy
	}{
		"committed":        {setup: "noise 500000 a; commit"},
		"a submodule":      {setup: "git init -q ../lib; (cd ../lib; noise 500000 l; commit); git submodule -q add ../lib lib; commit"},
		"eol=crlf":         {setup: "echo '* text eol=crlf' >.gitattributes; noise 500000 a; commit; rm a; git checkout -q a"},
		"many folders":     {setup: "for d in $(seq 300); do mkdir $d; echo $d >$d/f; done; commit"},
		"large, filtered":  {setup: "echo '* filter=f' >.gitattributes; git config filter.f.clean cksum; noise 8000000 a; commit"},
		"large, and grows": {setup: "head -c 11000000 /dev/zero >a; commit", turn: "noise 500000 more; cat more >>a; rm more"},
		"untracked":        {setup: "noise 500000 a", copied: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo, data := repository(t, noise+c.setup), fspath.Real(t.TempDir())
			sessionIn(t, data, repo).turn("grok", noise+c.turn)
			first := stored(t, data)
			equal(t, "the first session is costly", first > 50_000, c.copied)
			sessionIn(t, data, repo).turn("grok", noise+c.turn)
			equal(t, "the second adds little", stored(t, data)-first < 5000, true)
		})
	}
}

func TestASweepFreesWhatOnlyADeletedSessionUsed(t *testing.T) {
	repo, data := repository(t, noise+"noise 100000 shared"), fspath.Real(t.TempDir())
	kept, deleted := sessionIn(t, data, repo), sessionIn(t, data, repo)
	want := contents(t, repo)
	deleted.undo(deleted.turn("grok", noise+"noise 1000000 large"))
	turn := kept.open("grok") // A turn that is under way needs all that it has seen.
	sweep := func(sessions ...string) int64 {
		check(t, Sweep(ctx, kept.paths.Store, func() ([]string, error) { return sessions, nil }))
		return stored(t, filepath.Dir(kept.paths.Store))
	}
	equal(t, "both are kept", sweep(kept.paths.Session, deleted.paths.Session) > 1_000_000, true)
	equal(t, "one is freed", sweep(kept.paths.Session) < 200_000, true)
	kept.call("rm shared")
	kept.close()
	kept.undo(turn)
	sameContents(t, "undone", contents(t, repo), want)
	equal(t, "with no session left", sweep(), 0)
}

func TestTheDataFolderIsNeverCheckpointed(t *testing.T) {
	home := repository(t, oneCommit+"mkdir -p .data/sessions/other .cli; echo 1 >.data/sessions/other/journal; commit")
	s := sessionIn(t, home+"/.data", home)
	s.paths.Skipped = []string{home + "/.cli"}
	turn := s.open("grok")
	s.call("echo 2 | tee a .cli/history .data/new >>.data/sessions/other/journal")
	s.call("echo 3 >.data/new", ".data/new")
	s.close()
	equal(t, "plan", describe(s.plan(turn)), []string{"restore a", "outside: " + home + "/.data/new"})

	equal(t, "a folder inside it", sessionIn(t, home+"/.data", home+"/.data/sessions").OpenTurn(ctx, Turn{Ref: 1}), ErrNoRepository)
	w, err := AddWorktree(ctx, home, home+"/.data/worktrees/w", "w", nil)
	check(t, err)
	s = sessionIn(t, home+"/.data", w.Dir)
	turn = s.open("grok")
	s.call("echo 2 >a", "a")
	equal(t, "its own worktree", describe(s.plan(turn)), []string{"restore a"})
}
