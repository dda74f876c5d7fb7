//go:build unix

package process

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A pipe is a CLI's output. Go's poller wakes up at every write to a file that it knows, read or
// not, which would undo the pacer. So it is given a copy of the pipe, only while a read has to wait.
type pipe struct {
	fd int

	mu       sync.Mutex
	deadline time.Time
	waiting  *os.File
}

// newPipe takes over the reading end of an os.Pipe.
func newPipe(file *os.File) (*pipe, error) {
	defer file.Close()
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return &pipe{fd: fd}, unix.SetNonblock(fd, true)
}

func (p *pipe) Read(data []byte) (int, error) {
	if n, _ := unix.Read(p.fd, data); n > 0 { // The read below meets any failure again.
		return n, nil
	}
	fd, err := unix.FcntlInt(uintptr(p.fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	file := os.NewFile(uintptr(fd), "output")
	defer file.Close()
	p.mu.Lock()
	p.waiting = file
	_ = file.SetReadDeadline(p.deadline)
	p.mu.Unlock()
	return file.Read(data)
}

func (p *pipe) SetReadDeadline(deadline time.Time) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.deadline = deadline
	return p.waiting.SetReadDeadline(deadline)
}

func (p *pipe) Close() error { return unix.Close(p.fd) }
