package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// guardedNames hold hooks, servers, permissions or the settings of a tool that runs
// them, so that an edit there would let an agent run a command unasked, or later.
const guardedNames = `.git .githooks .husky .gitconfig .gitmodules .pre-commit-config.yaml .pre-commit-config.yml .overcommit.yml
	.lefthook .lefthook-local .simple-git-hooks.json .hg
	.claude .claude.json .claude-plugin .codex .grok .agents .cursor .gemini .qwen .opencode opencode.json opencode.jsonc .mcp.json
	.vscode .idea .zed .devcontainer .devcontainer.json .nvim.lua .nvimrc .exrc .vimrc .dir-locals.el
	.envrc .mise .mise.toml mise.toml mise.local.toml .mise.local.toml
	.npmrc .yarn .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml .cargo .mvn
	gradle-wrapper.properties maven-wrapper.properties .bazelrc .bazelversion .bazeliskrc .ripgreprc sitecustomize.py usercustomize.py
	.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .zlogout`

// guardedHomePlaces are the places in the home folder that are guarded although their names do not begin with a dot.
const guardedHomePlaces = `bin Library/LaunchAgents AppData Documents/PowerShell Documents/WindowsPowerShell`

// credentials lists the well-known places for credentials, below the home folder.
const credentials = `.ssh .gnupg .aws .azure .oci .kube .config/gcloud .config/doctl .config/rclone .s3cfg .boto .databrickscfg
	.netrc _netrc .authinfo .git-credentials .config/git/credentials .config/gh .config/hub .config/glab-cli .config/github-copilot
	.docker/config.json .config/containers/auth.json .npmrc .yarnrc.yml .pypirc .config/pypoetry/auth.toml .cargo/credentials
	.cargo/credentials.toml .gem/credentials .m2/settings.xml .gradle/gradle.properties .composer/auth.json .config/composer/auth.json
	.terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json .vault-token .pgpass .my.cnf .fly/config.yml
	.cache/huggingface/token .config/sops/age .config/op .password-store .local/share/keyrings .local/share/kwalletd Library/Keychains
	.mozilla .config/google-chrome .config/chromium .claude.json .claude/.credentials.json .codex/auth.json .grok/auth.json
	.gemini/oauth_creds.json .qwen/oauth_creds.json .local/share/opencode/auth.json`

// Credentials returns the well-known places for credentials in a home folder.
func Credentials(home string) (places []string) {
	for place := range strings.FieldsSeq(credentials) {
		places = append(places, filepath.Join(home, place))
	}
	return places
}

// holdsCredentials reports whether reading a file, or all below it, would read credentials.
func (c Case) holdsCredentials(f File, recursive bool) bool {
	if matchesPath("/proc/*/environ", f.Path) || matchesPath("/etc/shadow", f.Real) {
		return true
	}
	return slices.ContainsFunc(c.Credentials, func(place string) bool {
		isAbove := recursive && f.Real != c.Dir && within(f.Real, place)
		return isAbove || withinAnyCase(place, f.Path) || withinAnyCase(place, f.Real)
	})
}

// inDataFolder reports whether a file is tasuki's own, and not one that the session shares with its agents.
func (c Case) inDataFolder(f File) bool {
	return withinAnyCase(c.DataDir, f.Real) && !within(c.Worktree, f.Real) && !c.isShared(f)
}

func (c Case) inFolders(f File) bool {
	return within(c.Dir, f.Real) || slices.ContainsFunc(c.Folders, func(dir string) bool { return within(dir, f.Real) })
}

func (c Case) isShared(f File) bool {
	return slices.ContainsFunc(c.Shared, func(dir string) bool { return within(dir, f.Real) })
}

// IsGuarded reports whether a change to a file could make something run later. It needs no Request.
func (c Case) IsGuarded(f File) bool {
	return slices.ContainsFunc([]string{f.Path, f.Real}, func(path string) bool {
		named := slices.ContainsFunc(c.RunLater, func(place string) bool { return withinAnyCase(place, path) && !within(place, c.Dir) })
		return named || c.guardedInHome(path) || hasGuardedName(c.Dir, path)
	})
}

// guardedInHome guards the hidden files of the home folder, other than those of a folder that the session is in.
func (c Case) guardedInHome(path string) bool {
	inProjectBelowHome := c.Dir != c.Home && within(c.Home, c.Dir) && within(c.Dir, path)
	if !within(c.Home, path) || inProjectBelowHome {
		return false
	}
	rel, _ := filepath.Rel(c.Home, path)
	return rel != "." && rel[0] == '.' ||
		slices.ContainsFunc(strings.Fields(guardedHomePlaces), func(place string) bool { return withinAnyCase(filepath.Join(c.Home, place), path) })
}

// hasGuardedName looks only at the part of a path that is below dir, if it is.
func hasGuardedName(dir, path string) bool {
	if within(dir, path) {
		path, _ = filepath.Rel(dir, path)
	}
	names := strings.Split(filepath.ToSlash(path), "/")
	for i, name := range names {
		switch {
		case name == ".claude" && i+3 < len(names) && names[i+1] == "worktrees": // This holds a sub-agent's copy of the project.
		case isGuardedName(name), strings.EqualFold(name, "workflows") && i > 0 && strings.EqualFold(names[i-1], ".github"):
			return true
		}
	}
	return false
}

// isGuardedName knows the other spellings that file systems accept: any letter
// case, invisible characters on macOS, and on Windows a stream's name, trailing
// dots and a short name such as GIT~1.
func isGuardedName(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, strings.TrimRight(name, ". "))
	base, extension, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	if listed("lefthook lefthook-local", base) && listed("yml yaml toml json jsonc", extension) || strings.HasSuffix(name, ".code-workspace") {
		return true
	}
	stem, number, _ := strings.Cut(base, "~")
	isShortName := isNumber(number) && len(stem) >= 3
	for guarded := range strings.FieldsSeq(guardedNames) {
		if name == guarded || isShortName && strings.HasPrefix(strings.TrimPrefix(guarded, "."), stem) {
			return true
		}
	}
	return false
}

// within reports whether a clean, absolute path is dir or lies below it. Unlike
// fspath.Within it cleans neither, so a path that is within always begins with dir.
func within(dir, path string) bool {
	rest, below := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return dir != "" && below && filepath.IsAbs(path) && (rest == "" || rest[0] == filepath.Separator)
}

func withinAnyCase(dir, path string) bool {
	return len(path) >= len(dir) && strings.EqualFold(dir, path[:len(dir)]) && within(path[:len(dir)], path)
}
