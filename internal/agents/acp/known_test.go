package acp

import (
	"slices"
	"strings"
	"testing"

	"tasuki/internal/agents"
)

func TestHowAKnownAgentIsLaunched(t *testing.T) {
	for want, profile := range map[string]agents.Profile{
		"qwen --acp":               {Name: "qwen"},
		"qwen --debug --acp":       {Name: "qwen", Args: []string{"--debug"}},
		"/opt/qwen --acp":          {Name: "qwen", Command: "/opt/qwen"},
		"npx qwen --experimental":  {Name: "qwen", Command: "npx", Args: []string{"qwen", "--experimental"}},
		"opencode acp --log-level": {Name: "opencode", Args: []string{"acp", "--log-level"}},
		"other":                    {Name: "other", Command: "other"},
	} {
		a := New(profile).(agent)
		if got := strings.Join(slices.Insert(a.profile.Args, 0, a.info.Command), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
