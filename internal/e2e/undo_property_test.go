//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tasuki/internal/e2e/standin"
)

var (
	undoSequences = flag.Int("undo-sequences", 3, "how many random sequences TestAnUndoTakesNothingOfTheUsers runs")
	undoSeed      = flag.Int("undo-seed", 1, "the seed of its first")
)

// A workday mixes one turn of an agent with what the user does meanwhile. It goes
// only by files and keys, so it can be run on any build with -binary.
type workday struct {
	*scene
	random *rand.Rand
	count  int
	log    []string

	mu     sync.Mutex
	before map[string]string // the files as the turn found them
	users  map[string]bool   // the paths whose last change was the user's
	agents map[string]bool   // those that the agent has changed at all
	last   map[string]string // the files when they were last looked at
	moved  bool              // git did more than commit, or the turn was cut off, so the default may leave the agent's work too
}

func TestAnUndoTakesNothingOfTheUsers(t *testing.T) {
	for seed := *undoSeed; seed < *undoSeed+*undoSequences; seed++ {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			d := &workday{scene: newScene(t), random: rand.New(rand.NewPCG(uint64(seed), 0)), users: map[string]bool{}, agents: map[string]bool{}}
			defer func() {
				if t.Failed() {
					t.Log(strings.Join(d.log, "\n"))
				}
			}()
			d.play(agentNames[seed%len(agentNames)])
		})
	}
}

func (d *workday) play(agent string) {
	d.sh("mkdir sub; for f in a b c sub/d; do echo $f >$f; done; echo .env >.gitignore; echo KEY=made-up >.env")
	d.repository()
	d.sh("echo stashed >>c; git stash -q; echo uncommitted >>b; echo untracked >u")
	d.before = d.files()
	d.last = d.before

	steps := 1 + d.random.IntN(4)
	killAt := d.random.IntN(3 * steps) // Most turns finish.
	whileWriting, pause := d.random.IntN(2) == 0, time.Duration(d.random.IntN(150))*time.Millisecond
	reached, stuck := make(chan struct{}), make(chan struct{})
	defer close(stuck)
	d.script("work", func(r standin.Request) standin.Reply {
		reply := d.step(len(r.Results) < steps)
		if len(r.Results) == killAt {
			close(reached)
			if reply.Call == nil || whileWriting {
				return standin.Reply{Text: "Thinking.", Hold: stuck}
			}
		} else if len(r.Results) > killAt {
			return standin.Reply{Text: "Thinking.", Hold: stuck}
		}
		return reply
	})
	w := d.open("--mode", "full", "--agent", agent, "work")
	if killAt <= steps {
		<-reached
		time.Sleep(pause) // This is the moment itself.
		d.must(w.Signal(syscall.SIGSTOP))
		d.killHosts()
		w.kill()
		d.nothingLeft()
		d.note("killed", d.agents)
		d.moved = true
	} else {
		w.see("Finished.")
		w.status("Completed")
		w.exit()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.userActs()
	d.undoAndRedo()
}

// step runs while the model writes: the user acts, and then the model chooses its next call.
func (d *workday) step(more bool) standin.Reply {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.note("the agent's call ended", d.agents)
	time.Sleep(300 * time.Millisecond) // A model takes a moment, which keeps the user's acts apart from the last call.
	d.userActs()
	time.Sleep(20 * time.Millisecond)
	if !more {
		return standin.Reply{Text: "Finished."}
	}
	var call standin.Call = standin.Write{Path: d.path(d.fresh("written")), Content: d.fresh("by the edit tool ") + "\n"}
	if d.random.IntN(4) > 0 {
		call = standin.Run{Command: d.someCommand("agent")}
	}
	d.log = append(d.log, fmt.Sprintf("agent: %+v", call))
	return standin.Reply{Call: call}
}

func (d *workday) userActs() {
	for range d.random.IntN(3) {
		command := d.someCommand("user")
		d.sh(command + " || true")
		d.note("user: "+command, d.users)
	}
}

func (d *workday) fresh(prefix string) string {
	d.count++
	return prefix + strconv.Itoa(d.count)
}

func (d *workday) someCommand(who string) string {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(d.last)), func(path string) bool { return path == ".gitignore" })
	path, text := append(paths, "a")[d.random.IntN(len(paths)+1)], d.fresh(who+"-text")
	switch n := d.random.IntN(16); {
	case n < 4:
		return fmt.Sprintf("echo %s >>%s", text, path)
	case n < 7:
		return fmt.Sprintf("echo %s >%s", text, d.fresh(who))
	case n < 9:
		return "unlink " + path
	case n < 12:
		return fmt.Sprintf("mv %s %s", path, d.fresh("moved"))
	case n < 13:
		return "git commit -qam " + text
	default:
		d.moved = true
		return []string{"git stash -q", "git stash pop -q", "git checkout -qb " + text, "git reset -q --hard"}[d.random.IntN(4)]
	}
}

// note credits whatever has changed since the last look.
func (d *workday) note(what string, by map[string]bool) {
	now := d.files()
	for _, path := range differences(d.last, now) {
		delete(d.users, path)
		by[path] = true
	}
	d.last, d.log = now, append(d.log, what)
}

func differences(a, b map[string]string) (paths []string) {
	both := maps.Clone(a)
	maps.Copy(both, b)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if a[path] != b[path] {
			paths = append(paths, path)
		}
	}
	return paths
}

func (d *workday) undoAndRedo() {
	w := d.open("--continue")
	w.enter("/undo")
	w.see("Undo from this message on")
	d.log = append(d.log, w.Text())
	w.Press("enter")
	w.see("Undone.")
	undone := d.files()
	for _, path := range differences(d.last, undone) {
		if d.users[path] || !d.agents[path] {
			d.Fatalf("the undo changed %s, which was the user's", path)
		}
	}
	d.nothingOlderIsLost(undone)
	for path := range d.agents {
		// The property would also hold for an undo that did nothing.
		if strings.HasPrefix(path, "written") && !d.moved && d.untouched(path) && undone[path] != "" {
			d.Fatalf("the undo left %s, which was the agent's", path)
		}
	}
	w.Press("ctrl+c")
	w.enter("/redo")
	w.choose("Redo")
	w.see("❯ work")
	d.eventually("every byte is back", func() bool { return maps.Equal(d.files(), d.last) })
}

// untouched reports whether no command has named a path.
func (d *workday) untouched(path string) bool {
	return !slices.ContainsFunc(d.log[:len(d.log)-1], func(line string) bool { return strings.Contains(line, " "+path) || strings.Contains(line, ">"+path) })
}

// nothingOlderIsLost holds that a line from before the turn that was in some file before the undo still is.
func (d *workday) nothingOlderIsLost(undone map[string]string) {
	lines := func(files map[string]string) []string {
		return strings.Fields(strings.Join(slices.Collect(maps.Values(files)), ""))
	}
	for _, line := range append(lines(d.before), "stashed") {
		if slices.Contains(lines(d.last), line) && !slices.Contains(lines(undone), line) {
			d.Fatalf("the undo removed the only copy of %q", line)
		}
	}
}

func (d *workday) sh(script string) {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = d.Dir, d.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		d.Errorf("%s: %v\n%s", script, err, out)
	}
}

func (d *workday) files() map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(d.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".git" {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() {
			files[path] = d.file(path)
		}
		return nil
	})
	return files
}
