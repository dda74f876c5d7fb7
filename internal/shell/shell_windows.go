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
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CmdLine: syscall.EscapeArg(shell) + ` /d /s /c "chcp 65001 >nul & ` + line + `"`, CreationFlags: windows.CREATE_NO_WINDOW,
	}
	cmd.Cancel = func() error { return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run() }
	return cmd
}
