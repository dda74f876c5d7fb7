//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp/grok" //nolint:depguard // the bare CLI is driven through its adapter
	"tasuki/internal/agents/claude"   //nolint:depguard // likewise
	"tasuki/internal/agents/codex"    //nolint:depguard // likewise
)

// A vendor is one of the pinned CLIs.
type vendor struct {
	name    string
	adapter func(agents.Profile) agents.Agent
	arguments
}

// arguments are how a program is told what to do.
type arguments struct{ resume, oneShot, allowEdits []string }

var vendors = []vendor{
	{"claude", claude.New, arguments{[]string{"--continue"}, []string{"-p"}, []string{"--permission-mode", "acceptEdits"}}},
	{"codex", codex.New, arguments{[]string{"resume", "--last"}, []string{"exec", "--skip-git-repo-check"}, []string{"-s", "workspace-write"}}},
	{"grok", grok.New, arguments{[]string{"--continue"}, []string{"-p"}, []string{"--always-approve"}}},
}

var ourArguments = arguments{[]string{"--continue"}, []string{"run"}, []string{"--mode", "edits"}}

// Without its daemon, which outlives the TUI and runs an updater, Codex starts from nothing as the others do.
const codexSettings = `projects.%q.trust_level = "trusted"
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
features.daemon_auto_start = false
`

// A contestant is tasuki, or a vendor's own client.
type contestant struct {
	*stage
	arguments
}

// client sets a vendor's own program up as if its first-run dialogs had been answered.
func (b *bench) client(v vendor) contestant {
	s := b.stage(v.name)
	s.program = pinned(v.name)
	check(s.SkipOnboarding())
	const config = ".codex/config.toml"
	check(s.WriteHome(config, read(filepath.Join(s.Home, config))+fmt.Sprintf(codexSettings, s.Dir)))
	return contestant{s, v.arguments}
}

// contestants returns tasuki, on its default CLI, and then its peers.
func (b *bench) contestants() []contestant {
	return append([]contestant{{b.stage(ours), ourArguments}}, each(vendors, b.client)...)
}

// pair returns a vendor's client, and tasuki on that vendor's CLI.
func (b *bench) pair(v vendor) []contestant {
	s := b.stage(oursOn(v.name))
	s.flags = []string{"--agent", v.name}
	return []contestant{b.client(v), {s, ourArguments}}
}

func (b *bench) pairs() []contestant { return slices.Concat(each(vendors, b.pair)...) }

// afterOneTurn opens the program, and has it carry a short turn.
func (c contestant) afterOneTurn() *window {
	w := c.open()
	w.turn(w.shortTask())
	return w
}
