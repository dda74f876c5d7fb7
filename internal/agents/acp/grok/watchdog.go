package grok

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

// watchdogScript runs a program with its input relayed through a named pipe. If the input
// ends while the pipe's folder is still there, the relay kills the process group, which is
// the CLI's own. The shell stays as the parent, to take the signal for a parent's death.
const watchdogScript = `dir=$1; shift
command -p mkfifo "$dir/input" || exit
exec 8<&0
{ command -p cat; [ -d "$dir" ] && kill -KILL 0; } <&8 >"$dir/input" 2>/dev/null &
"$@" <"$dir/input" 8<&-
exit`

// killWithParent changes a launch so that Grok is killed outright if tasuki dies. At the end of its
// input, and at SIGTERM, it would first run the calls that the gate holds.
// After disarm it ends in the usual way.
func killWithParent(spec process.Spec) (watched process.Spec, disarm func(), err error) {
	if runtime.GOOS == "windows" { // There the CLI's job object is killed with tasuki.
		return spec, func() {}, nil
	}
	program, problem := spec.Path()
	if problem != nil {
		return spec, nil, problem
	}
	dir, err := os.MkdirTemp("", "tasuki-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return spec, nil, &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: err.Error()}
	}
	spec.Command, spec.Args = "/bin/sh", slices.Concat([]string{"-c", watchdogScript, spec.Command, dir, program}, spec.Args)
	return spec, func() { _ = os.RemoveAll(dir) }, nil
}

// Close implements agents.Run. The session refuses the held calls before it stops the process.
func (r *run) Close() {
	r.disarm()
	r.Session.Close()
}
