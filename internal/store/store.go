package store

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"tasuki/internal/fspath"
)

const (
	sessionsFolder = "sessions"
	idPart         = 8 // characters on each side of an id's hyphen
)

// A Store is tasuki's data folder. Any number of goroutines and processes may share one.
type Store struct {
	Spare []string // folders for what cannot be saved in it; see SpareDirs

	dir  string
	disk *disk
}

// Open returns the store in a folder, without I/O.
func Open(dataDir string) *Store { return &Store{dir: dataDir, disk: realDisk()} }

// Dir returns the data folder.
func (s *Store) Dir() string { return s.dir }

// Session returns a session's folder, without I/O. An id from a user goes through Resolve first.
func (s *Store) Session(id string) *Folder { return &Folder{ID: id, store: s} }

// Dirs returns the folders for data and for config.toml. They follow XDG on
// every system, and TASUKI_HOME stands for both.
func Dirs() (data, config string) {
	if home := os.Getenv("TASUKI_HOME"); home != "" {
		home, _ = filepath.Abs(home)
		return home, home
	}
	return xdgDir("XDG_DATA_HOME", ".local/share"), xdgDir("XDG_CONFIG_HOME", ".config")
}

// xdgDir never gives a relative path, which would let a repository supply settings or trust.
func xdgDir(variable, inHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "tasuki")
	}
	home, _ := os.UserHomeDir()
	if !filepath.IsAbs(home) {
		home = string(filepath.Separator)
	}
	return filepath.Join(home, inHome, "tasuki")
}

// NewID returns an id for a new session. It ends in a hash of the project's
// folder, so that a session's folder is known even while it is unreadable.
func NewID(project string) string {
	return strings.ToLower(rand.Text()[:idPart]) + projectSuffix(project)
}

// DerivedID is NewID for a session that has to get the same id from the same origin every time.
func DerivedID(project, origin string) string {
	return digest([]byte(origin))[:idPart] + projectSuffix(project)
}

func projectSuffix(project string) string {
	return "-" + digest([]byte(fspath.Canonical(project)))[:idPart]
}

func isID(name string) bool { return len(name) == 2*idPart+1 && name[idPart] == '-' }
