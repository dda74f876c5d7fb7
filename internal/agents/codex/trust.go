package codex

import (
	"context"
	"path/filepath"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/fspath"
)

// trust returns the trust level of each folder, under both of its spellings. A refusal goes for every
// folder that Codex could take as the project's root, so that no entry in the
// user's settings outranks it. Trust goes only as far up as the user has given it.
func trust(opts agents.Options) map[string]project {
	projects := map[string]project{}
	for _, dir := range spellings(opts.Dir) {
		level, top := project{Trust: "trusted"}, dir
		if !opts.Trusted {
			level.Trust, top = "untrusted", ""
		} else if opts.RootTrusted {
			top = agents.RepositoryRoot(dir)
			if !fspath.Within(top, dir) {
				top = dir // The name with a link in it has other folders above it.
			}
		}
		for projects[dir] != level { // The root of the file system is its own parent.
			projects[dir] = level
			if dir == top {
				break
			}
			dir = filepath.Dir(dir)
		}
	}
	return projects
}

// spellings returns a folder as it was given, and without its symbolic links.
func spellings(dir string) []string {
	return slices.Compact([]string{dir, fspath.Canonical(dir)})
}

// hideProjectSkills turns an untrusted project's skills off one by one, since Codex names them to the model whatever the trust.
func (r *run) hideProjectSkills(ctx context.Context, config *threadConfig, user userConfig) error {
	if r.opts.Trusted {
		return nil
	}
	lists, err := r.readSkills(ctx)
	for _, list := range lists.Data {
		for _, skill := range list.Skills {
			if skill.Scope == scopeProject {
				config.Skills = append(config.Skills, skillSwitch{Path: skill.Path})
			}
		}
	}
	if config.Skills != nil { // This list replaces the user's, so it has to include it.
		config.Skills = append(user.Skills.Config, config.Skills...)
	}
	return err
}
