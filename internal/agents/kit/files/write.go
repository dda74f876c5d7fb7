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
			wanted[name] = true
			err = errors.Join(err, writeSkill(filepath.Join(skills, name), p))
		}
	}
	entries, _ := os.ReadDir(skills) // The folder is missing if no skill was ever written.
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

// writeSkill does not rewrite a file that is up to date, since another run may be using it.
func writeSkill(folder string, p kit.Piece) error {
	matter, err := yaml.Marshal(struct{ Name, Description string }{filepath.Base(folder), p.Description})
	if err != nil {
		return err
	}
	path, text := filepath.Join(folder, "SKILL.md"), "---\n"+string(matter)+"---\n"+p.Body()+"\n"
	if old, _ := agents.ReadText(path, 2*maxFile); old == text {
		return nil
	}
	return errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// WithoutKitCommands returns a CLI's commands without those that the kit stands for, which the caller runs itself.
func WithoutKitCommands(given []kit.Piece, commands []agents.Command) agents.Commands {
	return agents.Commands{Offered: slices.DeleteFunc(slices.Clone(commands), func(c agents.Command) bool {
		return slices.ContainsFunc(given, func(p kit.Piece) bool {
			written := p.Kind == kit.KindSkill && strings.EqualFold(strings.TrimPrefix(c.Name, PluginName+":"), SafeName(p.Name))
			return written || p.Runs() && strings.EqualFold(c.Name, p.Name)
		})
	})}
}
