package claude

import (
	"path/filepath"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/rules"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

const localSettings = "settings.local.json"

// A settingsFile is one of the files that the CLI takes its settings from.
type settingsFile struct {
	Permissions    rules.Lists
	PlansDirectory string

	path    string
	base    string // A rule's "/path" is below this folder.
	project bool   // It is the project's, and not the user's or an organisation's.
	given   bool   // It comes from --settings in the profile's arguments.
}

// readSettings reads the organisation's files, the user's, the project's from dir up to the root of its repository, and the profile's.
func (a agent) readSettings(r *rules.Reader, dir string) []settingsFile {
	managed := rules.ClaudeManaged()
	files := []settingsFile{
		{path: filepath.Join(managed, "managed-settings.json"), base: dir},
		{path: a.store("settings.json"), base: a.store()},
	}
	dropIns := filepath.Join(managed, "managed-settings.d")
	for _, name := range r.List(dropIns, "", ".json") {
		files = append(files, settingsFile{path: filepath.Join(dropIns, name), base: dir})
	}
	for _, folder := range agents.ProjectFolders(dir) {
		for _, name := range []string{"settings.json", localSettings} {
			isUsersOwn := name != localSettings && fspath.SameFolder(filepath.Join(folder, ".claude"), a.store())
			if !isUsersOwn {
				files = append(files, settingsFile{path: filepath.Join(folder, ".claude", name), base: folder, project: true})
			}
		}
	}
	for i := range files {
		r.JSON(files[i].path, &files[i])
	}
	// The profile's own arguments are settings too.
	given := settingsFile{path: "--settings", base: dir, given: true}
	if value := a.argument("--settings"); strings.HasPrefix(value, "{") {
		parse([]byte(value), &given)
	} else if value != "" {
		given.path = fspath.Absolute(dir, value)
		r.JSON(given.path, &given)
	}
	return append(files, given)
}

// argument returns the value that the profile gives to a flag.
func (a agent) argument(flag string) string {
	for i, arg := range a.profile.Args {
		if value, found := strings.CutPrefix(arg, flag+"="); found {
			return value
		}
		if arg == flag && i+1 < len(a.profile.Args) {
			return a.profile.Args[i+1]
		}
	}
	return ""
}

func (a agent) Rules(dir string, trusted bool) agents.Rules {
	var r rules.Reader
	r.Home, r.Credentials = a.spec().Home(), []string{a.store(".credentials.json")}
	for _, file := range a.readSettings(&r, dir) {
		if file.project && !trusted {
			file.Permissions.Allow = nil
		}
		r.Add(file.path, file.Permissions, rules.Syntax{
			Command: commandPattern,
			Path:    func(pattern string) string { return file.pathPattern(dir, r.Home, pattern) },
		})
	}
	return r.Rules
}

// commandPattern keeps only "*" special, and spells the older ":*" as " *".
func commandPattern(pattern string) string {
	if prefix, found := strings.CutSuffix(pattern, ":*"); found {
		pattern = prefix + " *"
	}
	return strings.NewReplacer("?", `\?`, "[", `\[`).Replace(strings.Join(strings.Fields(pattern), " "))
}

// isBelowBase reports whether a pattern has the form "/path", which is below the base of its settings file.
func isBelowBase(pattern string) bool {
	return strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "//")
}

// pathPattern reads a path as .gitignore does, apart from "//" for the root and "~" for the home.
func (f settingsFile) pathPattern(dir, home, pattern string) string {
	if isBelowBase(pattern) {
		return chat.PathPattern(f.base, pattern[1:])
	}
	if anchored, is := rules.Anchored(home, pattern); is {
		return anchored
	}
	if f.project {
		dir = f.base
	}
	pattern = strings.TrimPrefix(pattern, "./")
	if name := strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/"); !strings.Contains(name, "/") && name != ".." {
		pattern = "**/" + pattern // A bare name is matched at any depth.
	}
	return chat.PathPattern(dir, pattern)
}
