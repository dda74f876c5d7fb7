package process

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// Argv finds the program, and returns it with its arguments. On Windows, npm installs a CLI as a batch
// file, whose arguments cmd.exe would read as commands. What that file starts is started in its place.
func (s Spec) Argv() (argv []string, problem *chat.Notice) {
	path, problem := s.Path()
	if problem != nil {
		return nil, problem
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".cmd" && extension != ".bat" {
		return append([]string{path}, s.Args...), nil
	}
	script, _ := os.ReadFile(path) // One that cannot be read is no shim.
	if target := shimTarget(filepath.Dir(path), string(script)); target != nil {
		return append(target, s.Args...), nil
	}
	if slices.ContainsFunc(s.Args, func(arg string) bool { return strings.ContainsAny(arg, "\"%!^&|<>()\r\n") }) {
		return nil, launchFailed(i18n.AgentBatchFile.Err(path))
	}
	return append([]string{path}, s.Args...), nil
}

// shimTarget returns the command that a shim of npm's in dir starts, or nil for any other batch file.
func shimTarget(dir, script string) []string {
	found := regexp.MustCompile(`(?m)(?:^|& "(%_prog%)" +([^"]*))"%dp0%\\([^"]+)" +%\*\s*$`).FindStringSubmatch(script)
	if found == nil {
		return nil
	}
	target := filepath.Join(dir, filepath.FromSlash(strings.ReplaceAll(found[3], `\`, "/")))
	if found[1] == "" {
		return []string{target}
	}
	if !strings.Contains(script, `SET "_prog=node"`) {
		return nil
	}
	beside, _ := Spec{Command: filepath.Join(dir, "node.exe")}.Path()
	return slices.Concat([]string{cmp.Or(beside, "node")}, strings.Fields(found[2]), []string{target})
}
