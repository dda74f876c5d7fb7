package guard

import (
	"path/filepath"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// StateFolders returns where the CLIs keep their logins and sessions, which they write during every turn.
func (g *Guard) StateFolders(place chat.Place) (folders []string) {
	for _, agent := range g.Agents {
		if !agent.Info().Can.Gate {
			continue
		}
		rules := agent.Rules(place.Dir, false)
		for _, file := range rules.Credentials {
			if dir := filepath.Dir(file); dir == rules.Home {
				folders = append(folders, file)
			} else if !fspath.Within(dir, place.Dir) {
				folders = append(folders, dir)
			}
		}
	}
	return folders
}
