// Command tasuki is a terminal chat client in which several coding agents take
// turns to carry one conversation.
package main

import (
	"os"

	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/acp/grok"
	"tasuki/internal/agents/claude"
	"tasuki/internal/agents/codex"
	"tasuki/internal/cli"
	"tasuki/internal/footprint"
)

// version is set by the release build.
var version string

func main() {
	codex.RunIfHook()
	footprint.Manage()
	os.Exit(cli.Main(os.Args[1:], cli.Wiring{
		Version:  version,
		BuiltIn:  []cli.Adapter{claude.New, codex.New, grok.New},
		Optional: acp.Known(),
		Generic:  acp.New,
	}))
}
