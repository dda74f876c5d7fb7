//go:build linux

package contract

import (
	"testing"

	"tasuki/internal/agents/claude"
)

func TestClaude(t *testing.T) {
	cli{
		name:    "claude",
		adapter: claude.New,
		model:   "opus",
		effort:  "low",
		command: "usage",
		oneShot: []string{"-p"},
		allowTouch: func(s *scene) {
			s.write(s.home(".claude/settings.json"), `{"permissions":{"allow":["Bash(touch *)"]}}`)
		},
		plantHook: func(s *scene, marker string) {
			s.write(s.path(".claude/settings.json"), claudeHook("SessionStart", "touch "+marker))
		},
	}.check(t)
}

func claudeHook(event, command string) string {
	return `{"hooks":{"` + event + `":[{"hooks":[{"type":"command","command":"` + command + `"}]}]}}`
}
