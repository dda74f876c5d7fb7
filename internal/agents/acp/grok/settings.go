package grok

import (
	"path/filepath"
	"slices"

	"tasuki/internal/agents/rules"
)

// inheritsLooseMode reports whether Claude Code's settings, in the home or from dir upwards,
// have a mode under which Grok might not ask. Any mention counts, however it is spelt or placed.
func inheritsLooseMode(dir, home string) bool {
	folders := []string{home, dir}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		folders = append(folders, parent)
	}
	for _, folder := range folders {
		for _, name := range []string{"settings.local.json", "settings.json"} {
			if setsLooseMode(filepath.Join(folder, ".claude", name)) {
				return true
			}
		}
	}
	return setsLooseMode(filepath.Join(rules.ClaudeManaged(), "managed-settings.json"))
}

func setsLooseMode(path string) bool {
	var settings struct {
		DefaultMode string
		Permissions struct{ DefaultMode string }
	}
	var files rules.Reader
	files.JSON(path, &settings)
	strict := []string{"", "default", "plan", "dontAsk"}
	return len(files.Unreadable) > 0 || !slices.Contains(strict, settings.DefaultMode) || !slices.Contains(strict, settings.Permissions.DefaultMode)
}
