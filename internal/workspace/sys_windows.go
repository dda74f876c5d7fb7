package workspace

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

func detach(*exec.Cmd) {}

func lstat(path string) (stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}, err
	}
	at := info.ModTime().UnixNano()
	return stamp{mode: info.Mode(), size: info.Size(), modified: at, changed: at}, nil
}

// birthTime returns when a file was made, or the zero time if that is not known.
func birthTime(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
}
