//go:build unix

package process

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// An entry is a row of the system's process table.
type entry struct {
	member
	parent int
}

// A tree is a CLI's process and its descendants. CLIs give their tools sessions of their
// own, and a crash orphans those, so besides ancestry it goes by a marker that
// they inherit in the environment.
type tree struct {
	marker []byte
	head   member
	known  map[member]bool

	detached *Detached // knows which of them to spare
	quick    bool      // nobody waits for the work any more, so it gets little time to end
}

const markerPrefix = "TASUKI_CHILD_"

func newTree(cmd *exec.Cmd, detached *Detached) *tree {
	// The name is what is unique, so that a tasuki run as a tool keeps the outer marker.
	marker := markerPrefix + rand.Text() + "=1"
	cmd.Env = append(cmd.Env, marker)
	return &tree{marker: []byte(marker), known: map[member]bool{}, detached: detached}
}

func (tr *tree) adopt(head *os.Process) {
	tr.head = member{head.Pid, startTime(head.Pid)}
	tr.known[tr.head] = true
}

// scan returns the members that are alive, and remembers them for when their parents are not.
func (tr *tree) scan() (alive []int) {
	children := map[int][]entry{}
	var found []entry
	table := processTable()
	spared := descendants(table, tr.detached.remembered())
	for _, e := range table {
		switch {
		case e.Since < tr.head.Since, spared[e.PID]:
		case tr.known[e.member], tr.marker != nil && bytes.Contains(environOf(e.PID), tr.marker):
			found = append(found, e)
		default:
			children[e.parent] = append(children[e.parent], e)
		}
	}
	for i := 0; i < len(found); i++ {
		tr.known[found[i].member] = true
		alive = append(alive, found[i].PID)
		found = append(found, children[found[i].PID]...)
	}
	return alive
}

// reapWait is short, since a command that ignores the signal would go on changing files with nobody to record it.
const reapWait = 300 * time.Millisecond

// end signals every member to end, and kills those that do not. It looks again
// as soon as headExited is closed, which may be nil, since the head is mostly the last to go.
func (tr *tree) end(headExited <-chan struct{}) {
	signalled := map[int]bool{}
	began, patience := time.Now(), termWait
	if tr.quick {
		patience = reapWait
	}
	// A process that is stuck in the kernel, or that is now root's, is given up on.
	for pause := time.Millisecond; time.Since(began) < patience+500*time.Millisecond; pause = min(2*pause, 30*time.Millisecond) {
		alive := tr.scan()
		if len(alive) == 0 {
			return
		}
		for _, pid := range alive {
			if time.Since(began) > patience {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			} else if !signalled[pid] {
				signalled[pid] = true
				_ = syscall.Kill(pid, syscall.SIGTERM)
			}
		}
		select {
		case <-headExited:
			headExited = nil
		case <-time.After(pause):
		}
	}
}

func terminate(p *os.Process) { _ = p.Signal(syscall.SIGTERM) }

// Independent is for a process that neither the terminal's end nor its parent's may touch.
func Independent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
