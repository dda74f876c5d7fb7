package rig

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A Process is a live process of a World.
type Process struct {
	PID     int
	Command string
}

// Strays lists the live processes that were started with this world's
// environment, or by one that was. Windows has no way to tell, and gives none.
func (w *World) Strays() []Process {
	mark := worldVariable + "=" + w.root
	if runtime.GOOS == "linux" {
		return markedInProc(mark)
	}
	return markedInPS(mark)
}

func markedInProc(mark string) (found []Process) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		// A process that has ended, even if it is not yet reaped, has no environment.
		if environ, _ := os.ReadFile(dir + "/environ"); bytes.Contains(environ, []byte(mark+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			command, _ := os.ReadFile(dir + "/cmdline")
			found = append(found, Process{pid, strings.TrimSpace(strings.ReplaceAll(string(command), "\x00", " "))})
		}
	}
	return found
}

func markedInPS(mark string) (found []Process) {
	table, _ := exec.Command("/bin/ps", "-xEww", "-o", "pid=,command=").Output()
	for row := range strings.Lines(string(table)) {
		if fields := strings.Fields(row); slices.Contains(fields, mark) {
			pid, _ := strconv.Atoi(fields[0])
			found = append(found, Process{pid, strings.Join(fields[1:], " ")})
		}
	}
	return found
}
