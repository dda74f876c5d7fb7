package session

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/workspace"
)

// FindFolder returns the real path of a folder that the user has named, for api.AddFolder.
func (g *Manager) FindFolder(typed string) (string, error) {
	home, _ := os.UserHomeDir() // Without it, ~ is a name.
	path := fspath.Absolute(g.Project, fspath.ExpandHome(home, typed))
	if !isFolder(path) {
		return "", i18n.FolderMissing.Err(typed)
	}
	return fspath.Real(path), nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// presentFolders leaves out those that have gone, which would keep a CLI from starting.
func presentFolders(folders []string) []string {
	return slices.DeleteFunc(slices.Clone(folders), func(path string) bool { return !isFolder(path) })
}

// listFiles lists the session's own folder, and after it the others by their whole paths.
func (w *Window) listFiles(ctx context.Context, c api.ListFiles) (api.Reply, error) {
	reply, _, err := w.doLocally(ctx, c)
	if c.Tracked {
		return reply, err
	}
	for _, folder := range w.snapshot().State.Folders {
		files, _ := workspace.Files(ctx, folder) // One that has gone has none.
		for _, file := range files {
			reply.Files = append(reply.Files, filepath.ToSlash(filepath.Join(folder, file)))
		}
	}
	return reply, err
}
