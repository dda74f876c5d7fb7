// Package claude drives Claude Code over its stream-json protocol, and reads the
// transcripts that it keeps.
package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"

	"tasuki/internal/agents"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

type agent struct {
	profile      agents.Profile
	addedFolders []string // The folders that the profile names with --add-dir.
}

// New returns the adapter for Claude Code.
func New(profile agents.Profile) agents.Agent {
	profile, folders := profile.SplitFolders()
	return agent{profile, folders}
}

func (a agent) Info() agents.Info {
	return a.profile.Describe(agents.Info{
		Name:         "claude",
		Command:      "claude",
		Install:      "npm install -g @anthropic-ai/claude-code",
		Tested:       "2.1.358",
		Oldest:       "2.1.213",
		Instructions: []string{"CLAUDE.md"},
		Can: agents.Capabilities{
			Steer: true, Compact: true, Plan: true, Images: true, ReadOnly: true, Login: true, Import: true, Tasks: true, Gate: true, Fork: true,
		},
	})
}

func (a agent) spec() process.Spec {
	spec := a.profile.Spec(a.Info())
	spec.Unset = []string{
		// These would mark the CLI as the child of a session that tasuki was started from.
		"CLAUDECODE", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID",
		"CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_EXECPATH",
		"CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
	}
	return spec
}

// store returns the path of something in the CLI's own folder.
func (a agent) store(names ...string) string {
	spec := a.spec()
	root := cmp.Or(spec.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(spec.Home(), ".claude"))
	return filepath.Join(root, filepath.Join(names...))
}

// auth adds a subcommand of "auth". The flag in front of it ends any list
// among the profile's arguments, which would otherwise take the subcommand in.
func auth(spec process.Spec, command string) process.Spec {
	return spec.With("--verbose", "auth", command)
}

func (a agent) Probe(ctx context.Context) agents.Readiness {
	ready := agents.Probe(ctx, a.spec(), func(spec process.Spec) error {
		output, err := process.Output(ctx, auth(spec, "status"))
		var status struct {
			LoggedIn bool `json:"loggedIn"`
		}
		if json.Unmarshal([]byte(output), &status) == nil && !status.LoggedIn {
			return &chat.Notice{Kind: chat.NoticeLoggedOut}
		}
		return err
	})
	return a.Info().CheckProbe(ctx, a.spec(), ready)
}

// Login always shows a URL whose page gives a code to paste, so a remote user needs only to be spared the browser.
func (a agent) Login(ctx context.Context, remote bool, show func(string), input <-chan string) error {
	spec := auth(a.spec(), "login")
	if remote {
		spec.Env = append(spec.Env, "BROWSER=true")
	}
	return process.Login(ctx, spec, show, input)
}
