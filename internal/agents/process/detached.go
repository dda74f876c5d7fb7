package process

import (
	"encoding/json"
	"os"
	"sync"
)

// A member is one live process. Its start time tells it from a later one with the same id.
type member struct {
	PID   int   `json:"pid"`
	Since int64 `json:"since"`
}

// Detached knows the processes that have left a finished command to run on by
// themselves, as nohup or a tmux server does. Ending a CLI spares them. It is safe for concurrent use.
type Detached struct {
	// File remembers them, for later runs and for the reaper.
	File string
	// Reaper is the start of a command line that calls Reap with the arguments that follow.
	// With it, a CLI's commands end even if this process is killed.
	Reaper []string

	mu    sync.Mutex
	trees map[*tree]bool
}

// An Orphan is a detached process.
type Orphan struct {
	PID     int
	Command string
}

func (d *Detached) watch(tr *tree, watched bool) {
	if d == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.trees == nil {
		d.trees = map[*tree]bool{}
	}
	if watched {
		d.trees[tr] = true
	} else {
		delete(d.trees, tr)
	}
}

// remembered reads the file. Without it, nothing is known to be detached.
func (d *Detached) remembered() (members []member) {
	if d != nil {
		data, _ := os.ReadFile(d.File)
		_ = json.Unmarshal(data, &members)
	}
	return members
}

func (d *Detached) remember(members []member) {
	if len(members) == 0 {
		_ = os.Remove(d.File)
		return
	}
	data, _ := json.Marshal(members)
	if os.WriteFile(d.File+".tmp", data, 0o600) == nil {
		_ = os.Rename(d.File+".tmp", d.File)
	}
}
