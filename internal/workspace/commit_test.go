//go:build unix

package workspace

import (
	"fmt"
	"testing"
)

func checkoutOf(dir string) Checkout { return Checkout{Project: dir, Dir: dir} }

func TestACommitTakesOnlyWhatIsTicked(t *testing.T) {
	repo := repository(t, oneCommit+`echo staged >b; git add b; echo more >>b; echo 2 >a; echo 1 >'*'; echo 1 >other; rm sub/c
		mkdir -p .git/hooks; printf '#!/bin/sh\n[ -e ok ] || { echo not-yet; exit 1; }\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	status := func() string { return sh(t, repo, "git status --porcelain") }
	before, c := status(), checkoutOf(repo)
	_, err := c.Commit(ctx, []string{"a", "*", "sub/c"}, "--amend")
	refused(t, err, "not-yet")
	equal(t, "the status after a refusal", status(), before)

	sh(t, repo, "touch ok")
	_, err = c.Commit(ctx, []string{"a", "*", "sub/c"}, "--amend\n\n# kept")
	check(t, err)
	equal(t, "the commit", sh(t, repo, "git show --format=%B --name-status --no-renames | xargs"), "--amend # kept A * M a D sub/c")
	equal(t, "the status", status(), "MM b\n?? ok\n?? other")
}

func TestACommitIsSignedAsTheUsersAre(t *testing.T) {
	repo := repository(t, oneCommit+`echo 2 >a; git config commit.gpgSign true; git config gpg.program "$PWD/.git/sign"
		printf '#!/bin/sh\ncat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo made-up-signature\n' >.git/sign; chmod +x .git/sign`)
	_, err := checkoutOf(repo).Commit(ctx, []string{"a"}, "Sign")
	check(t, err)
	equal(t, "its signature", sh(t, repo, "git cat-file commit HEAD | grep gpgsig"), "gpgsig made-up-signature")
}

func TestAPushNeverForcesAndNeverGoesToTheTrackedBase(t *testing.T) {
	repo := repository(t, oneCommit+`git init -q --bare .git/remote; git remote add origin "$PWD/.git/remote"; git push -q origin main
		git switch -qc work --track origin/main; git config push.default upstream; git config remote.origin.push '+refs/heads/*'; echo 2 >a; commit`)
	c := checkoutOf(repo)
	up, err := c.Upstream(ctx)
	check(t, err)
	equal(t, "the upstream", up, Upstream{Local: "work", Remote: "origin", Default: "main", Guessed: true})
	from, err := c.ForkPoint(ctx, up, up.Default, false)
	check(t, err)
	equal(t, "the base", from.Name+" "+from.Commit, "origin/main "+sh(t, repo, "git rev-parse main"))
	check(t, c.Push(ctx, up))
	pushed := sh(t, repo, "git -C .git/remote rev-parse main work")
	equal(t, "the remote", pushed, sh(t, repo, "git rev-parse main work"))

	sh(t, repo, "git commit -q --amend -m other")
	refused(t, c.Push(ctx, up), "git pull --rebase origin work")
	equal(t, "the remote after a refusal", sh(t, repo, "git -C .git/remote rev-parse main work"), pushed)
	equal(t, "a free name", c.FreeBranch(ctx, "work"), "work-2")
}

func TestAForksOwnerNamesItsBranch(t *testing.T) {
	repo := repository(t, oneCommit+"git remote add origin git@example.com:me/shop.git; git remote add upstream https://example.com/them/shop")
	up, err := checkoutOf(repo).Upstream(ctx)
	check(t, err)
	equal(t, "the owner", fmt.Sprint(up.Owner, " ", up.Fork), "me true")
}

func TestACommitUntracksAFileThatStaysOnDisk(t *testing.T) {
	repo := repository(t, oneCommit+"git rm -q --cached a; echo a >.gitignore")
	_, err := checkoutOf(repo).Commit(ctx, []string{"a", ".gitignore"}, "Untrack")
	check(t, err)
	equal(t, "the commit, the status and the file", sh(t, repo, "(git show --format= --name-status --no-renames; git status --porcelain; ls a) | xargs"), "A .gitignore D a a")
}

func TestACommitEndsAMerge(t *testing.T) {
	repo := repository(t, oneCommit+`git switch -qc other; echo theirs >a; echo theirs >b; echo 1 >new; commit
		git switch -q main; echo ours >a; echo ours >b; commit; git merge other >/dev/null || true; echo both >a; echo ours >b; echo 1 >mine`)
	c := checkoutOf(repo)
	_, err := c.Commit(ctx, []string{"a"}, "Merge")
	refused(t, err, "tick these too: new")
	_, err = c.Commit(ctx, []string{"a", "new"}, "Merge")
	check(t, err)
	equal(t, "the parents, the file and the status", sh(t, repo, "(git show -s --format=%p | wc -w; git show HEAD:a; git status --porcelain) | xargs"), "2 both ?? mine")
}

func TestTheFirstCommitOfARepository(t *testing.T) {
	repo := repository(t, "echo 1 >a; echo 2 >b; git add b")
	_, err := checkoutOf(repo).Commit(ctx, []string{"a"}, "Begin")
	check(t, err)
	equal(t, "the files and the status", sh(t, repo, "(git ls-tree --name-only HEAD; git status --porcelain) | xargs"), "a A b")
}

func TestAFileThatHasBecomeAFolderBringsNothingUnticked(t *testing.T) {
	repo := repository(t, oneCommit+"cd sub; rm c; mkdir c; echo 1 >c/new; echo KEY=1 >c/.env; echo 2 >../a; git add ../a")
	_, err := checkoutOf(repo+"/sub").Commit(ctx, []string{"c", "c/new"}, "Split")
	check(t, err)
	equal(t, "the commit and the status", sh(t, repo, "(git show --format= --name-status --no-renames; git status --porcelain) | xargs"), "D sub/c A sub/c/new M a ?? sub/c/.env")
}

func TestABranchThatExistsIsRefusedAsSuch(t *testing.T) {
	err := checkoutOf(repository(t, oneCommit+"git branch taken")).NameBranch(ctx, "taken")
	refused(t, err, "the branch taken already exists")
}
