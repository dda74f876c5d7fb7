//go:build unix

package shell

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

func command(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-c", line)
}

// OffTerminal keeps a command from the terminal, and from its signals.
func OffTerminal(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func killAll(pid int) error { return syscall.Kill(-pid, syscall.SIGKILL) }
