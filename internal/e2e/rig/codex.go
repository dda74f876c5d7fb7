package rig

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const codexAuth = ".codex/auth.json"

// Every key is dotted, so that a test can append both keys and tables. Unlike
// the default model, gpt-5.5 calls its tools directly.
const codexConfig = `model = "gpt-5.5"
model_provider = "standin"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
analytics.enabled = false
features.plugins = false
features.apps = false
model_providers.standin.name = "standin"
model_providers.standin.base_url = "%s/v1"
model_providers.standin.wire_api = "responses"
model_providers.standin.requires_openai_auth = true
model_providers.standin.request_max_retries = 0
model_providers.standin.stream_max_retries = 2
`

var codex = cli{
	name:   "codex",
	pin:    "@openai/codex@0.177.4",
	binary: "@openai/codex-*/vendor/*/bin/codex*",
	setUp: func(w *World) error {
		return errors.Join(
			w.WriteHome(".codex/config.toml", fmt.Sprintf(codexConfig, w.modelURL)),
			w.WriteHome(codexAuth, `{"auth_mode":"apikey","OPENAI_API_KEY":"sk-made-up"}`))
	},
	logOut: func(w *World) error { return os.Remove(filepath.Join(w.Home, codexAuth)) },
}
