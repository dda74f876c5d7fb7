// Package process runs an agent's CLI as a child that speaks in lines, and sees
// to it that neither the CLI nor anything it starts outlives its use, unless that
// has detached itself.
package process

import (
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
)

// A Spec says how to launch a CLI.
type Spec struct {
	Command string
	Args    []string
	Env     []string      // NAME=value, over tasuki's environment; the last one wins
	Unset   []string      // names that are not inherited from tasuki's environment
	Dir     string        // "" is tasuki's own
	Install string        // the shell command that installs it, for chat.NoticeNotInstalled
	Grace   time.Duration // how long Stop lets it leave at the end of its input; a second at most

	Private bool // its arguments may hold secrets, and stay out of the log

	Detached *Detached // which of its descendants outlive it; nil for none
}

// With returns the spec with more arguments after its own.
func (s Spec) With(args ...string) Spec {
	s.Args = slices.Concat(s.Args, args)
	return s
}

// Getenv returns a variable as the CLI would see it.
func (s Spec) Getenv(name string) string {
	for _, entry := range slices.Backward(s.Environ()) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Home returns the user's home folder as the CLI would see it.
func (s Spec) Home() string { return cmp.Or(s.Getenv("HOME"), s.Getenv("USERPROFILE")) }

// Environ returns the whole environment of the CLI. Of two entries with one name, the last wins.
func (s Spec) Environ() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(s.Unset, name)
	})
	return append(inherited, s.Env...)
}

// Path finds the program, or says why it cannot be run.
func (s Spec) Path() (string, *chat.Notice) {
	path, err := exec.LookPath(s.Command)
	switch {
	case err == nil:
		return path, nil
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return "", &chat.Notice{Kind: chat.NoticeNotInstalled, Detail: s.Install}
	default:
		return "", launchFailed(err)
	}
}

func (s Spec) command() (*exec.Cmd, error) {
	argv, problem := s.Argv()
	if problem != nil {
		return nil, problem
	}
	// The system's own error for a missing folder would blame the program.
	if _, err := os.Stat(s.Dir); s.Dir != "" && err != nil {
		return nil, launchFailed(err)
	}
	if !s.Private {
		slog.Debug("launch", "path", argv[0], "args", argv[1:], "dir", s.Dir)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.Dir, s.Environ(), detached()
	if s.Dir != "" {
		cmd.Env = append(cmd.Env, "PWD="+s.Dir)
	}
	return cmd, nil
}

func launchFailed(err error) *chat.Notice {
	return &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: err.Error()}
}
