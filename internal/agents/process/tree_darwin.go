package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// detached keeps the terminal and its signals from a CLI. macOS has no parent-death signal.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func processTable() []entry {
	const zombie = 5 // SZOMB in sys/proc.h
	var table []entry
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, info := range all {
		if info.Proc.P_stat != zombie {
			table = append(table, entry{member{int(info.Proc.P_pid), info.Proc.P_starttime.Nano()}, int(info.Eproc.Ppid)})
		}
	}
	return table
}

func startTime(pid int) int64 {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return info.Proc.P_starttime.Nano()
}

// environOf gives the arguments as well, and nothing for another user's process.
func environOf(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return data
}

func commandOf(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:])
}
