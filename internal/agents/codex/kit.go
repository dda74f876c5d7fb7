package codex

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A kitConfig is the part of a config.toml that bears on the kit.
type kitConfig struct {
	Instructions string                  `toml:"developer_instructions"`
	Fallbacks    []string                `toml:"project_doc_fallback_filenames"`
	Servers      map[string]files.Server `toml:"mcp_servers"`
	Plugins      map[string]struct{ Enabled bool }
	Skills       struct{ Config []skillSwitch }
}

// Kit implements agents.KitReader.
func (a *agent) Kit(place kit.Place) []kit.Piece {
	r := files.NewReader(a.info.Name, place)
	user := a.readKitConfig(r, a.home())
	readInstructions(r, a.home(), nil)
	skills := func(r files.Reader, folder string) {
		r.Skills(filepath.Join(folder, "skills"), true, func(p *kit.Piece, doc files.Document) bool {
			p.Unloaded = !doc.Plain
			p.UserOnly = p.UserOnly || forbidsImplicitUse(r, p.Path)
			disables := func(s skillSwitch) bool { return !s.Enabled && (s.Path == p.Path || s.Name == p.Name) }
			return !slices.ContainsFunc(user.Skills.Config, disables)
		})
	}
	skills(r, a.home())
	skills(r, filepath.Join(a.spec.Home(), ".agents"))
	r.LoadedIf(false).Commands(filepath.Join(a.home(), "prompts"), false) // Only Codex's own client has ever run these.

	r.InProject(func(r files.Reader, dir string) {
		for _, folder := range slices.Backward(agents.ProjectFolders(dir)) {
			readInstructions(r, folder, user.Fallbacks)
			skills(r, filepath.Join(folder, ".codex"))
			skills(r, filepath.Join(folder, ".agents"))
		}
		for _, folder := range r.TrustedFolders(dir) {
			a.readKitConfig(r, filepath.Join(folder, ".codex"))
		}
	})
	return r.Pieces()
}

// forbidsImplicitUse reports whether the settings beside a skill keep the model from choosing it.
func forbidsImplicitUse(r files.Reader, skill string) bool {
	settings := r.Settings.Text(filepath.Join(filepath.Dir(skill), "agents", "openai.yaml"))
	return strings.Contains(settings, "allow_implicit_invocation: false")
}

// readInstructions takes the first of a folder's instruction files that has any text. An AGENTS.md
// behind an override counts as loaded too, so that it does not come back as another agent's.
func readInstructions(r files.Reader, folder string, fallbacks []string) {
	overridden := r.Instructions(filepath.Join(folder, "AGENTS.override.md"))
	if overridden {
		r.Borrowed().Instructions(filepath.Join(folder, "AGENTS.md"))
		return
	}
	for _, name := range append([]string{"AGENTS.md"}, fallbacks...) {
		found := r.Instructions(filepath.Join(folder, name))
		if found {
			return
		}
	}
}

func (a *agent) readKitConfig(r files.Reader, folder string) (config kitConfig) {
	path := filepath.Join(folder, "config.toml")
	r.Settings.TOML(path, &config)
	if text := strings.TrimSpace(config.Instructions); text != "" {
		r.Add(kit.Piece{Kind: kit.KindInstructions, Name: "developer_instructions", Path: path, Text: text})
	}
	r.Servers(path, config.Servers, a.spec.Getenv)
	for _, name := range slices.Sorted(maps.Keys(config.Plugins)) {
		if config.Plugins[name].Enabled {
			r.Add(kit.Piece{Kind: kit.KindPlugin, Name: name, Path: path})
		}
	}
	r.HooksInTOML(path)
	r.Hooks(filepath.Join(folder, "hooks.json"))
	r.SubAgents(filepath.Join(folder, "agents"))
	return config
}

// addSkills gives Codex the kit's skills. That holds for the whole process, and is saved nowhere.
func (r *run) addSkills(ctx context.Context) error {
	if r.plugin == "" {
		return nil
	}
	params := struct {
		Roots []string `json:"extraRoots"`
	}{[]string{filepath.Join(r.plugin, "skills")}}
	err := r.conn.Call(ctx, "skills/extraRoots/set", params, nil)
	if refused(err) {
		r.Locked(func() { r.Tell(i18n.KitNotGiven.F(err)) })
		return nil
	}
	return err
}

// maxEntry is below the size at which Codex cuts a contextEntry.
const maxEntry = 32 << 10

// A contextEntry becomes a message of the developer's, unless the thread has one with the same key and value.
type contextEntry struct {
	Value string `json:"value"`
	Kind  string `json:"kind"`
}

// instructions gives each piece a key of its own, so that a change to one repeats no other. Codex sorts
// by key. It keeps what it has been given before, so the first entry says which are still in force.
func instructions(pieces []kit.Piece) map[string]contextEntry {
	entries, index := map[string]contextEntry{}, kit.Preamble+" Only the newest text from each of these files is in force:"
	for _, p := range kit.OfKind(pieces, kit.KindInstructions) {
		index += "\n" + p.Path
		rank := 1 // The user's instructions come before the project's.
		if p.Project != "" {
			rank = 2
		}
		key := fmt.Sprintf("kit_%d_%.4x", rank, sha256.Sum256([]byte(p.Path)))
		for part, rest := 0, p.Section(); rest != ""; part++ {
			text := chat.Head(rest, maxEntry)
			if end := strings.LastIndexByte(text, '\n'); text != rest && end > maxEntry/2 {
				text = text[:end]
			}
			entries[fmt.Sprintf("%s_%02d", key, part)] = contextEntry{text, "application"}
			rest = rest[len(text):]
		}
	}
	if len(entries) > 0 {
		entries["kit_0"] = contextEntry{index, "application"}
	}
	return entries
}
