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

// CheckSettings names the mistakes in config.toml as it is now. The settings in use stay as they are.
func (g *Manager) CheckSettings() error {
	_, err := config.Load(SettingsPath(), g.Known)
	return err
}
