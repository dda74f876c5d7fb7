package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// PluginName is the name of the folder that WriteSkills returns, and so what a CLI may put before each skill's.
const PluginName = "kit"

// SafeName makes a name fit for a folder, and for a server in any CLI.
func SafeName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, name)
}

// WriteSkills puts the skills that a run's model may choose into a folder, as skills/NAME/SKILL.md, and returns
// that, or "" for none. Only their text is copied, since a front matter can start hooks and allow tools.
// An error is a *chat.Notice.
func WriteSkills(agent string, opts agents.Options) (plugin string, err error) {
	if opts.KitDir == "" {
		return "", nil
	}
	plugin = filepath.Join(opts.KitDir, SafeName(agent), PluginName)
	skills, wanted := filepath.Join(plugin, "skills"), map[string]bool{}
	for _, p := range kit.OfKind(opts.Kit, kit.KindSkill) {
		if name := SafeName(p.Name); !p.UserOnly {
			wanted[name], err = true, errors.Join(err, writeSkill(filepath.Join(skills, name), p))
		}
	}
	entries, _ := os.ReadDir(skills) // there may never have been any
	for _, entry := range entries {
		if !wanted[entry.Name()] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(skills, entry.Name())))
		}
	}
	switch {
	case err != nil:
		return "", &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: i18n.KitNotWritten.F(err)}
	case len(wanted) == 0:
		return "", nil
	default:
		return plugin, nil
	}
}

// writeSkill leaves a file alone that is right, since another run may be using it.
func writeSkill(folder string, p kit.Piece) error {
	matter, err := yaml.Marshal(struct{ Name, Description string }{filepath.Base(folder), p.Description})
	path, text := filepath.Join(folder, "SKILL.md"), "---\n"+string(matter)+"---\n"+p.Body()+"\n"
	if old, _ := agents.ReadText(path, 2*maxFile); err != nil || old == text {
		return err
	}
	return errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// Offer returns a CLI's commands without those that the kit stands for, which the caller runs itself.
func Offer(given []kit.Piece, commands []agents.Command) agents.Commands {
	return agents.Commands{Offered: slices.DeleteFunc(slices.Clone(commands), func(c agents.Command) bool {
		return slices.ContainsFunc(given, func(p kit.Piece) bool {
			written := p.Kind == kit.KindSkill && strings.EqualFold(strings.TrimPrefix(c.Name, PluginName+":"), SafeName(p.Name))
			return written || p.Runs() && strings.EqualFold(c.Name, p.Name)
		})
	})}
}
