package rig

import "fmt"

// SkipOnboarding answers what Claude Code's own client asks of a new user about Dir. Its first check needs the vendor's server.
func (w *World) SkipOnboarding() error {
	return w.WriteHome(".claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"projects":{%q:{"hasTrustDialogAccepted":true}}}`, w.Dir))
}

var claude = cli{
	name:   "claude",
	pin:    "@anthropic-ai/claude-code@2.1.358",
	binary: "@anthropic-ai/claude-code-*/claude*",
	setUp: func(w *World) error {
		// A subscription's token, since an API key has no quota and no usage limit.
		w.Setenv("ANTHROPIC_BASE_URL="+w.modelURL, "CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-made-up",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
		return nil
	},
	logOut: func(w *World) error {
		w.Unsetenv("CLAUDE_CODE_OAUTH_TOKEN")
		return nil
	},
}
