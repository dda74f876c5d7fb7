//go:build unix

package desktop

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

const defaultEditor = "vi"

// withArgument runs a command line of the user's with one more argument, which the shell does not expand.
func withArgument(line, argument string) *exec.Cmd {
	return exec.Command("/bin/sh", "-c", line+` "$1"`, "sh", argument)
}

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-c", line)
}

// detach keeps a command off the terminal, and has cancelling end its children too.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = outputGrace
}
