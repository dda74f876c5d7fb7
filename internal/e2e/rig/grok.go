package rig

var grok = cli{
	name:   "grok",
	pin:    "@xai-official/grok@1.0.41",
	binary: "@xai-official/grok-*/bin/grok*.br",
	setUp: func(w *World) error {
		w.Setenv("GROK_XAI_API_BASE_URL="+w.modelURL+"/grok/v1", "GROK_CLI_CHAT_PROXY_BASE_URL="+w.modelURL+"/grok/v1",
			"XAI_API_KEY=xai-made-up", "GROK_TELEMETRY_ENABLED=false", "GROK_DISABLE_AUTOUPDATER=1")
		return nil
	},
	logOut: func(w *World) error {
		w.Unsetenv("XAI_API_KEY")
		return nil
	},
}
