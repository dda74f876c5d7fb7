package desktop

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

const defaultEditor = "notepad"

// withArgument runs a command line of the user's with one more argument.
func withArgument(line, argument string) *exec.Cmd {
	words, err := windows.DecomposeCommandLine(line)
	if err != nil {
		return &exec.Cmd{Err: err}
	}
	return exec.Command(words[0], append(words[1:], argument)...)
}

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	shell := cmp.Or(os.Getenv("COMSPEC"), "cmd.exe")
	cmd := exec.CommandContext(ctx, shell)
	// cmd.exe has quoting rules of its own, and code page 65001 is UTF-8.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: syscall.EscapeArg(shell) + ` /d /s /c "chcp 65001 >nul & ` + line + `"`}
	return cmd
}

// detach keeps a command off the console, and has cancelling end its children too.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags = windows.CREATE_NO_WINDOW
	cmd.Cancel = func() error { return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run() }
	cmd.WaitDelay = outputGrace
}
