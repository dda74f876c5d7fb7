package store

import (
	"os"
	"path/filepath"
	"strings"
)

const latestFolder = "latest"

// Latest returns the first session of List, even if it is unreadable, or ErrNoSession.
func (s *Store) Latest(project string) (string, error) {
	if id := s.marker(projectSuffix(project)).read(); id != "" {
		if _, listed := s.summarize(s.Session(id).listing(), project); listed {
			return id, nil
		}
	}
	summaries, err := s.List(project)
	if err != nil {
		return "", err
	}
	for summary := range summaries {
		s.marker(summary.ID).point(summary.ID)
		return summary.ID, nil
	}
	return "", ErrNoSession
}

// A marker names the session of a project that was written last, which spares
// Latest a look at every journal. It is only a shortcut: in any doubt it is
// dropped or ignored, and the folders decide.
type marker struct {
	store *Store
	path  string
}

// marker takes an id, or the suffix that a project's ids share.
func (s *Store) marker(id string) marker {
	return marker{s, filepath.Join(s.dir, latestFolder, id[strings.LastIndexByte(id, '-')+1:])}
}

// read gives nothing if a session has been made, copied in or deleted since.
func (m marker) read() string {
	marked, err := os.Stat(m.path)
	sessions, sessionsErr := os.Stat(filepath.Join(m.store.dir, sessionsFolder))
	if err != nil || sessionsErr != nil || !marked.ModTime().After(sessions.ModTime()) {
		return ""
	}
	if id, err := m.store.disk.read(m.path); err == nil && isID(string(id)) && m.store.marker(string(id)) == m {
		return string(id)
	}
	return ""
}

func (m marker) point(id string) {
	if m.read() != id && (os.MkdirAll(filepath.Dir(m.path), folderMode) != nil || os.WriteFile(m.path, []byte(id), fileMode) != nil) {
		m.drop()
	}
}

func (m marker) drop() { _ = os.Remove(m.path) }
