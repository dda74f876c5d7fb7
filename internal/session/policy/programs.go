package policy

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// No grant is offered for these programs, since the words after them could do anything.
const (
	shells = `sh bash zsh dash ash ksh mksh csh tcsh fish nu xonsh elvish pwsh powershell cmd wsl busybox toybox`

	builtins = `. source eval exec command builtin trap alias export set unset setopt shopt declare typeset local
		readonly read mapfile readarray printf print test let hash enable fc pushd popd chdir noglob nocorrect repeat
		emulate autoload zmodload`

	interpreters = `python pythonw py pypy ipython node nodejs tsx ts-node ruby irb perl php lua luajit tclsh expect r
		rscript julia java jshell groovy scala kotlin elixir iex erl ghci runghc osascript awk gawk mawk nawk sed gsed
		ed ex vi vim nvim emacs gdb lldb sqlite psql mysql mongosh redis-cli claude codex grok gemini tasuki`

	wrappers = `env sudo doas su pkexec runuser xargs parallel find fd npx pnpx bunx uvx pipx corepack time timeout
		gtimeout nice ionice nohup setsid stdbuf unbuffer watch watchexec entr hyperfine strace ltrace valgrind perf
		flock chroot unshare nsenter taskset script screen tmux ssh open xdg-open start xvfb-run xcrun arch
		caffeinate direnv dotenv cross-env nix-shell systemd-run at crontab`

	destroyers = `rm rmdir unlink shred trash mv cp ln install dd tee truncate chmod chown chgrp rsync scp tar unzip
		patch kill pkill killall mkfs fdisk mount umount shutdown reboot del rd`
)

// These programs are granted by name alone, since their arguments are files, patterns or tests.
const grantedByName = `mkdir touch pytest mypy pyright tsc eslint prettier jest vitest rspec rubocop phpunit gofmt shellcheck`

// Each argument of these programs is one more thing to run.
const taskRunners = `make gmake just task rake mvn mvnw gradle gradlew`

// These programs are never granted without a subcommand.
const (
	families = `git go cargo rustup npm pnpm yarn bun deno uv pip poetry pipenv pdm hatch conda mamba micromamba gem
		bundle composer dotnet swift zig mix rails bazel cmake nix mise
		brew apt apt-get dnf pacman systemctl helm terraform hg svn jj`

	// What these programs run is named only after an image or a container.
	containers = `docker podman docker-compose kubectl`

	// The subcommand of these is a group with subcommands of its own.
	deepFamilies = `gh glab aws az gcloud`
)

// These are the kinds of subcommand that need care.
const (
	// These only name a group of subcommands, or run what follows them.
	groups = `run run-script exec x dlx tool mod compose container image volume network system cache stash remote
		worktree submodule bisect workspace pip`

	// These destroy work.
	destructiveVerbs = `rm rmi remove uninstall unpublish clean reset restore checkout prune purge delete destroy drop
		clear expire wipe flush truncate filter-branch`

	// These can run or configure any command.
	openVerbs = `config eval shell foreach rebase difftool mergetool api`
)

// listed reports whether a word is in a list of words that white space separates.
func listed(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

func runsAnything(name string) bool {
	return slices.ContainsFunc([]string{shells, interpreters, wrappers, destroyers}, func(list string) bool { return listed(list, name) })
}

func hasSubcommands(name string) bool {
	return listed(families, name) || listed(deepFamilies, name) || listed(containers, name)
}

// programName reduces /usr/bin/Python3.12 or python.exe to python.
func programName(word string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	if i := strings.IndexAny(name, ".0123456789"); i > 0 {
		return strings.TrimSuffix(name[:i], "-")
	}
	return name
}

func needsQuotes(word string) bool {
	return word == "" || strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:@+=,", r)
	})
}
