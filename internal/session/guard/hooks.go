package guard

import (
	"context"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// hooksKept is how long git's answer holds, if only edits have been judged since.
const hooksKept = 2 * time.Second

// hookFolders caches where git's hooks are. To start git for each of a series of edits would be a fifth of their cost.
type hookFolders struct {
	mu    sync.Mutex
	known map[string]string // The folder of the hooks, by the project's folder.
	since time.Time
}

func (h *hookFolders) of(dir string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.known == nil || time.Since(h.since) > hooksKept {
		h.known, h.since = map[string]string{}, time.Now()
	}
	if h.known[dir] == "" {
		h.known[dir] = hooksFolder(dir)
	}
	return h.known[dir]
}

func (h *hookFolders) forget() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.known = nil
}

// hooksFolder queries git, since core.hooksPath can come from any file that its settings include. It runs no hook.
func hooksFolder(dir string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, "git", "-C", dir, "rev-parse", "--path-format=absolute", "--git-path", "hooks").Output()
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(string(output), "\n")
}
