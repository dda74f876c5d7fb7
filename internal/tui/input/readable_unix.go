//go:build unix

package input

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// readable reports whether input comes within a time. It uses select, since poll does not work on macOS terminals.
func readable(terminal *os.File, within time.Duration) bool {
	fd, deadline := int(terminal.Fd()), time.Now().Add(within)
	for {
		var set unix.FdSet
		set.Set(fd)
		timeout := unix.NsecToTimeval(max(time.Until(deadline), 0).Nanoseconds())
		if n, err := unix.Select(fd+1, &set, nil, nil, &timeout); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}
