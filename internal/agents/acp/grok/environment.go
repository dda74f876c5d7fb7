package grok

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents/process"
	"tasuki/internal/agents/rules"
)

const (
	overlayVariable = "GROK_CONFIG" // It holds settings, as JSON, that go over those in the files.
	policyKey       = "shell_environment_policy"
)

// withOwnVariables sets variables for Grok alone. Its commands do not get them, so that
// a grok which one of them starts in another repository does not trust that one too.
func (a agent) withOwnVariables(variables ...string) process.Spec {
	spec := a.spec()
	var hidden []string
	for _, variable := range variables {
		if name, value, _ := strings.Cut(variable, "="); spec.Getenv(name) != value {
			hidden = append(hidden, name)
		}
	}
	if overlay, ok := a.excluding(spec, hidden); ok {
		variables = append(variables, overlayVariable+"="+overlay)
	}
	spec.Env = append(spec.Env, variables...)
	return spec
}

// excluding returns the user's overlay with more variables to keep from commands. The overlay's list
// replaces the one in the user's files, which may guard secrets, so it fails if those cannot be read.
func (a agent) excluding(spec process.Spec, names []string) (overlay string, ok bool) {
	var r rules.Reader
	var files struct {
		Policy struct{ Exclude []any } `toml:"shell_environment_policy"`
	}
	for _, path := range []string{filepath.Join(systemFolder, "managed_config.toml"), filepath.Join(a.home(), "managed_config.toml"), filepath.Join(a.home(), "config.toml")} {
		r.TOML(path, &files)
	}
	settings := map[string]any{}
	switch inline, path := spec.Getenv(overlayVariable), spec.Getenv(overlayVariable+"_PATH"); {
	case inline != "":
		if err := json.Unmarshal([]byte(inline), &settings); err != nil {
			return "", false
		}
	case filepath.Ext(path) == ".json":
		r.JSON(path, &settings)
	case path != "":
		r.TOML(path, &settings)
	}
	if len(r.Unreadable) > 0 || settings == nil {
		return "", false
	}
	if spec.Getenv(overlayVariable) == "" {
		names = append(names, overlayVariable)
	}
	policy, _ := settings[policyKey].(map[string]any)
	if policy == nil {
		policy = map[string]any{}
	}
	excluded, overlaid := policy["exclude"].([]any)
	if !overlaid {
		excluded = slices.Clip(files.Policy.Exclude)
	}
	for _, name := range names {
		excluded = append(excluded, name)
	}
	policy["exclude"], settings[policyKey] = excluded, policy
	text, err := json.Marshal(settings)
	return string(text), err == nil
}
