// Package grok drives xAI's Grok CLI: the Agent Client Protocol of package acp,
// with Grok's own additions to it.
package grok

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

type agent struct {
	profile      agents.Profile
	addedFolders []string // The profile adds these to every run.
}

// New returns Grok, launched as the profile says.
func New(profile agents.Profile) agents.Agent {
	profile, folders := profile.SplitFolders()
	return agent{profile, folders}
}

func (a agent) Info() agents.Info {
	return a.profile.Describe(agents.Info{
		Name:         "grok",
		Command:      "grok",
		Install:      "npm install -g @xai-official/grok",
		Tested:       "1.0.41",
		Oldest:       "1.0.5",
		Instructions: []string{"AGENTS.md", "CLAUDE.md"},
		Can: agents.Capabilities{
			Steer: true, Compact: true, Plan: true, Images: true, ReadOnly: true, Login: true, Import: true, Tasks: true, Gate: true, Fork: true,
		},
	})
}

func (a agent) spec() process.Spec { return a.profile.Spec(a.Info()) }

// home is the folder that holds Grok's settings and sessions.
func (a agent) home() string {
	return cmp.Or(a.spec().Getenv("GROK_HOME"), filepath.Join(a.spec().Home(), ".grok"))
}

func (a agent) server(trusted bool) process.Spec {
	// A leader is a shared process, which would outlive tasuki and ignore these variables.
	// The turn summary is a second call of the model, for a line that only Grok's own screen shows.
	return a.withTrust(trusted, "GROK_TURN_SUMMARY=0").With("agent", "--no-leader", "stdio")
}

// withTrust returns a launch with Grok's own check of trust turned off for a trusted
// folder. Grok then loads the project's settings, and stores no trust of its own.
func (a agent) withTrust(trusted bool, variables ...string) process.Spec {
	check := "GROK_FOLDER_TRUST=1"
	if trusted {
		check = "GROK_FOLDER_TRUST=0"
	}
	return a.withOwnVariables(append(variables, check, "GROK_DISABLE_AUTOUPDATER=1")...)
}

func (a agent) Probe(ctx context.Context) agents.Readiness {
	ready, meta := acp.Probe(ctx, a.server(false))
	about := readAgentMeta(meta)
	ready.Version = about.AgentVersion
	if ready.Problem == nil && about.DefaultAuthMethodID == "" {
		ready.Problem = &chat.Notice{Kind: chat.NoticeLoggedOut}
	}
	return a.Info().CheckProbe(ctx, a.spec(), ready)
}

func readAgentMeta(meta json.RawMessage) (about agentMeta) {
	_ = jsonrpc.Decode(meta, &about) // Without it, the version and the login are unknown.
	return about
}

// readOnly is the only way to hold Grok to reading: its flags for that do
// nothing over ACP. One unknown name in Tools would bring every tool back.
var readOnly = agentProfile{
	Name:        "tasuki-read-only",
	Description: "Reads the project and changes nothing.",
	Tools:       []string{"read_file", "grep", "list_dir"},
	Disallowed:  []string{"search_tool", "use_tool"},
}

const defaultProfile = "grok-build-plan"

func (a agent) Start(ctx context.Context, opts agents.Options, emit func(agents.Event)) (agents.Run, error) {
	r, err := a.start(ctx, opts, emit)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (a agent) start(ctx context.Context, opts agents.Options, emit func(agents.Event)) (*run, error) {
	opts = opts.WithFolders(a.addedFolders, a.spec().Home())
	meta := sessionMeta{Hooks: gateHook()}
	plugin, err := files.WriteSkills(a.Info().Name, opts)
	if err != nil {
		return nil, err
	}
	if plugin != "" {
		meta.Plugins = []string{plugin}
	}
	if opts.ReadOnly {
		meta.Profile = readOnly
	} else if opts.Resume != "" && readSummary(sessionFolder(a.home(), opts.Resume)).Agent == readOnly.Name {
		meta.Profile = defaultProfile // A session keeps its profile.
	}
	r := newRun(a.home(), opts, meta, emit)
	r.agent, r.name, r.decoder.userHome = a, a.Info().Name, a.spec().Home()
	r.inheritsLooseMode = inheritsLooseMode(opts.Dir, a.spec().Home())
	load, note := a.loadsProject(opts)
	spec, disarm, err := killWithParent(a.server(load))
	if err != nil {
		return nil, err
	}
	r.disarm = disarm
	if err := r.Start(ctx, spec, opts); err != nil {
		disarm()
		return nil, err
	}
	r.updateSystemPrompt(ctx, false)
	r.Lock()
	defer r.Unlock()
	r.listServers()
	r.temporary = opts.ReadOnly && opts.Resume == ""
	if note != "" && !opts.ReadOnly {
		r.Note(chat.Notice{Kind: chat.NoticeFromAgent, Detail: note})
	}
	return r, nil
}

func (a agent) Login(ctx context.Context, remote bool, show func(line string), input <-chan string) error {
	spec := a.spec().With("login")
	if remote {
		spec = spec.With("--device-auth")
	}
	return process.Login(ctx, spec, show, input)
}

// Quota implements agents.QuotaReader. Only a subscription has one.
func (a agent) Quota(ctx context.Context) ([]agents.Bucket, error) {
	answer, err := acp.CallOnce(ctx, a.server(false), methodBilling)
	if jsonrpc.HasCode(err, acp.CodeAuthRequired) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	plan := gjson.GetBytes(answer, "config")
	if !plan.Get("creditUsagePercent").Exists() && !plan.Get("currentPeriod.end").Exists() {
		return nil, nil
	}
	var window time.Duration
	start, end := plan.Get("currentPeriod.start").Time(), plan.Get("currentPeriod.end").Time()
	if !start.IsZero() && end.After(start) {
		window = end.Sub(start)
	}
	return []agents.Bucket{agents.NewBucket("", window, plan.Get("creditUsagePercent").Num, end)}, nil
}
