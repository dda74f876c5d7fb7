package rig

var gemini = cli{
	name:   "gemini",
	pin:    "@google/gemini-cli@0.72.0",
	binary: "@google/gemini-cli/bundle/gemini.js",
	setUp: func(w *World) error {
		w.Setenv("GOOGLE_GEMINI_BASE_URL="+w.modelURL, "GEMINI_API_KEY=made-up")
		return w.WriteHome(".gemini/settings.json", `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "gemini-2.5-pro"},
  "general": {"enableAutoUpdate": false, "maxAttempts": 1},
  "privacy": {"usageStatisticsEnabled": false}
}`)
	},
}

var copilot = cli{
	name:   "copilot",
	pin:    "@github/copilot@1.0.102",
	binary: "@github/copilot-*/copilot*",
	setUp: func(w *World) error {
		w.Setenv("COPILOT_PROVIDER_BASE_URL="+w.modelURL+"/copilot/v1", "COPILOT_PROVIDER_API_KEY=made-up", "COPILOT_MODEL=scripted",
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false")
		return nil
	},
}

var qwen = cli{
	name:   "qwen",
	pin:    "@qwen-code/qwen-code@0.24.4",
	binary: "@qwen-code/qwen-code/cli*.js",
	setUp: func(w *World) error {
		w.Setenv("OPENAI_BASE_URL="+w.modelURL+"/qwen/v1", "OPENAI_API_KEY=made-up", "OPENAI_MODEL=scripted")
		return w.WriteHome(".qwen/settings.json", `{
  "security": {"auth": {"selectedType": "openai"}},
  "general": {"enableAutoUpdate": false},
  "memory": {"enableManagedAutoMemory": false},
  "ui": {"enableFollowupSuggestions": false},
  "privacy": {"usageStatisticsEnabled": false}
}`)
	},
}
