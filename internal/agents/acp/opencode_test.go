package acp

import (
	"os"
	"path/filepath"
	"testing"

	"tasuki/internal/agents/process"
)

func TestOpencodeIsMadeToAskUnlessTheUserHasRules(t *testing.T) {
	dir := t.TempDir()
	spec := process.Spec{Env: []string{"XDG_CONFIG_HOME=" + t.TempDir(), "OPENCODE_PERMISSION=", "OPENCODE_CONFIG=", "OPENCODE_CONFIG_DIR=", "OPENCODE_CONFIG_CONTENT="}}
	if got := opencodeAsks(spec, dir); len(got) != 1 {
		t.Errorf("with no rules, the variables are %q", got)
	}
	if err := os.WriteFile(filepath.Join(dir, "opencode.jsonc"), []byte(`{"permission": {"bash": "deny"}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := opencodeAsks(spec, dir); got != nil {
		t.Errorf("with a rule, the variables are %q", got)
	}
}
