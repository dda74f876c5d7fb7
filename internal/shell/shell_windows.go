package shell

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

func command(ctx context.Context, line string) *exec.Cmd {
	shell := cmp.Or(os.Getenv("COMSPEC"), "cmd.exe")
	cmd := exec.CommandContext(ctx, shell)
	// cmd.exe has quoting rules of its own, and code page 65001 is UTF-8.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: syscall.EscapeArg(shell) + ` /d /s /c "chcp 65001 >nul & ` + line + `"`}
	return cmd
}

// OffTerminal keeps a command from the console, and from its signals.
func OffTerminal(cmd *exec.Cmd) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags = windows.CREATE_NO_WINDOW
}

func killAll(pid int) error {
	return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(pid)).Run()
}
