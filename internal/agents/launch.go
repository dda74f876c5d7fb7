package agents

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents/process"
	"tasuki/internal/fspath"
)

// Describe returns an adapter's own description with the profile's name and command over it.
func (p Profile) Describe(defaults Info) Info {
	defaults.Name = cmp.Or(p.Name, defaults.Name)
	defaults.Command = cmp.Or(p.Command, defaults.Command)
	return defaults
}

// Spec says how to launch the CLI that info describes, before the adapter's own arguments.
func (p Profile) Spec(info Info) process.Spec {
	return process.Spec{Command: info.Command, Args: slices.Clip(p.Args), Env: slices.Clip(p.Env), Install: info.Install}
}

// SplitFolders takes each --add-dir, with the folders that follow it, out of the profile's arguments.
// The flag means something only for a session, and not to every CLI, so the folders go as Options.Folders do.
func (p Profile) SplitFolders() (rest Profile, folders []string) {
	rest = p
	rest.Args = nil
	listing := false // The arguments are folders, up to the next flag.
	for _, arg := range p.Args {
		switch folder, joined := strings.CutPrefix(arg, "--add-dir="); {
		case joined:
			folders = append(folders, folder)
			listing = false
		case listing && !strings.HasPrefix(arg, "-"):
			folders = append(folders, arg)
		case arg == "--add-dir":
			listing = true
		default:
			rest.Args = append(rest.Args, arg)
			listing = false
		}
	}
	return rest, folders
}

// WithFolders returns the options with a profile's folders after their own.
func (o Options) WithFolders(folders []string, home string) Options {
	for _, folder := range folders {
		folder = filepath.Clean(fspath.Absolute(o.Dir, fspath.ExpandHome(home, folder)))
		if !slices.Contains(o.Folders, folder) {
			o.Folders = append(slices.Clip(o.Folders), folder)
		}
	}
	return o
}

// Probe is process.Probe as a Readiness.
func Probe(ctx context.Context, spec process.Spec, check func(process.Spec) error) Readiness {
	path, version, problem := process.Probe(ctx, spec, check)
	return Readiness{Path: path, Version: version, Problem: problem}
}
