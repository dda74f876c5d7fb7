//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"tasuki/internal/e2e/rig"
	"tasuki/internal/e2e/standin"
	"tasuki/internal/store"
)

// A stage is one program in a world of its own, with its model. Its samples go to its column.
type stage struct {
	*rig.World
	b       *bench
	column  string
	program string
	flags   []string // for each launch in a terminal

	mu    sync.Mutex
	tasks []*task
}

// A task is a prompt that the model expects.
type task struct {
	prompt string
	end    string // the last word of the answer
	steps  []standin.Reply
	asked  chan time.Time // when the model got it
}

// stage sets tasuki up in a trusted, empty folder.
func (b *bench) stage(column string) *stage {
	return b.stageBehind(column, func(modelURL string) string { return modelURL })
}

// stageBehind is stage with something between the CLIs and the model.
func (b *bench) stageBehind(column string, front func(modelURL string) string) *stage {
	s := &stage{b: b, column: column, program: b.binary}
	model := standin.Start(s.reply)
	b.later(model.Close)
	s.World = must(rig.NewWorld(front(model.URL)))
	b.later(func() { _ = s.Close() }) // A dying CLI may still be writing.
	s.Setenv("COLORTERM=truecolor")
	check(s.store().SetTrust(s.Dir, true))
	return s
}

func (s *stage) record(f figure, values ...float64) { f.record(s.column, values...) }

func (s *stage) isOurs() bool { return s.program == s.b.binary }

func (s *stage) store() *store.Store { return store.Open(filepath.Join(s.Home, ".local/share/tasuki")) }

// task makes a prompt, whose answer is any calls and then a reply.
func (s *stage) task(reply standin.Reply, calls ...standin.Call) *task {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &task{prompt: fmt.Sprintf("task%04d", len(s.tasks)), end: fmt.Sprintf("done%04d", len(s.tasks)), asked: make(chan time.Time, 1)}
	reply.Text += "\n\n" + t.end + "\n"
	t.steps = append(each(calls, func(c standin.Call) standin.Reply { return standin.Reply{Call: c} }), reply)
	s.tasks = append(s.tasks, t)
	return t
}

func (s *stage) shortTask() *task { return s.task(standin.Reply{Text: "It works."}) }

func (s *stage) reply(r standin.Request) standin.Reply {
	now := time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tasks {
		if strings.HasSuffix(strings.TrimSpace(r.Prompt), t.prompt) {
			select {
			case t.asked <- now:
			default:
			}
			return t.steps[min(len(r.Results), len(t.steps)-1)]
		}
	}
	return standin.Reply{Text: "No such task."}
}

func (s *stage) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	return cmd
}

func pinned(agent string) string { return filepath.Join(must(rig.Install()), agent) }

// execute runs a command to its end. It samples the peak memory, since that
// which wait4 reports starts from this process's own.
func execute(cmd *exec.Cmd) (tookMS, peak float64) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	began, ended := time.Now(), make(chan error, 1)
	check(cmd.Start())
	go func() { ended <- cmd.Wait() }()
	for sample := time.Tick(5 * time.Millisecond); time.Since(began) < patience; {
		select {
		case err := <-ended:
			if err != nil {
				panic(fmt.Sprintf("%v: %v\n%s", cmd, err, &stderr))
			}
			return ms(time.Since(began)), peak
		case <-sample:
			peak = max(peak, highWaterMB(cmd.Process.Pid))
		}
	}
	panic(fmt.Sprintf("%v did not end within %v", cmd, patience))
}
