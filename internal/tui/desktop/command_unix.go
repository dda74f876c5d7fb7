//go:build unix

package desktop

import (
	"os/exec"
)

const defaultEditor = "vi"

// withArgument runs a command line of the user's with one more argument, which the shell does not expand.
func withArgument(line, argument string) *exec.Cmd {
	return exec.Command("/bin/sh", "-c", line+` "$1"`, "sh", argument)
}
