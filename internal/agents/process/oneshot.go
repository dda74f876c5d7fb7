package process

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"strings"

	"tasuki/internal/chat"
)

// Output runs a command with no input to its end, and returns what it printed
// even if it failed. An error is ctx's or a *chat.Notice.
func Output(ctx context.Context, spec Spec) (string, error) {
	p, err := Start(spec)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, p.Stop)()
	p.stdin.Close()
	var lines []string
	why := p.Read(func(line []byte) { lines = append(lines, string(line)) })
	output := strings.Join(lines, "\n")
	switch {
	case why == nil:
		return output, context.Cause(ctx)
	case p.cmd.ProcessState.Success():
		return output, nil
	default:
		return output, AtLaunch(why)
	}
}

// Probe finds a CLI, runs its --version, and then has check look at it.
// The spec that check gets is set to an empty folder, where no project's hooks can run.
func Probe(ctx context.Context, spec Spec, check func(Spec) error) (path, version string, problem *chat.Notice) {
	path, problem = spec.Path()
	if problem != nil {
		return "", "", problem
	}
	err := InEmptyFolder(spec, func(spec Spec) error {
		var err error
		version, err = Version(ctx, spec)
		if err != nil {
			return err
		}
		return check(spec)
	})
	if err == nil {
		return path, version, nil
	}
	if notice, ok := errors.AsType[*chat.Notice](cmp.Or(context.Cause(ctx), err)); ok {
		return path, version, notice
	}
	return path, version, launchFailed(err)
}

// Version runs a CLI's --version.
func Version(ctx context.Context, spec Spec) (string, error) {
	output, err := Output(ctx, spec.With("--version"))
	if err != nil {
		return "", err
	}
	return VersionIn(output), nil
}

// VersionIn returns the first version in a text, or "".
func VersionIn(text string) string {
	return regexp.MustCompile(`\d+(\.\d+)+(-[\w.]+)?`).FindString(text)
}

// InEmptyFolder calls use with the spec set to a folder that lasts for the call.
func InEmptyFolder(spec Spec, use func(Spec) error) error {
	dir, err := os.MkdirTemp("", "tasuki-")
	if err != nil {
		return launchFailed(err)
	}
	defer os.RemoveAll(dir)
	spec.Dir = dir
	return use(spec)
}

// Release starts a program that may outlive tasuki, with no input and no output.
func Release(spec Spec) error {
	cmd, err := spec.command()
	if err != nil {
		return err
	}
	cmd.SysProcAttr = Independent()
	if err := cmd.Start(); err != nil {
		return launchFailed(err)
	}
	go cmd.Wait() //nolint:errcheck // it only keeps a zombie from staying
	return nil
}
