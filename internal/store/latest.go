package store

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// latestFile remembers the answer of Latest, which otherwise costs an lstat of each of the project's sessions.
const latestFile = "latest.json"

// manySessions is how many it takes for that to be worth remembering.
const manySessions = 200

// A latestHint holds until another session is written, or one comes or goes.
type latestHint struct {
	Project, ID string
	Listed      int64 // the time of the folder of sessions
}

func (s *Store) latestHint() latestHint {
	hint, _ := load[latestHint](s.disk, filepath.Join(s.dir, latestFile)) // without it the sessions are listed
	return hint
}

// forgetLatest is called when a session has been written, or with "" when the order has changed otherwise.
func (s *Store) forgetLatest(written string) {
	if hint := s.latestHint(); hint.ID != "" && hint.ID != written {
		_ = os.Remove(filepath.Join(s.dir, latestFile)) // another process may have been first
	}
}

// Latest returns the first session of List, even if it is unreadable, or ErrNoSession.
func (s *Store) Latest(project string) (string, error) {
	now := latestHint{Project: project}
	if info, err := os.Stat(filepath.Join(s.dir, sessionsFolder)); err == nil {
		now.Listed = info.ModTime().UnixNano()
	}
	if hint := s.latestHint(); hint.Project == project && hint.Listed == now.Listed && isID(hint.ID) {
		return hint.ID, nil
	}
	listings, err := s.listings(project)
	if err != nil {
		return "", err
	}
	for summary := range s.summaries(listings, project) {
		now.ID = summary.ID
		// A session that was passed over for holding nothing may get a draft, which no journal shows.
		if data, err := json.Marshal(now); err == nil && len(listings) > manySessions && summary.ID == listings[0].id {
			_ = os.WriteFile(filepath.Join(s.dir, latestFile), data, fileMode) // it only saves time
		}
		return summary.ID, nil
	}
	return "", ErrNoSession
}
