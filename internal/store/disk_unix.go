//go:build unix

package store

import (
	"os"
	"syscall"
)

// openShared does not block, so that a named pipe in a file's place is an error and not a hang.
func openShared(path string, flag int) (*os.File, error) {
	return os.OpenFile(path, flag|syscall.O_NONBLOCK, fileMode)
}
