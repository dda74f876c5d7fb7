package desktop

import (
	"os/exec"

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
