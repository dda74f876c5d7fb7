package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"tasuki/internal/i18n"
)

// tempName is where a file is written before it takes its place. The name is
// fixed, so that finishing an undo removes what a kill has left.
const tempName = ".tasuki-undo"

// apply makes each of the changes whose path is still as the change found it,
// so it can be run again. The folders are those that the result is to have.
func (f *folder) apply(ctx context.Context, changes []change, folders []folderMode) error {
	expected := map[string]version{}
	for _, c := range changes {
		expected[string(c.Path)] = c.From
	}
	now, err := f.current(ctx, expected)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	w := restorer{root, map[string]fs.FileMode{}, map[string]fs.FileMode{}}
	defer w.setModes()
	for _, folder := range folders {
		w.folders[string(folder.Path)] = folder.Mode
	}
	defer w.removeEmptyParents(changes) // Last, so that a folder that is filled again stays the same folder.

	var writes []change
	var objects []string
	for _, c := range changes {
		switch found, _ := find(now, string(c.Path)); {
		case found.version() != c.From || found.leftOut != "":
		case !c.To.absent():
			writes, objects = append(writes, c), append(objects, c.To.Object.String())
		default:
			if err := root.Remove(string(c.Path)); err != nil {
				return i18n.CheckpointRestoreFailed.Err(c.Path, err)
			}
		}
	}
	return f.store.read(ctx, objects, func(i int, size int64, content io.Reader) error {
		if content == nil {
			return i18n.CheckpointContentLost.Err(writes[i].Path)
		}
		if err := w.putBack(string(writes[i].Path), writes[i].To.Mode, size, content); err != nil {
			return i18n.CheckpointRestoreFailed.Err(writes[i].Path, err)
		}
		return nil
	})
}

// A restorer changes the files below a root.
type restorer struct {
	root    *os.Root
	folders map[string]fs.FileMode // The folders that the result is to have.
	made    map[string]fs.FileMode // The ones among them that had to be made again.
}

// setModes gives the folders that were brought back their modes, now that they are filled.
func (r restorer) setModes() {
	for folder, mode := range r.made {
		_ = r.root.Chmod(folder, mode) // makeParents has shown that it can.
	}
}

// putBack replaces a path by a rename, which follows no link and leaves no half-written file.
func (r restorer) putBack(name string, mode fs.FileMode, size int64, content io.Reader) error {
	if err := r.makeParents(name); err != nil {
		return err
	}
	if old, err := r.root.Lstat(name); err == nil && old.IsDir() {
		if err := removeFolders(r.root, name); err != nil {
			return err
		}
	}
	temp := path.Join(path.Dir(name), tempName)
	_ = r.root.Remove(temp)
	err := r.create(temp, mode, size, content)
	if err == nil {
		err = r.root.Rename(temp, name)
	}
	if err != nil {
		_ = r.root.Remove(temp)
	}
	return err
}

// create makes a new file or link.
func (r restorer) create(name string, mode fs.FileMode, size int64, content io.Reader) error {
	if mode.Type() == fs.ModeSymlink {
		var target strings.Builder
		if _, err := io.CopyN(&target, content, size); err != nil {
			return err
		}
		return r.root.Symlink(target.String(), name)
	}
	if err := writeFile(r.root, name, mode, size, content); err != nil {
		return err
	}
	return r.root.Chmod(name, mode) // The umask may have taken bits away.
}

// makeParents brings back the missing folders of a path, each with the mode that it had.
func (r restorer) makeParents(name string) error {
	for folder := range parents(name) {
		if info, err := r.root.Lstat(path.Clean(folder)); err == nil && info.IsDir() {
			continue
		}
		if err := r.root.Mkdir(path.Clean(folder), 0o777); err != nil {
			return err
		}
		if mode, known := r.folders[folder]; known {
			r.made[folder] = mode
			if err := r.root.Chmod(folder, mode|0o700); err != nil { // Its owner has to be able to fill it.
				return err
			}
		}
	}
	return nil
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

// removeEmptyParents removes the folders that were made for the deleted files.
func (r restorer) removeEmptyParents(changes []change) {
	folders := newRealFolders(r.root.Name())
	for _, c := range changes {
		if !c.To.absent() {
			continue
		}
		for folder := path.Dir(string(c.Path)); folder != "."; folder = path.Dir(folder) {
			if _, wasThere := r.folders[folder+"/"]; wasThere {
				break
			}
			if !folders.leadTo(folder + "/") { // A file or a link has taken the folder's place.
				continue
			}
			if err := r.root.Remove(folder); err != nil { // The folder is not empty.
				break
			}
		}
	}
}
