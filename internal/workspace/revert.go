package workspace

import (
	"bytes"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A Revert names one file of a diff, or one hunk of it, to be taken back.
type Revert struct {
	Path string
	Sum  uint64 // of the FileDiff that the user saw
	Hunk int    // counted from 1; 0 is the whole file
}

var errDiffChanged = i18n.ReviewStale.Err()

// PlanRevert makes an undo of a part of the Diff.
func (h History) PlanRevert(ctx context.Context, r Revert) (plan Plan, err error) {
	files := slices.DeleteFunc(slices.Concat(h.files()), func(d fileDiff) bool { return d.Path != r.Path })
	err = h.c.withStore(ctx, func() error {
		if err := h.c.folder.store.compare(ctx, files); err != nil {
			return err
		}
		i := slices.IndexFunc(files, func(d fileDiff) bool { return d.Checksum() == r.Sum })
		if i < 0 {
			return errDiffChanged
		}
		spans := files[i].spans
		plan, err = h.c.folder.planRevert(ctx, files[i].FileDiff, r, func(now version) (version, bool, error) {
			return spans[0].From, len(spans) == 1 && now == spans[0].To, nil
		})
		return err
	})
	plan.folders = h.foldersBefore()
	return plan, err
}

// PlanRevert makes an undo of a part of the changes since a baseline.
func (c *Checkpoints) PlanRevert(ctx context.Context, b Baseline, r Revert) (plan Plan, err error) {
	files, err := b.Changes(ctx, 0, r.Path)
	if err != nil {
		return plan, err
	}
	i := slices.IndexFunc(files, func(d chat.FileDiff) bool { return d.Checksum() == r.Sum })
	if i < 0 {
		return plan, errDiffChanged
	}
	err = c.withStore(ctx, func() error {
		plan, err = c.folder.planRevert(ctx, files[i], r, func(now version) (version, bool, error) {
			was, err := b.version(ctx, c.folder.store, r.Path, now.Mode)
			return was, true, err
		})
		return err
	})
	return plan, err
}

// version stores a file as a checkout of the baseline would write it, with the permissions that it has now.
func (b Baseline) version(ctx context.Context, s *store, path string, perm fs.FileMode) (v version, err error) {
	g := reader(b.Dir).with("--literal-pathspecs")
	listed, err := g.run(ctx, "ls-tree", b.Commit, "--", path)
	if listed == "" {
		return v, err
	}
	v.Mode = perm.Perm() &^ 0o111
	if v.Mode == 0 {
		v.Mode = 0o644
	}
	switch mode, _, _ := strings.Cut(listed, " "); mode {
	case symlinkMode:
		v.Mode = fs.ModeSymlink
	case executableMode:
		v.Mode = executable(v.Mode)
	}
	var content bytes.Buffer
	if err := g.stream(ctx, &content, "cat-file", "--filters", b.Commit+":./"+path); err != nil {
		return v, err
	}
	v.Object, err = s.put("blob", content.Bytes())
	return v, err
}

// planRevert puts the whole earlier version back where that loses nothing else, and otherwise reverses hunks.
// The function earlier returns that version, and reports whether the diff is all that separates it from now.
func (f *folder) planRevert(ctx context.Context, d chat.FileDiff, r Revert, earlier func(now version) (v version, exact bool, err error)) (Plan, error) {
	files, err := f.current(ctx, map[string]version{r.Path: {}})
	now, _ := find(files, r.Path)
	hunks := d.Hunks()
	switch {
	case err != nil:
		return Plan{}, err
	case now.leftOut != "":
		return Plan{}, i18n.ReviewNotKept.Err(r.Path)
	case r.Hunk > len(hunks) || r.Hunk < 0:
		return Plan{}, errDiffChanged
	}
	step := Step{UndoStep: chat.UndoStep{Path: r.Path}, now: now.version()}
	exact := false
	if r.Hunk == 0 || len(hunks) == 1 && (d.Created || d.Deleted) {
		step.wanted, exact, err = earlier(step.now)
	} else {
		hunks = hunks[r.Hunk-1 : r.Hunk]
	}
	if !exact && err == nil {
		step.wanted, err = f.withoutHunks(step, hunks)
	}
	return Plan{Steps: []Step{step}}, err
}

func (f *folder) withoutHunks(step Step, hunks []string) (v version, err error) {
	text, isText := readText(filepath.Join(f.dir, step.Path))
	lines, fits := slices.Collect(strings.Lines(text)), isText && len(hunks) > 0
	for _, hunk := range slices.Backward(hunks) {
		if fits {
			lines, fits = reverse(lines, hunk)
		}
	}
	if !fits {
		return v, i18n.ReviewEditedSince.Err(step.Path)
	}
	v.Mode = step.now.Mode
	v.Object, err = f.store.put("blob", []byte(strings.Join(lines, "")))
	return v, err
}

// reverse takes a hunk out of a file's lines: at its own place, or else at the only one that fits.
func reverse(lines []string, hunk string) (result []string, fits bool) {
	start, before, after := parseHunk(hunk)
	sameLine := func(a, b string) bool { return strings.TrimRight(a, "\r\n") == strings.TrimRight(b, "\r\n") }
	var places []int
	for at := 0; at+len(after) <= len(lines); at++ {
		if slices.EqualFunc(lines[at:at+len(after)], after, sameLine) {
			places = append(places, at)
		}
	}
	if slices.Contains(places, start) {
		places = []int{start}
	}
	if len(places) != 1 {
		return nil, false
	}
	at := places[0]
	comparedWithLF := len(after) > 0 && strings.HasSuffix(lines[at], "\r\n") && !strings.HasSuffix(after[0], "\r\n")
	if comparedWithLF { // Git has converted the file's line ends for the diff, so they are converted back.
		for i, line := range before {
			before[i] = strings.Replace(line, "\n", "\r\n", 1)
		}
	}
	return slices.Replace(lines, at, at+len(after), before...), true
}

// parseHunk returns the index of a hunk's first line in the new file, and its lines as they were and are.
func parseHunk(hunk string) (start int, before, after []string) {
	header, body, _ := strings.Cut(hunk, "\n")
	_, number, _ := strings.Cut(header, " +")
	start, _ = strconv.Atoi(number[:max(strings.IndexAny(number, ", "), 0)])
	lines := slices.Collect(strings.Lines(body))
	for i, line := range lines {
		text := line[1:]
		if i+1 < len(lines) && strings.HasPrefix(lines[i+1], noNewline[:1]) {
			text = strings.TrimSuffix(text, "\n")
		}
		if line[0] == ' ' || line[0] == '-' {
			before = append(before, text)
		}
		if line[0] == ' ' || line[0] == '+' {
			after = append(after, text)
		}
	}
	return max(start-1, 0), before, after
}
