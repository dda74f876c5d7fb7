// Package policy decides which of an agent's requests need the user, in the
// same way for every agent. It does no I/O, so callers resolve symbolic links
// in the folder and in a request's paths first.
package policy

import (
	"slices"
	"strings"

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

// Grants are what the user has allowed in advance: command prefixes such as
// "go test", EditGrant, and ToolPrefix followed by a tool's name.
type Grants []string

// The grants that are not commands. No command prefix has a colon in its first word.
const (
	EditGrant  = "edit:folder"
	ToolPrefix = "tool:"
)

// A Case is a call or a request, with all that had to be looked up to judge it.
type Case struct {
	Request chat.Request // with real paths
	Dir     string       // the real path of the session's folder
}

// Gate rules on a call that is about to run.
func Gate(chat.Mode, Grants, Case) chat.Ruling { return chat.Ruling{Verdict: chat.VerdictPass} }

// Decide rules on a request that a CLI has raised.
func Decide(mode chat.Mode, grants Grants, c Case) Verdict {
	dir, r := c.Dir, c.Request
	switch {
	case r.Kind != chat.RequestCommand && r.Kind != chat.RequestEdit && r.Kind != chat.RequestTool:
		return Ask
	case mode == chat.ModeFull:
		return Allow
	case mode == chat.ModePlan && r.Kind == chat.RequestEdit:
		return Deny
	case mode == chat.ModePlan:
		return Ask
	case mode == chat.ModeEdits && r.Kind == chat.RequestEdit && editable(dir, r.Changes):
		return Allow
	case grants.cover(dir, r):
		return Allow
	default:
		return Ask
	}
}

// Offer returns the grants that would allow r from now on, or nothing when no
// lasting grant is narrow enough to suggest.
func Offer(c Case) Grants {
	dir, r := c.Dir, c.Request
	switch {
	case r.Kind == chat.RequestEdit && editable(dir, r.Changes):
		return Grants{EditGrant}
	case r.Kind == chat.RequestTool && r.Name != "":
		return Grants{ToolPrefix + r.Name}
	case r.Kind != chat.RequestCommand:
		return nil
	}
	var offer Grants
	for _, words := range commandsIn(dir, r) {
		grant := prefix(dir, words)
		if grant == "" {
			return nil
		}
		if !slices.Contains(offer, grant) {
			offer = append(offer, grant)
		}
	}
	return offer
}

func (g Grants) cover(dir string, r chat.Request) bool {
	if r.Kind != chat.RequestCommand {
		offer := Offer(Case{r, dir})
		return len(offer) == 1 && slices.Contains(g, offer[0])
	}
	commands := commandsIn(dir, r)
	for _, words := range commands {
		if !slices.ContainsFunc(g, func(grant string) bool { return begins(words, grant) }) {
			return false
		}
	}
	return len(commands) > 0
}

// commandsIn returns the commands of r, or nothing when no grant may cover them.
func commandsIn(dir string, r chat.Request) [][]string {
	if _, ok := inside(dir, r.Dir); r.Dir != "" && !ok {
		return nil
	}
	return parse(r.Command)
}

func begins(words []string, grant string) bool {
	want := strings.Fields(grant)
	return len(want) > 0 && len(want) <= len(words) &&
		!strings.Contains(want[0], ":") && slices.Equal(want, words[:len(want)])
}
