package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The folders beside the sessions, whose content is package workspace's.
const (
	checkpointsFolder = "checkpoints"
	worktreesFolder   = "worktrees"
)

// CheckpointStore returns the folder for the content of checkpoints. All sessions that began in one project share it.
func (f *Folder) CheckpointStore() string {
	return filepath.Join(f.store.dir, checkpointsFolder, f.ID[strings.LastIndexByte(f.ID, '-')+1:])
}

// SharingCheckpoints returns the folders of the sessions that have the same CheckpointStore.
func (f *Folder) SharingCheckpoints() (folders []string, err error) {
	ids, err := f.store.ids("")
	for _, id := range ids {
		if other := f.store.Session(id); other.CheckpointStore() == f.CheckpointStore() {
			folders = append(folders, other.Path(""))
		}
	}
	return folders, err
}

// WorktreePath returns where the session's worktree is, if it has one.
func (f *Folder) WorktreePath() string { return filepath.Join(f.store.dir, worktreesFolder, f.ID) }

// Sizes is how many bytes the data folder holds.
type Sizes struct{ Sessions, Checkpoints, Worktrees int64 }

// Sizes adds up the files that it can reach.
func (s *Store) Sizes() (sizes Sizes) {
	for folder, total := range map[string]*int64{sessionsFolder: &sizes.Sessions, checkpointsFolder: &sizes.Checkpoints, worktreesFolder: &sizes.Worktrees} {
		_ = fs.WalkDir(os.DirFS(s.dir), folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return nil
			}
			if info, err := entry.Info(); err != nil {
				return nil
			} else if folder == sessionsFolder && strings.Contains(path, "/"+checkpointsFolder+"/") { // Format 1 kept them in the session's folder.
				sizes.Checkpoints += info.Size()
			} else {
				*total += info.Size()
			}
			return nil
		})
	}
	return sizes
}
