package agents

import (
	"cmp"
	"context"
	"slices"

	"tasuki/internal/agents/process"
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

// Probe is process.Probe as a Readiness.
func Probe(ctx context.Context, spec process.Spec, check func(process.Spec) error) Readiness {
	path, version, problem := process.Probe(ctx, spec, check)
	return Readiness{Path: path, Version: version, Problem: problem}
}
