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

// private reports whether a path is a real folder that only this user can enter.
func private(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && info.Mode().Perm()&0o077 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}

func isImpossibleName(error) bool { return false }
