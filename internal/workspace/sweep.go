package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// sweepWait is how long a sweep waits for checkpoints that are under way. The next one does what it leaves.
const sweepWait = 10 * time.Second

// Sweep removes from a project's store whatever its sessions no longer need. It
// calls sessions for their folders only once no checkpoint can be added.
func Sweep(ctx context.Context, storeDir string, sessions func() ([]string, error)) error {
	s := &store{dir: storeDir}
	if !exists(s.dir) {
		return nil
	}
	lock := s.lock()
	waiting, cancel := context.WithTimeout(ctx, sweepWait)
	defer cancel()
	if _, err := lock.TryLockContext(waiting, lockPoll); err != nil {
		return err
	}
	defer lock.Close()
	folders, err := sessions()
	if err != nil {
		return err
	}
	needed, err := s.needed(ctx, folders)
	switch {
	case err != nil:
		return err
	case len(needed) == 0:
		return os.RemoveAll(s.dir)
	}
	return filepath.WalkDir(s.path("objects"), func(path string, found fs.DirEntry, err error) error {
		if err != nil || found.IsDir() {
			return err
		}
		if id, _ := parseID(filepath.Base(filepath.Dir(path)) + found.Name()); !needed[id] {
			return os.Remove(path)
		}
		return nil
	})
}

// needed returns the objects that the sessions' logs and pending undos name.
func (s *store) needed(ctx context.Context, sessions []string) (map[objectID]bool, error) {
	for _, session := range slices.Clone(sessions) {
		others, err := os.ReadDir(filepath.Join(session, othersFolder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, other := range others {
			sessions = append(sessions, filepath.Join(session, othersFolder, other.Name()))
		}
	}
	needed := map[objectID]bool{}
	var manifests []objectID
	for _, session := range sessions {
		pending, pendingErr := readPending(session) // It is read before the log, since Commit moves it there.
		lines, err := (&log{path: filepath.Join(session, logFile)}).lines()
		if err := errors.Join(pendingErr, err); err != nil {
			return nil, err
		}
		all := entries(lines, 0)
		if pending != nil {
			all = append(all, pending.Entry)
		}
		for _, e := range all {
			if !needed[e.Manifest] && s.has(e.Manifest) {
				needed[e.Manifest], manifests = true, append(manifests, e.Manifest)
			}
			for _, c := range slices.Concat(e.Changes, e.Found) {
				needed[c.From.Object], needed[c.To.Object] = true, true
			}
		}
	}
	parts, err := s.parts(ctx, manifests...)
	if err != nil {
		return nil, err
	}
	parts = slices.DeleteFunc(parts, func(part string) bool {
		id, _ := parseID(part)
		needed[id] = true
		return !s.has(id)
	})
	err = s.eachFile(ctx, parts, func(f file) {
		if f.borrowed.zero() { // A copy of borrowed content is made only for a change, which names it too.
			needed[f.object] = true
		}
	})
	delete(needed, objectID{})
	return needed, err
}
