package grok

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/rules"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

// loadsProject says whether Grok is to load the project's settings, and what the user has to be told of that.
// Grok trusts a whole repository or none of it, and nothing outranks its own record of trust.
func (a agent) loadsProject(opts agents.Options) (load bool, note string) {
	above := firstRunnable(opts.UntrustedAbove(a.spec().Home()))
	if opts.Trusted && above == "" {
		return true, ""
	}
	if !a.trustsItself(&rules.Reader{}, opts.Dir) {
		if opts.Trusted {
			note = i18n.GrokRootUntrusted.F(above, agents.RepositoryRoot(opts.Dir))
		}
		return false, note
	}
	if runnable := a.runnableIn(opts.Dir); runnable != "" {
		note = i18n.GrokTrustsItself.F(runnable)
	}
	return false, note
}

// runnableIn is firstRunnable for a project. What is in the home folder is the user's own.
func (a agent) runnableIn(dir string) string {
	return firstRunnable(slices.DeleteFunc(agents.ProjectFolders(dir), func(folder string) bool { return fspath.SameFolder(folder, a.spec().Home()) }))
}

// firstRunnable returns a file or a folder from which Grok would start a program, or "".
func firstRunnable(folders []string) string {
	names := []string{
		".grok/hooks", ".grok/config.toml", ".grok/plugins", ".grok/agents", ".grok/workflows", ".grok/lsp.json", ".mcp.json", ".envrc",
		".cursor/hooks.json", ".cursor/mcp.json", ".claude/plugins", ".claude/agents", ".claude/settings.json", ".claude/settings.local.json",
	}
	for _, folder := range folders {
		for _, name := range names {
			path := filepath.Join(folder, name)
			if _, err := os.Lstat(path); err == nil && !onlyPermissions(path) {
				return path
			}
		}
	}
	return ""
}

// onlyPermissions reports whether a file is Claude Code's settings with nothing in it but rules.
func onlyPermissions(path string) bool {
	if !strings.HasPrefix(filepath.Base(path), "settings.") {
		return false
	}
	var r rules.Reader
	var settings map[string]any
	r.JSON(path, &settings)
	delete(settings, "permissions")
	delete(settings, "$schema")
	return len(settings) == 0 && len(r.Unreadable) == 0
}

// trustsItself reports whether Grok loads a project's settings whatever tasuki says. It does
// so in the home folder, and where the nearest folder in its own record is trusted.
func (a agent) trustsItself(r *rules.Reader, dir string) bool {
	var record struct {
		Folders map[string]struct{ Trusted bool }
	}
	r.TOML(filepath.Join(a.home(), "trusted_folders.toml"), &record)
	home, root := a.spec().Home(), agents.MainCheckout(agents.RepositoryRoot(dir))
	if fspath.SameFolder(root, home) {
		root = agents.ProjectFolders(dir)[0]
	}
	for at := root; !fspath.SameFolder(at, home) && at != filepath.Dir(at); at = filepath.Dir(at) {
		if answer, found := record.Folders[at]; found {
			return answer.Trusted
		}
	}
	return fspath.SameFolder(root, home)
}
