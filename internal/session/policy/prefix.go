package policy

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// No prefix is offered for these, since the words after it could do anything.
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

// These are offered by name alone: their arguments are files, patterns or tests.
const simple = `ls cat head tail wc grep rg diff cmp stat file du df tree pwd echo which date sleep true cut tr
	nl jq basename dirname realpath mkdir touch pytest mypy pyright tsc eslint prettier jest vitest rspec rubocop
	phpunit gofmt shellcheck`

// These are never offered without a subcommand.
const (
	families = `git go cargo rustup npm pnpm yarn bun deno uv pip poetry pipenv pdm hatch conda mamba micromamba gem
		bundle composer dotnet mvn mvnw gradle gradlew swift zig mix rake rails make just task bazel cmake nix mise
		brew apt apt-get dnf pacman systemctl helm terraform hg svn jj`

	// What these run is named only after an image or a container.
	containers = `docker podman docker-compose kubectl`

	// The subcommand of these is a group with subcommands of its own.
	deepFamilies = `gh glab aws az gcloud`

	// A subcommand of a family that only names a group, or runs what follows it.
	groups = `run run-script exec x dlx tool mod compose container image stash remote worktree submodule bisect
		workspace pip`

	// A subcommand that destroys work, or runs or configures any command.
	unsafeSubcommands = `rm rmi clean reset restore checkout prune delete destroy drop clear config eval shell
		foreach rebase filter-branch difftool mergetool api`
)

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// prefix returns the grant to suggest for one command, or "" for none.
func prefix(dir string, words []string) string {
	name := programName(words[0])
	n := len(words) // of an unknown program, no more than was asked for
	switch {
	case runsAnything(name), listed(builtins, words[0]):
		return ""
	case name == "cd":
		if n != 2 || !staysInside(dir, words[1]) {
			return ""
		}
	case listed(simple, name):
		n = 1
	case listed(families, name), listed(deepFamilies, name), listed(containers, name):
		n = subcommandEnd(name, words)
	case slices.ContainsFunc(words[1:], wrapped):
		return "" // most likely a wrapper that is not listed
	}
	if n == 0 || strings.Contains(words[0], ":") || slices.ContainsFunc(words[:n], needsQuotes) {
		return ""
	}
	return strings.Join(words[:n], " ")
}

// subcommandEnd counts the words up to the one that says what is done, as in
// "go test" or "npm run lint". It returns 0 when there is no such word.
func subcommandEnd(name string, words []string) int {
	deep, isContainers := listed(deepFamilies, name), listed(containers, name)
	for i := 1; i < len(words); i++ {
		word := words[i]
		switch {
		case strings.IndexAny(word, "-+") == 0, strings.Contains(word, "="), listed(unsafeSubcommands, word):
			return 0
		case wrapped(word) && i > 1, isContainers && (word == "run" || word == "exec"):
			return 0
		case !listed(groups, word) && (i > 1 || !deep):
			return i + 1
		}
	}
	return 0
}

// wrapped reports whether an argument names a program that is never offered.
func wrapped(word string) bool {
	return runsAnything(programName(word)) && !listed("start install", word)
}

func runsAnything(name string) bool {
	return listed(shells+" "+interpreters+" "+wrappers+" "+destroyers, name)
}

// programName reduces /usr/bin/Python3.12 or python.exe to python.
func programName(word string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	if i := strings.IndexAny(name, ".0123456789"); i > 0 {
		return strings.TrimSuffix(name[:i], "-")
	}
	return name
}

func staysInside(dir, target string) bool {
	_, ok := inside(dir, target)
	return (ok || filepath.IsLocal(target)) && !strings.Contains(target, "..") && strings.IndexAny(target, "-+") != 0
}

func needsQuotes(word string) bool {
	return word == "" || strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:@+=,", r)
	})
}
