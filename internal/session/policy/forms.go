package policy

import (
	"slices"
	"strings"
)

const fetchFlags = "t tags no-tags all depth= unshallow progress "

// gitFlags has the flags that a grant covers, by git's subcommand, in the form that operands takes. It lists the
// safe flags rather than the risky ones, since git takes abbreviations and has many ways to force, delete and discard.
var gitFlags = map[string]string{
	"add":         "A u n N all update dry-run intent-to-add",
	"apply":       "3way check stat index cached",
	"branch":      "t u= track no-track set-upstream-to=",
	"checkout":    "b= t track no-track",
	"cherry-pick": "x n no-commit no-edit continue",
	"commit":      "a s S m= F= all signoff gpg-sign message= file= author= fixup= trailer= allow-empty no-edit",
	"fetch":       fetchFlags + "dry-run",
	"init":        "b= initial-branch=",
	"merge":       "m= message= ff no-ff ff-only squash no-commit no-edit continue",
	"mv":          "k n",
	"pull":        fetchFlags + "r rebase no-rebase autostash ff no-ff ff-only no-edit",
	"push":        "u n set-upstream dry-run progress porcelain atomic",
	"revert":      "n no-commit no-edit continue",
	"stash":       "u k m= message= include-untracked keep-index staged index",
	"switch":      "t d c= create= track no-track detach",
	"tag":         "a s m= F= annotate sign message= file=",
	"worktree":    "b= detach",
}

// commonGitFlags are covered for each subcommand in gitFlags, and taskFlags for each of the taskRunners.
const (
	commonGitFlags = " q v quiet verbose"
	taskFlags      = "j k s q quiet silent keep-going no-print-directory info stacktrace offline tests="
)

// A form is a command as grants see it.
type form struct {
	grant      []string // The words of the grant to offer for it, or nil if there is none.
	risk       string   // The word that keeps any grant from covering it, if it has one.
	exact      bool     // A grant has to have just the words of grant.
	unfamiliar bool     // What its flags do is not known.
}

// formOf takes the words of a command that does more than read.
func formOf(texts []string) form {
	name := programName(texts[0])
	switch {
	case listed(destroyers, name):
		return form{risk: texts[0]}
	case listed(taskRunners, name):
		targets, unknown := operands(texts[1:], taskFlags)
		return form{grant: slices.Concat(texts[:1], slices.DeleteFunc(targets, isNumber)), risk: unknown, exact: true}
	case name == "git":
		return gitForm(texts)
	case listed(grantedByName, name):
		return form{grant: texts[:1], risk: riskyWord(name, texts[1:])}
	case hasSubcommands(name):
		return form{grant: texts[:subcommandEnd(name, texts)], risk: riskyWord(name, texts[1:])}
	case runsAnything(name), listed(builtins, texts[0]), listed("rg sort tree file uniq date hostname jq", name):
		return form{unfamiliar: true}
	case slices.ContainsFunc(texts[1:], namesUngrantable): // It is most likely a wrapper that is not listed.
		return form{unfamiliar: true}
	}
	// An unknown program is granted with all its words, but for a last URL, whose host has a grant of its own.
	if last := len(texts) - 1; last > 0 && !isFlag(texts[last]) && hostOf(texts[last]) != "" {
		texts = texts[:last]
	}
	return form{grant: texts, unfamiliar: true}
}

func gitForm(texts []string) form {
	if len(texts) < 2 || isFlag(texts[1]) {
		return form{unfamiliar: true}
	}
	subcommand := texts[1]
	flags, known := gitFlags[subcommand]
	if !known {
		if listed(destructiveVerbs, subcommand) || subcommand == "rebase" {
			return form{risk: subcommand}
		}
		if subcommandEnd("git", texts) == 0 || listed(gitReaders, subcommand) {
			return form{unfamiliar: true}
		}
		return form{grant: texts, unfamiliar: true}
	}
	names, unknown := operands(texts[2:], flags+commonGitFlags)
	f := form{grant: texts[:2], risk: unknown}
	switch {
	case unknown != "":
	case subcommand == "checkout" && (len(texts) < 4 || texts[2] != "-b"): // Any form but "-b NAME" can discard changes.
		f.risk = subcommand
	case subcommand == "checkout":
		f.grant = texts[:3]
	case subcommand == "stash" || subcommand == "worktree":
		f.grant = texts[:subcommandEnd("git", texts)]
		if len(names) > 0 && !listed("push save pop apply add", names[0]) {
			f.risk = names[0]
		}
	case subcommand == "push" || subcommand == "fetch" || subcommand == "pull":
		for i, name := range names {
			mayForceOrDelete := strings.ContainsAny(name, "+:*")
			isOtherRepository := i == 0 && strings.ContainsAny(name, "/.")
			if mayForceOrDelete || isOtherRepository {
				f.risk = name
			}
		}
		if subcommand == "push" {
			f.grant, f.exact = slices.Concat(texts[:2], names), true
		}
	}
	return f
}

// riskyWord returns the first argument that forces, deletes, writes elsewhere or names a program to run.
func riskyWord(program string, args []string) string {
	for _, arg := range args {
		if isFlag(arg) && isRiskyFlag(program, arg) || listed(destructiveVerbs, arg) {
			return arg
		}
	}
	return ""
}

// A flag is risky if a part of its name is one of riskyNames, or if it abbreviates one of destructiveNames.
const (
	destructiveNames = `force delete remove discard prune purge overwrite destroy global`
	riskyNames       = destructiveNames + ` clean clear reset hard recreate rmi volumes basetemp yes approve admin unsafe privileged
		system user location repo registry index exec toolexec vettool ldflags gccgoflags compiler shell eval config`
)

func isRiskyFlag(program, flag string) bool {
	const maxLetters = 4 // More letters after one dash are a long name, and not a group of short flags.
	spelled, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
	name := strings.ToLower(spelled)
	switch {
	case slices.ContainsFunc(strings.Split(name, "-"), func(part string) bool { return listed(riskyNames, part) }):
		return true
	case program == "go" && name == "w":
		return true
	case strings.HasPrefix(flag, "--"):
		return hasFlag([]string{flag}, "", destructiveNames)
	default:
		return len(spelled) <= maxLetters && strings.ContainsAny(spelled, riskyLetters(program))
	}
}

// riskyLetters returns those of a program's short flags that force, confirm, delete or reach elsewhere.
func riskyLetters(program string) string {
	const common = "fy"
	switch {
	case listed("npm pnpm yarn bun deno", program):
		return common + "g"
	case listed("gh glab", program):
		return common + "dR"
	case listed(containers, program):
		return common + "vVH"
	case listed("hg svn jj", program):
		return common + "CdD"
	case program == "go": // Its long flags have one dash.
		return ""
	default:
		return common
	}
}

// subcommandEnd counts the words up to the one that says what is done, as in
// "go test" or "npm run lint". It returns 0 when there is no such word.
func subcommandEnd(name string, words []string) int {
	for i := 1; i < len(words); i++ {
		word := words[i]
		isOption := strings.IndexAny(word, "-+") == 0 || strings.Contains(word, "=")
		isGroup := listed(groups, word) || i == 1 && listed(deepFamilies, name)
		switch {
		case isOption, listed(destructiveVerbs, word), listed(openVerbs, word):
			return 0
		case i > 1 && namesUngrantable(word), listed(containers, name) && (word == "run" || word == "exec"):
			return 0
		case !isGroup:
			return i + 1
		}
	}
	return 0
}

// namesUngrantable reports whether an argument names a program for which no grant is ever offered.
func namesUngrantable(word string) bool {
	return runsAnything(programName(word)) && !listed("start install", word) && hostOf(word) == ""
}
