// Package acp drives any agent that speaks version 1 of the Agent Client
// Protocol on its standard input and output. What one agent adds to the
// specification is a Dialect, in a package of its own.
package acp

import (
	"context"
	"iter"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

type agent struct {
	profile agents.Profile
	info    agents.Info
	known   known // It is zero for an agent that tasuki does not know.
}

func (a agent) Info() agents.Info { return a.info }

func (a agent) Probe(ctx context.Context) agents.Readiness {
	ready, _ := Probe(ctx, a.profile.Spec(a.Info()))
	return ready
}

func (a agent) Start(ctx context.Context, opts agents.Options, emit func(agents.Event)) (agents.Run, error) {
	spec := a.profile.Spec(a.Info())
	if _, problem := spec.Path(); problem != nil {
		return nil, problem
	}
	// The protocol can neither hold an agent to reading nor turn a project's settings off.
	if opts.ReadOnly {
		return nil, &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: i18n.ACPNoReadOnly.String()}
	}
	if !opts.Trusted {
		return nil, &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: i18n.ACPNeedsTrust.String()}
	}
	if a.known.envFor != nil {
		spec.Env = append(spec.Env, a.known.envFor(spec, opts.Dir)...)
	}
	spec.Grace = closeLimit // An agent may still be saving its last reply.
	s := NewSession(opts.Dir, Dialect{DropsUnfinished: a.known.dropsUnfinished}, emit)
	if a.known.handle != nil {
		s.dialect.Handle = func(m jsonrpc.Message) bool { return a.known.handle(s, m) }
	}
	if err := s.Start(ctx, spec, opts); err != nil {
		return nil, err
	}
	return s, nil
}

func (a agent) Login(context.Context, bool, func(string), <-chan string) error {
	return i18n.ACPOwnLogin.Err(a.Info().Command)
}

func (agent) Rules(string, bool) agents.Rules { return agents.Rules{} }

func (agent) Sessions(context.Context, string) ([]agents.NativeSession, error) { return nil, nil }

func (agent) Turns(context.Context, agents.NativeSession) iter.Seq2[agents.NativeTurn, error] {
	return func(func(agents.NativeTurn, error) bool) {}
}
