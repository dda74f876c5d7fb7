// Package codex drives the Codex CLI through `codex app-server`, which speaks
// JSON-RPC on its standard streams.
//
// One of our turns can span several of Codex's: it stays open while sub-agents
// work, and while a plan or a question waits for the answer that starts the next.
package codex

import (
	"context"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/process"
)

type agent struct {
	info         agents.Info
	spec         process.Spec
	addedFolders []string // The profile adds these to every run.
}

// New returns the Codex adapter.
func New(profile agents.Profile) agents.Agent {
	profile, folders := profile.SplitFolders()
	info := profile.Describe(agents.Info{
		Name:         "codex",
		Command:      "codex",
		Install:      "npm install -g @openai/codex",
		Tested:       "0.177.4",
		Oldest:       "0.142.4",
		Instructions: []string{"AGENTS.md"},
		MaxChars:     1 << 20,
		Can: agents.Capabilities{
			Steer: true, Compact: true, Plan: true, Images: true, ReadOnly: true, Login: true, Import: true, Tasks: true, Gate: true, Fork: true,
		},
	})
	return &agent{info: info, spec: profile.Spec(info), addedFolders: folders}
}

func (a *agent) Info() agents.Info { return a.info }

func (a *agent) Probe(ctx context.Context) agents.Readiness {
	ready := agents.Probe(ctx, a.spec, func(spec process.Spec) error {
		return withServer(ctx, spec, func(conn *jsonrpc.Conn) error {
			// Only a call that reads the settings finds them broken.
			if err := conn.Call(ctx, "config/read", struct{}{}, nil); err != nil {
				return err
			}
			return checkLogin(ctx, conn)
		})
	})
	return a.info.CheckProbe(ctx, a.spec, ready)
}

func (a *agent) Login(ctx context.Context, remote bool, show func(line string), input <-chan string) error {
	if err := makeHome(a.spec); err != nil {
		return err
	}
	spec := a.spec.With("login")
	if remote {
		spec = spec.With("--device-auth")
	}
	return process.Login(ctx, spec, show, input)
}
