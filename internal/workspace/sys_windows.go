package workspace

import (
	"os"
	"os/exec"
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
