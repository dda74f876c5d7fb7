package acp

import (
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/process"
)

// A known agent needs no settings. Its name is also its program's.
type known struct {
	name, npmPackage, tested string
	arg                      string // It makes the program speak ACP.
	dropsUnfinished          bool   // See Dialect.DropsUnfinished.
	env                      []string
	instructions             []string
	envFor                   func(spec process.Spec, dir string) []string // It returns more variables for a run in a folder.
	handle                   func(*Session, jsonrpc.Message) bool         // See Dialect.Handle.
}

var knownAgents = []known{
	{name: "gemini", npmPackage: "@google/gemini-cli", tested: "0.72.0", arg: "--acp", handle: gemini, dropsUnfinished: true},
	{name: "copilot", npmPackage: "@github/copilot", tested: "1.0.102", arg: "--acp", env: []string{"COPILOT_ALLOW_ALL=false"}, instructions: []string{"AGENTS.md", "CLAUDE.md"}},
	{name: "qwen", npmPackage: "@qwen-code/qwen-code", tested: "0.24.4", arg: "--acp", instructions: []string{"AGENTS.md"}, handle: qwenQuestions},
	{name: "opencode", npmPackage: "opencode-ai", tested: "1.19.5", arg: "acp", instructions: []string{"AGENTS.md"}, envFor: opencodeAsks},
}

// Known returns an adapter for each agent that needs no settings, whether or not it is installed.
func Known() (adapters []func(agents.Profile) agents.Agent) {
	for _, k := range knownAgents {
		adapters = append(adapters, k.adapt)
	}
	return adapters
}

// New returns the agent that the profile's command and arguments launch, or the known one of its name.
func New(profile agents.Profile) agents.Agent {
	if at := slices.IndexFunc(knownAgents, func(k known) bool { return k.name == profile.Name }); at >= 0 {
		return knownAgents[at].adapt(profile)
	}
	return agent{profile: profile, info: profile.Describe(agents.Info{Name: "acp", Can: agents.Capabilities{Images: true}})}
}

// adapt adds the argument that selects the protocol, unless the profile says in full how to launch the agent.
func (k known) adapt(profile agents.Profile) agents.Agent {
	spelledOut := profile.Command != "" && len(profile.Args) > 0
	if !spelledOut && !slices.Contains(profile.Args, k.arg) {
		profile.Args = append(slices.Clip(profile.Args), k.arg)
	}
	profile.Env = slices.Concat(profile.Env, k.env)
	return agent{profile: profile, known: k, info: profile.Describe(agents.Info{
		Name: k.name, Command: k.name, Install: "npm install -g " + k.npmPackage, Tested: k.tested,
		Instructions: k.instructions, Can: agents.Capabilities{Images: true},
	})}
}
