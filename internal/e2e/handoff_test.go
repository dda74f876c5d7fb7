//go:build linux

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// record returns the text of all the files of the latest session's record.
func (s *scene) record() string {
	var all strings.Builder
	s.must(filepath.WalkDir(s.latestPath("record"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all.Write(data)
		return err
	}))
	return all.String()
}
