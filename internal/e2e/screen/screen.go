//go:build unix

package screen

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

const (
	defaultTimeout = 30 * time.Second
	// closeGrace is how long Close lets a program leave after the hang-up.
	closeGrace = 5 * time.Second
	// outputGrace is how long output is awaited after the exit, when a child holds the terminal open.
	outputGrace = time.Second
	// readAhead is how many reads may wait for the emulator.
	readAhead = 1024
)

// An Option makes the terminal differ from a modern dark one.
type Option int

// The options.
const (
	Light  Option = iota // Its background is white.
	Silent               // It answers no query.
	Legacy               // It has no Kitty keyboard protocol and no synchronized output.
	NoEcho               // It does not itself show what is typed before the program takes the keyboard.
)

// A Screen is a running program and its terminal. Its methods may be called from any goroutine.
type Screen struct {
	Timeout time.Duration // It bounds each wait, and has to be set before the first.
	Started time.Time     // The program was started just after this.

	cmd     *exec.Cmd
	master  *os.File
	slave   *os.File // It stays open until the exit, to show the line settings and unread input.
	slaveFd int
	initial *term.State
	done    chan struct{} // It is closed once the program has exited and its output is in.

	mu sync.Mutex
	*terminal
	changed   chan struct{} // It is closed and replaced at each output.
	final     *term.State   // These were the line settings at the exit.
	exited    bool
	escapedAt time.Time // A bare Esc was last sent then.
	writeErr  error
	arrived   time.Time // The newest output on the screen arrived then.
	watch     func()
}

// Start runs a command in a new terminal. The command gets only cmd.Env, never
// this process's environment, with TERM=xterm-256color unless that sets it.
func Start(cmd *exec.Cmd, cols, rows int, options ...Option) (*Screen, error) {
	master, slave, err := openPty()
	if err != nil {
		return nil, fmt.Errorf("open a pty: %w", err)
	}
	s := &Screen{
		Timeout: defaultTimeout, cmd: cmd, master: master, slave: slave, slaveFd: int(slave.Fd()),
		done: make(chan struct{}), changed: make(chan struct{}),
	}
	s.terminal = newTerminal(cols, rows, options, master)
	cmd.Env = append([]string{"TERM=xterm-256color"}, cmd.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	s.initial, err = term.GetState(slave.Fd())
	if err == nil && slices.Contains(options, NoEcho) {
		s.initial.Lflag &^= unix.ECHO
		err = term.SetState(slave.Fd(), s.initial)
	}
	if err == nil {
		err = s.setSize(cols, rows)
	}
	if err == nil {
		s.Started = time.Now()
		err = cmd.Start()
	}
	if err != nil {
		s.stopAnswering()
		return nil, errors.Join(err, master.Close(), slave.Close())
	}
	go s.run()
	return s, nil
}

// openPty returns a master that does not block, so that closing it ends a read and hangs up.
func openPty() (master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	return os.NewFile(uintptr(fd), blocking.Name()), slave, nil
}

func (s *Screen) setSize(cols, rows int) error {
	return unix.IoctlSetWinsize(s.slaveFd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
}

func (s *Screen) run() {
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		s.readOutput()
	}()
	_ = s.cmd.Wait() // Wait gives the exit code.

	s.mu.Lock()
	s.exited = true
	s.final, _ = term.GetState(uintptr(s.slaveFd)) // It is nil after a hang-up.
	s.slave.Close()
	s.mu.Unlock()

	_ = s.master.SetReadDeadline(time.Now().Add(outputGrace))
	<-drained
	s.stopAnswering()
	close(s.done)
}

// readOutput reads ahead of the emulator, so that its cost neither holds the program up nor counts in a Watch.
func (s *Screen) readOutput() {
	type piece struct {
		data    []byte
		arrived time.Time
	}
	pieces := make(chan piece, readAhead)
	go func() {
		defer close(pieces)
		for buffer := make([]byte, 64<<10); ; {
			n, err := s.master.Read(buffer)
			if err != nil {
				return
			}
			pieces <- piece{bytes.Clone(buffer[:n]), time.Now()}
		}
	}()
	for p := range pieces {
		s.mu.Lock()
		s.show(p.data)
		s.arrived = p.arrived
		s.checkWatch()
		close(s.changed)
		s.changed = make(chan struct{})
		s.mu.Unlock()
	}
}

// Resize changes the size of the window.
func (s *Screen) Resize(cols, rows int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.emulator.Resize(cols, rows)
	if !s.exited {
		s.writeErr = errors.Join(s.writeErr, s.setSize(cols, rows))
	}
}

// SetBackground changes the terminal's background, as a change between light and dark does.
func (s *Screen) SetBackground(background color.Color) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.emulator.SetDefaultBackgroundColor(background)
}

// Restored is nil if the terminal is as the program found it, and otherwise names what is not.
func (s *Screen) Restored() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	left, settings := s.leftOn(), s.final
	if !s.exited {
		settings, _ = term.GetState(uintptr(s.slaveFd))
	}
	if settings != nil && !reflect.DeepEqual(settings, s.initial) {
		left = append(left, "raw mode")
	}
	if len(left) > 0 {
		return fmt.Errorf("the terminal is left with %q", left)
	}
	return nil
}

// Pid returns the program's process id.
func (s *Screen) Pid() int { return s.cmd.Process.Pid }

// Signal sends the program a signal.
func (s *Screen) Signal(signal os.Signal) error { return s.cmd.Process.Signal(signal) }

// HangUp closes the terminal's window: the program gets SIGHUP, and its reads and writes fail.
func (s *Screen) HangUp() { s.master.Close() }

// Wait waits for the program to exit and returns its code, which for a signal is 128 plus its number.
func (s *Screen) Wait() (int, error) {
	select {
	case <-s.done:
	case <-time.After(s.Timeout):
		return -1, s.failure(fmt.Sprintf("no exit within %v", s.Timeout))
	}
	if status, ok := s.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return s.cmd.ProcessState.ExitCode(), nil
}

// Close hangs up and waits for the program, killing its process group if it stays. The screen can still be read.
func (s *Screen) Close() {
	s.HangUp()
	select {
	case <-s.done:
	case <-time.After(closeGrace):
		_ = syscall.Kill(-s.Pid(), syscall.SIGKILL)
		<-s.done
	}
}
