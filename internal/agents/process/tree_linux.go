package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// detached keeps the terminal and its signals from a CLI, and ends it if tasuki is killed.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

func processTable() []entry {
	var table []entry
	names, _ := os.ReadDir("/proc")
	for _, name := range names {
		if pid, err := strconv.Atoi(name.Name()); err == nil {
			if e, alive := stat(pid); alive {
				table = append(table, e)
			}
		}
	}
	return table
}

func startTime(pid int) int64 {
	e, _ := stat(pid)
	return e.Since
}

// stat reads the fields that follow the name, which may itself hold brackets. See proc_pid_stat(5).
func stat(pid int) (e entry, alive bool) {
	const state, parent, started = 0, 1, 19
	data := procFile(pid, "stat")
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
	if len(fields) <= started {
		return e, false
	}
	e.PID = pid
	e.parent, _ = strconv.Atoi(fields[parent])
	e.Since, _ = strconv.ParseInt(fields[started], 10, 64)
	return e, fields[state] != "Z"
}

func environOf(pid int) []byte { return procFile(pid, "environ") }

// procFile gives nothing for a process that has gone, or that is another user's.
func procFile(pid int, name string) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return data
}

func commandOf(pid int) string {
	return strings.TrimSpace(strings.ReplaceAll(string(procFile(pid, "cmdline")), "\x00", " "))
}
