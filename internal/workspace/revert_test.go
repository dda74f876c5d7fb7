//go:build unix

package workspace

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tasuki/internal/chat"
)

func fileOf(files []chat.FileDiff, path string, hunk int) Revert {
	return Revert{path, files[slices.IndexFunc(files, func(f chat.FileDiff) bool { return f.Path == path })].Checksum(), hunk}
}

func TestAHunkIsTakenBackAroundALaterEdit(t *testing.T) {
	s := newSession(t, repository(t, "seq 30 >a; commit"))
	turn := s.turn("claude", "sed -i 's/^2$/two/; s/^29$/nine/' a; echo new >b")
	files := s.diff(turn).Files
	s.user("sed -i '10i mine' a")
	revert := func(r Revert) (int64, error) {
		plan, err := s.since(turn).PlanRevert(ctx, r)
		if err != nil {
			return 0, err
		}
		return s.apply(plan), nil
	}
	undo, err := revert(fileOf(files, "a", 2))
	check(t, err)
	equal(t, "its words", sh(t, s.dir, "grep -v '^[0-9]' a | xargs"), "two mine")
	_, err = revert(fileOf(files, "a", 1))
	refused(t, err, "open /diff again")
	s.redo(undo)
	equal(t, "its words after a redo", sh(t, s.dir, "grep -v '^[0-9]' a | xargs"), "two mine nine")

	s.user("sed -i 's/^two$/2!/' a; echo mine >>b")
	_, err = revert(fileOf(s.diff(turn).Files, "a", 0))
	refused(t, err, "edited since")
	_, err = revert(fileOf(s.diff(turn).Files, "b", 0))
	check(t, err)
	equal(t, "the new file", sh(t, s.dir, "cat b"), "mine")
}

func TestAnUncommittedFileIsTakenBackAndBroughtBack(t *testing.T) {
	s := newSession(t, repository(t, `git config core.autocrlf true; printf '1\r\n2\r\n' >crlf; printf '\0a' >bin; printf x >run; chmod +x run; ln -s run link; commit`))
	before := contents(t, s.dir)
	s.user(`printf '1\r\n3\r\n' >crlf; printf '\0b' >bin; rm run link; echo new >new`)
	changed := contents(t, s.dir)
	head, err := Head(ctx, s.dir)
	check(t, err)
	files, err := head.Changes(ctx, 0)
	check(t, err)
	var undos []int64
	for _, file := range files {
		plan, err := s.PlanRevert(ctx, head, Revert{file.Path, file.Checksum(), len(file.Hunks())})
		check(t, err)
		undos = append(undos, s.apply(plan))
	}
	sameContents(t, "the files", contents(t, s.dir), before)
	for _, undo := range undos {
		s.redo(undo)
	}
	sameContents(t, "the files after the redos", contents(t, s.dir), changed)
}

func TestReversingEveryHunkGivesTheOldText(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "", "@@ -1 +1 @@", "-", "c\r", `\`}), 0, 25).Draw(t, "lines"), "\n")
	})
	check(t, s.withStore(ctx, func() error {
		rapid.Check(t, func(t *rapid.T) {
			old, now := text.Draw(t, "old"), text.Draw(t, "now")
			from, _ := s.folder.store.put("blob", []byte(old))
			to, _ := s.folder.store.put("blob", []byte(now))
			diffs := []fileDiff{{spans: []change{{From: version{0o644, from}, To: version{0o644, to}}}}}
			check(t, s.folder.store.compare(ctx, diffs))
			lines := slices.Collect(strings.Lines(now))
			for _, hunk := range slices.Backward(diffs[0].Hunks()) {
				lines, _ = reverse(lines, hunk)
			}
			equal(t, "the text", strings.Join(lines, ""), old)
		})
		return nil
	}))
}

func TestAWideChangeComparesOnlyItsFirstFiles(t *testing.T) {
	repo := repository(t, "for n in 1 2 3; do echo 1 >t$n; done; commit")
	for n := range 3 {
		check(t, os.WriteFile(fmt.Sprint(repo, "/t", n+1), []byte("2\n"), 0o600))
	}
	sh(t, repo, "echo 1 >a; echo 1 >z")
	head, err := Head(ctx, repo)
	check(t, err)
	files, err := head.Changes(ctx, 2)
	check(t, err)
	var pending []string
	for _, file := range files {
		pending = append(pending, fmt.Sprint(file.Path, " ", file.Pending, " ", file.Diff != ""))
	}
	equal(t, "the files", pending, []string{"a false true", "t1 false true", "t2 false true", "t3 true false", "z true false"})
}
