package rig

var claude = cli{
	name:   "claude",
	pin:    "@anthropic-ai/claude-code@2.1.358",
	binary: "@anthropic-ai/claude-code-*/claude*",
	setUp: func(w *World) error {
		w.Setenv("ANTHROPIC_BASE_URL="+w.modelURL, "ANTHROPIC_API_KEY=sk-ant-made-up",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
		return nil
	},
	logOut: func(w *World) error {
		w.Unsetenv("ANTHROPIC_API_KEY")
		return nil
	},
}
