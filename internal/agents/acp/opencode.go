package acp

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/process"
)

// opencodeAsks returns the variable that makes opencode ask, since it has no mode for that and asks nothing by default.
// It would replace the user's own rules, denials too, so it is left out where a settings file has any.
func opencodeAsks(spec process.Spec, dir string) []string {
	const variable, maxBytes = "OPENCODE_PERMISSION", 1 << 20
	configHome := cmp.Or(spec.Getenv("XDG_CONFIG_HOME"), filepath.Join(spec.Home(), ".config"))
	folders := []string{filepath.Join(configHome, "opencode"), spec.Getenv("OPENCODE_CONFIG_DIR")}
	for _, folder := range agents.ProjectFolders(dir) {
		folders = append(folders, folder, filepath.Join(folder, ".opencode"))
	}
	files := []string{spec.Getenv("OPENCODE_CONFIG")}
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }) {
		files = append(files, filepath.Join(folder, "opencode.json"), filepath.Join(folder, "opencode.jsonc"), filepath.Join(folder, "config.json"))
	}
	settings := spec.Getenv("OPENCODE_CONFIG_CONTENT")
	for _, file := range files {
		text, _ := agents.ReadText(file, maxBytes) // Most of the files are absent.
		settings += text
	}
	if spec.Getenv(variable) != "" || strings.Contains(settings, `"permission"`) {
		return nil
	}
	return []string{variable + `={"edit":"ask","bash":"ask"}`}
}
