// Package policy judges an agent's calls and requests, in the same way for every
// agent: first by the user's denials, then by what only a person may answer, then
// by the mode and the grants. It does no I/O; package guard looks up what it needs.
package policy

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"tasuki/internal/chat"
)

// A Verdict is what becomes of a request.
type Verdict int

// The verdicts.
const (
	Ask Verdict = iota
	Allow
	Deny
)

// A Case is a call or a request, with all that had to be looked up to judge it. Its paths are real ones.
type Case struct {
	Request chat.Request
	Dir     string   // The session's folder.
	Folders []string // The other folders that it works in, which modes and grants treat like Dir.
	Home    string

	Found map[Name][]File // What each of Names leads to. A name that is missing is taken as it is written.
	Rules []chat.Rule     // Every agent's denials, and all the rules of the agent that calls.

	Credentials []string // The places that hold credentials.
	RunLater    []string // The guarded paths that their names do not give away, such as core.hooksPath.
	DataDir     string   // tasuki's own folder.
	Worktree    string   // The session's worktree, if it is in DataDir.
	Shared      []string // The folders in DataDir that the session's agents may read.

	GitRunsPrograms bool // The repository is untrusted, and its settings may name a program for git to run.
}

// Gate rules on a call that is about to run. It asks only what Decide would leave
// to the user, so that a grant never answers a question that the CLI has yet to raise.
func Gate(mode chat.Mode, grants Grants, c Case) chat.Ruling {
	j := newJudge(c)
	switch verdict := j.decide(mode, grants); {
	case verdict == Deny:
		return chat.Ruling{Verdict: chat.VerdictDeny, Reason: Refusal(c)}
	case verdict == Ask && (j.reason().Reserved() || j.mightRunUnasked(mode)):
		return chat.Ruling{Verdict: chat.VerdictAsk}
	default:
		return chat.Ruling{Verdict: chat.VerdictPass}
	}
}

// Decide rules on a request that a CLI or the gate has raised.
func Decide(mode chat.Mode, grants Grants, c Case) Verdict { return newJudge(c).decide(mode, grants) }

// Refusal tells the model why a call is denied.
func Refusal(c Case) string {
	if rule, denied := newJudge(c).firstRule(chat.RuleDeny); denied {
		return "The user's rule " + rule.Text + " in " + rule.Source + " denies this. Do not try another way to the same thing."
	}
	return "This is plan mode: make no changes."
}

// Why returns the reason for which a request needs the user, if there is more to that than the mode.
func Why(c Case) chat.Reason { return newJudge(c).reason() }

// A judge is a Case with what follows from its text.
type judge struct {
	Case
	line     *line // It is nil if the call has no command.
	hasXargs bool
	uses     []use

	spellings, hosts []string // These are gathered from all the line's commands.
}

func newJudge(c Case) *judge {
	j := &judge{Case: c}
	if r := c.Request; r.Kind == chat.RequestCommand || r.Command != "" {
		read := parse
		if r.Shell == chat.ShellPowerShell || r.Shell == chat.ShellOfSystem && runtime.GOOS == "windows" {
			read = parsePowerShell
		}
		j.line = read(r.Command, cmp.Or(r.Dir, c.Dir), c.Home)
		j.hasXargs = slices.ContainsFunc(j.line.commands, func(c command) bool { return c.program() == "xargs" })
		j.spellings = []string{r.Command}
		for _, c := range j.line.commands {
			j.spellings, j.hosts = append(j.spellings, c.spellings()...), append(j.hosts, c.hosts()...)
		}
	}
	j.uses, j.spellings = distinct(j.findUses()), distinct(j.spellings)
	return j
}

func (j *judge) decide(mode chat.Mode, grants Grants) Verdict {
	r := j.Request
	if r.Kind != chat.RequestCommand && r.Kind != chat.RequestEdit && r.Kind != chat.RequestTool {
		return Ask
	}
	_, denied := j.firstRule(chat.RuleDeny)
	switch {
	case denied, mode == chat.ModePlan && (r.Kind == chat.RequestEdit || r.ToolKind == chat.ToolEdit):
		return Deny
	case j.reason().Reserved():
		return Ask
	case mode == chat.ModeFull:
		return Allow
	case mode == chat.ModePlan:
		grants = nil
	case mode == chat.ModeEdits:
		grants = append(slices.Clip(grants), EditGrant)
	}
	if grants.cover(j.needs()) {
		return Allow
	}
	return Ask
}

// mightRunUnasked reports whether the CLI could let through a call that the mode does not.
func (j *judge) mightRunUnasked(mode chat.Mode) bool {
	r := j.Request
	sandboxed := r.Oversight == chat.OversightReadSandbox || r.Oversight == chat.OversightWriteSandbox
	switch {
	case j.isRead(), r.ToolKind == chat.ToolAgent, r.Kind == chat.RequestCommand && j.line.readsOnly():
		return false
	case mode == chat.ModePlan && r.Kind == chat.RequestCommand: // A saved rule takes a command out of the sandbox.
		return r.Oversight != chat.OversightReadSandbox || j.mightBeAllowed()
	case mode == chat.ModePlan && j.mightBeAllowed():
		return true
	case j.writesGuarded() != "" && (r.Kind == chat.RequestEdit || !sandboxed):
		return true
	case r.Oversight == chat.OversightNone:
		return !j.allowedByRule()
	case r.Kind == chat.RequestTool, mode == chat.ModeEdits:
		return false
	default: // The mode may have been narrowed since the turn began.
		return r.Oversight == chat.OversightWriteSandbox || r.Oversight == chat.OversightEditsPass && !j.allowedByRule()
	}
}

func (j *judge) reason() chat.Reason {
	rule, hasRule := j.firstRule(chat.RuleAsk)
	if why := j.Request.Why; why.Reserved() {
		return chat.Reason{Kind: why.Kind, Detail: cmp.Or(why.Detail, rule.Text)}
	}
	if hasRule {
		return chat.Reason{Kind: chat.ReasonRule, Detail: rule.Text}
	}
	if path, found := j.findFile(func(u use, f File) bool { return j.holdsCredentials(f, u.recursive) }); found {
		return chat.Reason{Kind: chat.ReasonCredentials, Detail: path}
	}
	if path, found := j.findFile(func(u use, f File) bool { return j.inDataFolder(f) || u.written && j.isShared(f) }); found {
		return chat.Reason{Kind: chat.ReasonDataFolder, Detail: path}
	}
	if path := j.writesGuarded(); path != "" {
		return chat.Reason{Kind: chat.ReasonRunsLater, Detail: path}
	}
	outside := func(u use, f File) bool {
		return !u.isProgram && !j.inFolders(f) && !j.isShared(f) && (!f.Nowhere || u.written)
	}
	if path, found := j.findFile(outside); found {
		return chat.Reason{Kind: chat.ReasonOutside, Detail: path}
	}
	return j.destructive()
}

func (j *judge) destructive() chat.Reason {
	if j.line == nil {
		return chat.Reason{}
	}
	for _, c := range j.line.commands {
		if c.readsOnly() || len(c.words) == 0 {
			continue
		}
		if risk := formOf(c.texts()).risk; risk != "" {
			return chat.Reason{Kind: chat.ReasonDestructive, Detail: risk}
		}
	}
	return chat.Reason{}
}

func (j *judge) isRead() bool {
	return j.Request.ToolKind == chat.ToolRead || j.Request.ToolKind == chat.ToolSearch
}

// writesGuarded returns the first guarded file that the call writes, or "".
func (j *judge) writesGuarded() string {
	path, _ := j.findFile(func(u use, f File) bool { return u.written && j.IsGuarded(f) })
	return path
}

// keepsToFolder reports whether all that is named is an ordinary file of the session's folders.
func (j *judge) keepsToFolder(uses []use) bool {
	return !slices.ContainsFunc(uses, func(u use) bool {
		return !u.isProgram && slices.ContainsFunc(j.files(u), func(f File) bool {
			isFolder := f.Real == j.Dir || slices.Contains(j.Folders, f.Real)
			return !j.inFolders(f) || j.IsGuarded(f) || isFolder && j.Request.Kind == chat.RequestEdit
		})
	})
}

func (j *judge) isNowhere(u use) bool { return j.files(u)[0].Nowhere }

// files returns the files that a use leads to. There is always at least one.
func (j *judge) files(u use) []File {
	if found := j.Found[u.Name]; len(found) > 0 {
		return found
	}
	path := filepath.Clean(u.Path)
	return []File{{Path: path, Real: path}}
}

// findFile returns the real path of the first file that the call names and that matches.
func (j *judge) findFile(match func(use, File) bool) (string, bool) {
	for _, u := range j.uses {
		for _, f := range j.files(u) {
			if match(u, f) {
				return f.Real, true
			}
		}
	}
	return "", false
}

// distinct keeps the first of each value, in place.
func distinct[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(values, func(value T) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}
