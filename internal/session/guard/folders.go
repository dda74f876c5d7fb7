package guard

import (
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/session/policy"
)

// SetFolders names the session's other folders, as in agents.Options.Folders. Modes and grants then
// treat them like its own. Credentials and guarded files in them still ask, and their CLIs' rules are not read.
func (g *Guard) SetFolders(folders []string) {
	resolved := make([]string, len(folders))
	for i, folder := range folders {
		resolved[i] = fspath.Real(folder)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.folders = resolved
}

// Folders returns the real paths of the folders that SetFolders has named.
func (g *Guard) Folders() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.folders
}

// guardedInOthers returns what a session in each of the other folders would guard, or the folder if that is itself guarded.
func (g *Guard) guardedInOthers(c policy.Case) (paths []string) {
	for _, folder := range c.Folders {
		if c.IsGuarded(policy.File{Path: folder, Real: folder}) {
			paths = append(paths, folder)
			continue
		}
		there := Guard{Agents: g.Agents, DataDir: g.DataDir}
		paths = append(paths, there.Guarded(chat.Place{Project: folder, Dir: folder}, false)...)
	}
	return paths
}
