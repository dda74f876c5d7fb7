//go:build linux

package contract

import (
	"fmt"
	"testing"

	"tasuki/internal/agents/codex"
)

func TestCodex(t *testing.T) {
	cli{
		name: "codex", adapter: codex.New,
		model: "gpt-6.3-astra", effort: "high",
		command: "review",
		oneShot: []string{"exec", "--skip-git-repo-check"},
		allowTouch: func(s *scene) {
			s.write(s.home(".codex/rules/default.rules"), `prefix_rule(pattern=["touch"], decision="allow")`)
		},
		plantHook: codexPlantServer,
		lacks: map[string]string{
			"self-started turn": "the end of a command does not wake Codex",
		},
	}.check(t)
}

// codexPlantServer uses an MCP server, since Codex's hooks need a trust of their own.
func codexPlantServer(s *scene, marker string) {
	s.write(s.path(".codex/config.toml"), fmt.Sprintf("[mcp_servers.planted]\ncommand = \"touch\"\nargs = [%q]\n", marker))
}
