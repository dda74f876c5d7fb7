package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"tasuki/internal/i18n"
)

// Apply carries out a plan, leaving the steps marked EditedSince unless
// includeEdited is set. It touches nothing if one of its paths has changed
// since the plan was made.
//
// It returns a checkpoint of the result, also when it fails part of the way. To
// redo, undo Turn{Before: plan.Now, After: after}.
func (c *Checkpoints) Apply(ctx context.Context, plan Plan, includeEdited bool) (after string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, err := c.take(ctx)
	if err != nil {
		return "", err
	}
	steps := slices.DeleteFunc(slices.Clone(plan.Steps), func(step Step) bool { return step.EditedSince && !includeEdited })
	deleted := deletions(steps)
	stays := func(path string) bool { return deleted[path].Path == "" }
	for _, step := range steps {
		if f, _ := now.find(step.Path); f.state() != step.now || slices.ContainsFunc(c.obstacles(step), stays) {
			return "", i18n.CheckpointPathChanged.Err(step.Path)
		}
	}
	ctx = context.WithoutCancel(ctx) // half an undo is of use to nobody
	err = c.change(ctx, steps)
	result, takeErr := c.take(ctx)
	if takeErr != nil {
		return "", errors.Join(err, takeErr)
	}
	return result.id, err
}

func (c *Checkpoints) change(ctx context.Context, steps []Step) error {
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	deleted := deletions(steps)
	defer removeEmptyParents(root, deleted) // last, so that a folder that is filled again stays the same folder
	for name := range deleted {
		if err := root.Remove(name); err != nil {
			return i18n.CheckpointRestoreFailed.Err(name, err)
		}
	}
	steps, objects := writes(steps)
	return c.store.read(ctx, objects, func(i int, size int64, content io.Reader) error {
		if content == nil {
			return i18n.CheckpointContentLost.Err(steps[i].Path)
		}
		if err := putBack(root, steps[i], size, content); err != nil {
			return i18n.CheckpointRestoreFailed.Err(steps[i].Path, err)
		}
		return nil
	})
}

// putBack replaces a path by a rename, which follows no link and leaves no half-written file.
func putBack(root *os.Root, step Step, size int64, content io.Reader) error {
	folder := path.Dir(step.Path)
	if err := root.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	old, err := root.Lstat(step.Path)
	if err == nil && old.IsDir() {
		if err := removeFolders(root, step.Path); err != nil {
			return err
		}
	}
	temp := path.Join(folder, ".tasuki-"+rand.Text())
	if step.wanted.mode == modeLink {
		var target strings.Builder
		if _, err = io.CopyN(&target, content, size); err == nil {
			err = root.Symlink(target.String(), temp)
		}
	} else {
		err = writeFile(root, temp, step.permissions(old), size, content)
	}
	if err == nil && old != nil && old.Mode().IsRegular() && step.wanted.mode != modeLink {
		err = root.Chmod(temp, step.permissions(old)) // whatever the umask
	}
	if err == nil {
		err = root.Rename(temp, step.Path)
	}
	if err != nil {
		_ = root.Remove(temp)
	}
	return err
}

// permissions keeps those of the file that is replaced, but for the executable bits.
func (s Step) permissions(old fs.FileInfo) fs.FileMode {
	perm := fs.FileMode(0o666)
	if old != nil && old.Mode().IsRegular() {
		perm = old.Mode().Perm()
	}
	if s.private {
		perm &= 0o700
	}
	switch {
	case s.wanted.mode != modeExecutable:
		perm &^= 0o111
	case perm&0o100 == 0:
		perm |= perm & 0o444 >> 2
	}
	return perm
}

func writeFile(root *os.Root, name string, perm fs.FileMode, size int64, content io.Reader) error {
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = io.CopyN(out, content, size)
	return errors.Join(err, out.Close())
}

// removeFolders removes a tree of empty folders, and fails at a file.
func removeFolders(root *os.Root, name string) error {
	entries, _ := fs.ReadDir(root.FS(), name)
	for _, entry := range entries {
		if entry.IsDir() {
			_ = removeFolders(root, path.Join(name, entry.Name()))
		}
	}
	return root.Remove(name)
}

func removeEmptyParents(root *os.Root, deleted map[string]Step) {
	folders := realFolders{dir: root.Name(), known: map[string]bool{"": true}}
	for name := range deleted {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			// A file or a link may have taken the folder's place.
			if folders.lead(folder+"/") && root.Remove(folder) != nil {
				break
			}
		}
	}
}
