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

// A member is one live process. Its start time tells it from a later one with the same id.
type member struct {
	pid   int
	since int64
}

// An entry is a row of the system's process table.
type entry struct {
	member
	parent int
}

// A family is a CLI and its descendants. CLIs give their tools sessions of their
// own, and a crash orphans those, so besides ancestry it goes by a marker that
// they inherit in the environment.
type family struct {
	marker []byte
	head   member
	known  map[member]bool
}

func newFamily(cmd *exec.Cmd) *family {
	// The name is what is unique, so that a tasuki run as a tool keeps the outer marker.
	marker := "TASUKI_CHILD_" + rand.Text() + "=1"
	cmd.Env = append(cmd.Env, marker)
	return &family{marker: []byte(marker), known: map[member]bool{}}
}

func (f *family) adopt(head *os.Process) {
	f.head = member{head.Pid, startTime(head.Pid)}
	f.known[f.head] = true
}

// note returns the members that are alive, and remembers them for when their parents are not.
func (f *family) note() (alive []int) {
	children := map[int][]entry{}
	var found []entry
	for _, e := range processTable() {
		switch {
		case e.since < f.head.since:
		case f.known[e.member], bytes.Contains(environOf(e.pid), f.marker):
			found = append(found, e)
		default:
			children[e.parent] = append(children[e.parent], e)
		}
	}
	for i := 0; i < len(found); i++ {
		f.known[found[i].member] = true
		alive = append(alive, found[i].pid)
		found = append(found, children[found[i].pid]...)
	}
	return alive
}

// end asks every member to end, and kills those that do not.
func (f *family) end() {
	asked := map[int]bool{}
	began := time.Now()
	// A process that is stuck in the kernel, or that is now root's, is given up on.
	for pause := time.Millisecond; time.Since(began) < termWait+500*time.Millisecond; pause = min(2*pause, 30*time.Millisecond) {
		alive := f.note()
		if len(alive) == 0 {
			return
		}
		for _, pid := range alive {
			if time.Since(began) > termWait {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			} else if !asked[pid] {
				asked[pid] = true
				_ = syscall.Kill(pid, syscall.SIGTERM)
			}
		}
		time.Sleep(pause)
	}
}

func terminate(p *os.Process) { _ = p.Signal(syscall.SIGTERM) }
