package rig

import "fmt"

const opencodeConfig = `{
  "model": "standin/scripted",
  "enabled_providers": ["standin"],
  "share": "disabled",
  "provider": {"standin": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "%s/v1", "apiKey": "made-up"},
    "models": {
      "scripted": {"limit": {"context": 1000000, "output": 32000}, "modalities": {"input": ["text", "image"], "output": ["text"]}},
      "thoughtful": {"limit": {"context": 1000000, "output": 32000}, "reasoning": true}
    }
  }}
}
`

var opencode = cli{
	name:   "opencode",
	pin:    "opencode-ai@1.19.5",
	binary: "opencode-*-*/bin/opencode*",
	setUp: func(w *World) error {
		w.Setenv("OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1")
		return w.WriteHome(".config/opencode/opencode.json", fmt.Sprintf(opencodeConfig, w.modelURL))
	},
}
