package process

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/chat"
)

const (
	termWait   = 1500 * time.Millisecond // from SIGTERM to SIGKILL
	pipeWait   = 250 * time.Millisecond  // for output that a child of the CLI holds open
	stderrTail = 2 << 10
)

// A Process is a running CLI. Whoever starts one calls Read, once.
type Process struct {
	cmd     *exec.Cmd
	grace   time.Duration
	tree    *tree
	release func() // for when the tree has gone
	stdout  *pipe
	pacer   pacer
	stderr  tail

	sending sync.Mutex
	stdin   io.WriteCloser

	exited  chan struct{} // closed once the CLI itself is gone
	ending  sync.Once
	ended   atomic.Bool // its descendants are gone too
	stopped atomic.Bool
}

// Start launches a CLI. An error is a *chat.Notice.
func Start(spec Spec) (*Process, error) {
	cmd, err := spec.command()
	if err != nil {
		return nil, err
	}
	// Not StdoutPipe: Wait would close it with the last lines unread.
	ourEnd, childEnd, err := os.Pipe()
	if err != nil {
		return nil, launchFailed(err)
	}
	defer childEnd.Close()
	stdout, err := newPipe(ourEnd)
	if err != nil {
		return nil, launchFailed(err)
	}

	p := &Process{cmd: cmd, grace: min(spec.Grace, time.Second), tree: newTree(cmd, spec.Detached), stdout: stdout}
	p.pacer.hurry()
	cmd.Stdout, cmd.Stderr = childEnd, &p.stderr
	p.stdin, err = cmd.StdinPipe()
	if err == nil {
		p.exited, err = launch(cmd, func() { p.tree.adopt(cmd.Process) })
	}
	if err != nil {
		stdout.Close()
		return nil, launchFailed(err)
	}
	spec.Detached.watch(p.tree, true)
	dismissReaper := spec.Detached.startReaper(p.tree)
	p.release = func() {
		spec.Detached.watch(p.tree, false)
		dismissReaper()
	}
	go func() {
		<-p.exited
		p.end()
	}()
	return p, nil
}

// launch starts cmd, calls started, and closes exited when cmd has been waited for.
func launch(cmd *exec.Cmd, started func()) (exited chan struct{}, err error) {
	cmd.WaitDelay = pipeWait
	exited = make(chan struct{})
	result := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends,
		// so that thread is kept for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)
		if err := cmd.Start(); err != nil {
			result <- err
			return
		}
		started()
		result <- nil
		err := cmd.Wait()
		slog.Debug("exited", "path", cmd.Path, "pid", cmd.Process.Pid, "err", err)
	}()
	return exited, <-result
}

// Send writes a value as one line of JSON. It may be called from any goroutine.
// If the CLI is gone, the error is a *chat.Notice.
func (p *Process) Send(value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	p.pacer.hurry()
	p.sending.Lock()
	defer p.sending.Unlock()
	if _, err := p.stdin.Write(append(line, '\n')); err != nil {
		p.end()
		return p.crash()
	}
	return nil
}

// Read hands each line of output to handle, which may keep it. It returns once
// the CLI and its descendants are gone: nil after Stop, and otherwise
// chat.NoticeCrashed or chat.NoticeLineTooLong.
func (p *Process) Read(handle func(line []byte)) *chat.Notice {
	defer p.stdout.Close()
	var failure error
	for line, err := range Lines(output{p}) {
		failure = err
		if err == nil {
			handle(line)
		}
	}
	stopped := p.stopped.Load()
	if failure == nil && !stopped {
		p.await(pipeWait) // The status is then the CLI's own, and not that of our signal.
	}
	p.end()
	switch {
	case stopped:
		return nil
	case errors.Is(failure, ErrLineTooLong):
		return &chat.Notice{Kind: chat.NoticeLineTooLong}
	default:
		return p.crash()
	}
}

// Stop returns once the CLI and all that it started are gone, within three
// seconds. It may be called at any time, from Read's handler too, and again.
func (p *Process) Stop() {
	p.stopped.Store(true)
	p.end()
}

func (p *Process) end() {
	p.ending.Do(func() {
		p.pacer.hurry()
		p.tree.scan()
		p.stdin.Close()
		p.await(p.grace)
		p.tree.end(p.exited)
		_ = p.cmd.Process.Kill() // This is in case the process table cannot be read.
		<-p.exited
		p.release()
		p.ended.Store(true)
		p.limitRead()
	})
}

// limitRead keeps a process outside the tree, that was handed the pipe, from holding Read up.
func (p *Process) limitRead() { _ = p.stdout.SetReadDeadline(time.Now().Add(time.Second)) }

// output renews the limit at each read, so that a slow handler loses none of the last lines.
type output struct{ *Process }

func (o output) Read(data []byte) (int, error) {
	if o.ended.Load() {
		o.limitRead()
	}
	return o.pacer.read(o.stdout.Read, data)
}

func (p *Process) await(limit time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(limit):
	}
}

func (p *Process) crash() *chat.Notice {
	return &chat.Notice{Kind: chat.NoticeCrashed, Detail: cmp.Or(p.stderr.String(), p.cmd.ProcessState.String())}
}

// AtLaunch rewords a crash for a CLI that never got as far as being ready.
func AtLaunch(err error) error {
	if notice, ok := errors.AsType[*chat.Notice](err); ok && notice.Kind == chat.NoticeCrashed {
		return &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: notice.Detail}
	}
	return err
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text string
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = chat.Tail(t.text+string(data), stderrTail)
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(ansi.Strip(t.text))
}
