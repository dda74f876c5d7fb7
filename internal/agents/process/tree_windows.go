package process

import (
	"log/slog"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// detached keeps the console and its Ctrl+C from a CLI.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// A tree is a CLI and its descendants, in a job that ends when its handle is
// closed, whether by end or by tasuki's death.
type tree struct {
	head *os.Process
	job  windows.Handle
}

func newTree(*exec.Cmd, *Detached) *tree { return &tree{} }

func (tr *tree) adopt(head *os.Process) {
	tr.head = head
	if err := tr.enlist(); err != nil {
		slog.Debug("no job object", "err", err)
	}
}

func (tr *tree) enlist() (err error) {
	tr.job, err = windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(tr.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(tr.head.Pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(handle)
	return windows.AssignProcessToJobObject(tr.job, handle)
}

// scan has nothing to do: the job keeps its own list.
func (tr *tree) scan() {}

func (tr *tree) end(<-chan struct{}) {
	_ = windows.CloseHandle(tr.job)
	terminate(tr.head)
}

func terminate(p *os.Process) { _ = p.Kill() }

// Independent is for a process that neither the console's end nor its parent's may touch.
func Independent() *syscall.SysProcAttr { return detached() }
