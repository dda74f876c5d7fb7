package session

import (
	"path/filepath"

	"tasuki/internal/config"
	"tasuki/internal/store"
)

// SettingsPath is where the user's config.toml is, or would be.
func SettingsPath() string {
	_, dir := store.Dirs()
	return filepath.Join(dir, config.File)
}
