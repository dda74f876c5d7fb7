package policy

import (
	"slices"
	"strings"
)

// gitFlags has the flags that a grant for a subcommand of git covers. They are listed, and
// not those to refuse, since git takes abbreviations and has many ways to force, delete and discard.
func gitFlags(subcommand string) (flags string, known bool) {
	const fetch = "t tags no-tags all depth= unshallow progress "
	flags, known = map[string]string{
		"add":         "A u n N all update dry-run intent-to-add",
		"apply":       "3way check stat index cached",
		"branch":      "t u= track no-track set-upstream-to=",
		"checkout":    "b= t track no-track",
		"cherry-pick": "x n no-commit no-edit continue",
		"commit":      "a s S m= F= all signoff gpg-sign message= file= author= fixup= trailer= allow-empty no-edit",
		"fetch":       fetch + "dry-run",
		"init":        "b= initial-branch=",
		"merge":       "m= message= ff no-ff ff-only squash no-commit no-edit continue",
		"mv":          "k n",
		"pull":        fetch + "r rebase no-rebase autostash ff no-ff ff-only no-edit",
		"push":        "u n set-upstream dry-run progress porcelain atomic",
		"revert":      "n no-commit no-edit continue",
		"stash":       "u k m= message= include-untracked keep-index staged index",
		"switch":      "t d c= create= track no-track detach",
		"tag":         "a s m= F= annotate sign message= file=",
		"worktree":    "b= detach",
	}[subcommand]
	return flags + " q v quiet verbose", known
}

const taskFlags = "j k s q quiet silent keep-going no-print-directory info stacktrace offline tests="

// A form is a command as grants see it.
type form struct {
	grant []string // the words of the grant to offer for it; nil if there is none
	risk  string   // the word for which no grant covers it
	exact bool     // a grant has to have just these words
	open  bool     // what its flags do is not known
}

func formOf(texts []string) form {
	name := programName(texts[0])
	switch {
	case listed(destroyers, name):
		return form{risk: texts[0]}
	case listed(taskRunners, name):
		targets, unknown := operands(texts[1:], taskFlags)
		return form{grant: append(texts[:1:1], slices.DeleteFunc(targets, isNumber)...), risk: unknown, exact: true}
	case name == "git":
		return gitForm(texts)
	case listed(simple, name):
		return form{grant: texts[:1], risk: riskyWord(name, texts[1:])}
	case hasSubcommands(name):
		return form{grant: texts[:subcommandEnd(name, texts)], risk: riskyWord(name, texts[1:])}
	case runsAnything(name), listed(builtins, texts[0]), listed("rg sort tree file uniq date hostname jq", name): // in a form that does more than read
		return form{open: true}
	case slices.ContainsFunc(texts[1:], wrapped): // most likely a wrapper that is not listed
		return form{open: true}
	}
	// Of an unknown program, no more than was asked for. A host has a grant of its own.
	if last := len(texts) - 1; last > 0 && !isFlag(texts[last]) && hostOf(texts[last]) != "" {
		texts = texts[:last]
	}
	return form{grant: texts, open: true}
}

func gitForm(texts []string) form {
	if len(texts) < 2 || isFlag(texts[1]) {
		return form{open: true}
	}
	subcommand := texts[1]
	flags, known := gitFlags(subcommand)
	if !known {
		if listed(destructiveVerbs+" rebase", subcommand) {
			return form{risk: subcommand}
		}
		if subcommandEnd("git", texts) == 0 || listed(gitReaders, subcommand) {
			return form{open: true}
		}
		return form{grant: texts, open: true}
	}
	names, unknown := operands(texts[2:], flags)
	f := form{grant: texts[:2], risk: unknown}
	switch {
	case unknown != "":
	case subcommand == "checkout" && (len(texts) < 4 || texts[2] != "-b"): // any other form can discard changes
		f.risk = subcommand
	case subcommand == "checkout":
		f.grant = texts[:3]
	case subcommand == "stash" || subcommand == "worktree":
		f.grant = texts[:subcommandEnd("git", texts)]
		if len(names) > 0 && !listed("push save pop apply add", names[0]) {
			f.risk = names[0]
		}
	case subcommand == "push" || subcommand == "fetch" || subcommand == "pull":
		for i, name := range names { // a refspec can force or delete, and an address is another repository
			if strings.ContainsAny(name, "+:*") || i == 0 && strings.ContainsAny(name, "/.") {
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
	const abbreviated = `force delete remove discard prune purge overwrite destroy global`
	const words = abbreviated + ` clean clear reset hard recreate rmi volumes basetemp yes approve admin unsafe privileged
		system user location repo registry index exec toolexec vettool ldflags gccgoflags compiler shell eval config`
	letters := "fy"
	switch {
	case listed("npm pnpm yarn bun deno", program):
		letters += "g"
	case listed("gh glab", program):
		letters += "dR"
	case listed(containers, program):
		letters += "vVH"
	case listed("hg svn jj", program):
		letters += "CdD"
	case program == "go": // its long flags have one dash
		letters = ""
	}
	for _, arg := range args {
		name, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(arg, "-")), "=")
		long := strings.HasPrefix(arg, "--")
		switch {
		case !isFlag(arg):
			if listed(destructiveVerbs, arg) {
				return arg
			}
		case slices.ContainsFunc(strings.Split(name, "-"), func(part string) bool { return listed(words, part) }),
			long && findFlag([]string{arg}, "", abbreviated) != "", program == "go" && name == "w",
			!long && len(name) <= 4 && strings.ContainsAny(arg[:1+len(name)], letters):
			return arg
		}
	}
	return ""
}

// subcommandEnd counts the words up to the one that says what is done, as in
// "go test" or "npm run lint". It returns 0 when there is no such word.
func subcommandEnd(name string, words []string) int {
	deep, isContainers := listed(deepFamilies, name), listed(containers, name)
	for i := 1; i < len(words); i++ {
		word := words[i]
		switch {
		case strings.IndexAny(word, "-+") == 0, strings.Contains(word, "="), listed(destructiveVerbs, word), listed(openVerbs, word):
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
	return runsAnything(programName(word)) && !listed("start install", word) && hostOf(word) == ""
}
