package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/chat"
)

// MatchesFile reports whether a rule for paths matches a file, by either of its names.
func MatchesFile(rule chat.Rule, f File) bool {
	return slices.ContainsFunc(slices.Compact([]string{f.Path, f.Real}), func(name string) bool {
		return matchesPath(rule.Pattern, name) && !slices.ContainsFunc(rule.Except, func(except string) bool { return matchesPath(except, name) })
	})
}

// spellings returns a command as each rule that is meant for it might have it: without
// a wrapper, without the program's folder, and without the flags before a subcommand.
func (c command) spellings() (all []string) {
	if len(c.words) == 0 {
		return nil
	}
	for _, inner := range c.unwrapped() {
		texts := inner.texts()
		all = append(all, strings.Join(texts, " "))
		program := strings.TrimSuffix(filepath.Base(texts[0]), ".exe")
		for i := 1; i <= min(len(texts), maxWrapped); i++ {
			all = append(all, strings.TrimSpace(program+" "+strings.Join(texts[i:], " ")))
			if i == len(texts) || !hasSubcommands(inner.program()) && !listed(taskRunners, program) {
				break
			}
			// A word after a flag may be its value, or the subcommand.
			before := texts[i-1]
			mayBeValue := isFlag(before) && !strings.Contains(before, "=") && before != "--no-pager"
			if !isFlag(texts[i]) && !mayBeValue {
				break
			}
		}
	}
	return slices.Compact(all)
}

// firstRule returns the first rule with an effect that matches any part of the call.
func (j *judge) firstRule(effect chat.RuleEffect) (chat.Rule, bool) {
	for _, rule := range j.Rules {
		if rule.Effect == effect && j.matchesAnyPart(rule) {
			return rule, true
		}
	}
	return chat.Rule{}, false
}

func (j *judge) matchesAnyPart(rule chat.Rule) bool {
	r := j.Request
	switch rule.Kind {
	case chat.RuleCommand:
		// A rule for all of a CLI's shell says nothing of a server's tool.
		return (r.Kind == chat.RequestCommand || rule.Pattern != "*") &&
			slices.ContainsFunc(j.spellings, func(text string) bool { return matchesText(rule.Pattern, text) })
	case chat.RuleTool:
		plain := strings.NewReplacer("-", "_", ".", "_").Replace // One CLI spells a server's name this way for its hook.
		return r.MCPTool != "" && matchesText(plain(rule.Pattern), plain(r.MCPTool))
	case chat.RuleHost:
		hosts := []string{r.Host}
		if rule.Effect == chat.RuleDeny && rule.Pattern != "*" { // Only the denial of a named host holds for commands too.
			hosts = append(hosts, j.hosts...)
		}
		return slices.ContainsFunc(hosts, func(host string) bool {
			return host != "" && (matchesText(rule.Pattern, host) || matchesText("*."+rule.Pattern, host))
		})
	default:
		return j.matchesFile(rule)
	}
}

// matchesFile reports whether a rule for paths matches a file that the call names. A denial of reading stops a change
// too. A rule that is not a denial, or is for a whole tool, is about the CLI's own tools for files and not about commands.
func (j *judge) matchesFile(rule chat.Rule) bool {
	forAll := rule.Effect == chat.RuleDeny && rule.Pattern != "**"
	if !forAll && j.Request.Kind != chat.RequestEdit && !j.isRead() {
		return false
	}
	_, found := j.findFile(func(u use, f File) bool {
		switch {
		case rule.Kind == chat.RuleEdit && !u.written, rule.Kind == chat.RuleRead && u.written && !forAll:
			return false
		case u.IsPattern && u.nameOnly: // `ls *` is not refused for one of the names that it prints.
			return false
		default:
			return MatchesFile(rule, f)
		}
	})
	return found
}

// allowedByRule reports whether the CLI's saved rules allow all of the call.
func (j *judge) allowedByRule() bool {
	allows := func(kind chat.RuleKind, match func(chat.Rule) bool) bool {
		return slices.ContainsFunc(j.Rules, func(rule chat.Rule) bool { return rule.Effect == chat.RuleAllow && rule.Kind == kind && match(rule) })
	}
	switch j.Request.Kind {
	case chat.RequestCommand:
		if allows(chat.RuleCommand, func(rule chat.Rule) bool { return rule.Pattern == "*" }) {
			return true
		}
		return j.line.plain && !slices.ContainsFunc(j.line.commands, func(c command) bool {
			text := strings.Join(c.texts(), " ")
			hasRule := allows(chat.RuleCommand, func(rule chat.Rule) bool { return matchesText(rule.Pattern, text) })
			return len(c.writes) > 0 || !hasRule && !c.readsOnly()
		})
	case chat.RequestEdit:
		_, found := j.findFile(func(_ use, f File) bool {
			return !allows(chat.RuleEdit, func(rule chat.Rule) bool { return MatchesFile(rule, File{Path: f.Real, Real: f.Real}) })
		})
		return !found
	default:
		_, found := j.firstRule(chat.RuleAllow)
		return found && (j.Request.MCPTool != "" || j.Request.Host != "")
	}
}

// mightBeAllowed reports whether a saved rule matches any part of the call, or the line as a shell is given it.
func (j *judge) mightBeAllowed() bool {
	_, found := j.firstRule(chat.RuleAllow)
	return found || j.line != nil && slices.ContainsFunc(j.Rules, func(rule chat.Rule) bool {
		shell, _, _ := strings.Cut(rule.Pattern, " ")
		return rule.Effect == chat.RuleAllow && listed(shells, programName(shell)) &&
			(matchesText(rule.Pattern, shell+" -lc "+j.Request.Command) || matchesText(rule.Pattern, shell+" -c "+j.Request.Command))
	})
}

// hosts returns the hosts that a command may reach.
func (c command) hosts() (hosts []string) {
	if c.readsOnly() {
		return nil
	}
	for i := 1; i < len(c.words); i++ {
		flag, _, hasValue := strings.Cut(c.words[i].text, "=")
		if host := hostOf(c.words[i].text); host != "" && !c.takesText(flag) {
			hosts = append(hosts, host)
		} else if c.takesText(flag) && !hasValue {
			i++
		}
	}
	return hosts
}
