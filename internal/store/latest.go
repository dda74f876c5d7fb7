package store

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// recentFolder spares Latest an lstat of every session. It holds a mark, which is an empty file,
// for some sessions. Each of those is newer than every session of its project that has none.
// It only saves time, so no failure to change it is reported.
const recentFolder = "recent"

// stampFile, among the marks, has the time of the folder of sessions for as long as
// the marks can be trusted. The two times differ once another program adds or removes a session.
const stampFile = "stamp"

// manySessions is how many it takes for marks to be worth keeping, and the most marks that are read.
const manySessions = 200

// Latest returns the first session of List, even if it is unreadable, or ErrNoSession.
func (s *Store) Latest(project string) (string, error) {
	marks, trusted := s.marks()
	marked, err := s.inProject(marks, project)
	if err != nil {
		return "", err
	}
	for summary := range s.summaries(s.newestFirst(marked), project) {
		return summary.ID, nil
	}

	listedAt := modTime(filepath.Join(s.dir, sessionsFolder))
	ids, err := s.ids(project)
	if err != nil {
		return "", err
	}
	if !trusted && len(ids) > manySessions {
		s.resetMarks(listedAt)
	}
	for _, l := range s.newestFirst(ids) {
		s.Session(l.id).markRecent() // One that holds nothing yet may still get a draft.
		if _, listed := s.summarize(l, project); listed {
			return l.id, nil
		}
	}
	return "", ErrNoSession
}

func (s *Store) recentPath(name string) string { return filepath.Join(s.dir, recentFolder, name) }

// marks returns the sessions that have one, unless the marks cannot be trusted or have become too many.
func (s *Store) marks() (ids []string, trusted bool) {
	if !s.marksHold() {
		return nil, false
	}
	names, err := readNames(s.recentPath(""))
	if err != nil || len(names) > manySessions {
		return nil, false
	}
	return slices.DeleteFunc(names, func(name string) bool { return !isID(name) }), true
}

func (s *Store) marksHold() bool {
	stamp := modTime(s.recentPath(stampFile))
	return !stamp.IsZero() && stamp.Equal(modTime(filepath.Join(s.dir, sessionsFolder)))
}

func (s *Store) resetMarks(listedAt time.Time) {
	s.distrustMarks()
	if os.RemoveAll(s.recentPath("")) == nil && os.Mkdir(s.recentPath(""), folderMode) == nil {
		_ = os.WriteFile(s.recentPath(stampFile), nil, fileMode)
		_ = os.Chtimes(s.recentPath(stampFile), listedAt, listedAt)
	}
}

// distrustMarks is for a change to the order of sessions that no mark can express.
func (s *Store) distrustMarks() { _ = os.Remove(s.recentPath(stampFile)) }

// markRecent does nothing while there is no folder of marks.
func (f *Folder) markRecent() { _ = os.WriteFile(f.store.recentPath(f.ID), nil, fileMode) }

// keepingMarks runs what makes or removes the session's folder, and keeps the marks trusted if they were.
func (f *Folder) keepingMarks(change func() error) error {
	s := f.store
	if !s.marksHold() {
		return change()
	}
	err := change()
	if absent(f.Path("")) {
		_ = os.Remove(s.recentPath(f.ID))
	} else {
		f.markRecent()
	}
	listedAt := modTime(filepath.Join(s.dir, sessionsFolder))
	_ = os.Chtimes(s.recentPath(stampFile), listedAt, listedAt)
	return err
}

// modTime is the zero time for a file that is not there.
func modTime(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
