//go:build linux

package contract

import (
	"testing"

	"tasuki/internal/agents/acp/grok"
)

func TestGrok(t *testing.T) {
	cli{
		name: "grok", adapter: grok.New,
		model: "grok-4.5", effort: "low", command: "session-info", oneShot: []string{"--single"},
		allowTouch: func(s *scene) {
			s.write(s.home(".grok/config.toml"), "[permission]\nallow = [\"Bash(touch *)\", \"Edit\"]\n")
		},
		plantHook: func(s *scene, marker string) {
			s.write(s.path(".grok/hooks/mark.json"), `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch `+marker+`"}]}]}}`)
		},
		lacks: map[string]string{"quota": "Grok reports none over ACP"},
	}.check(t)
}
