// Package guard looks up what package policy needs in order to judge a call:
// it is the half of the gate that reads files.
package guard

import (
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/policy"
	"tasuki/internal/workspace"
)

// A Guard serves one session. It is safe for concurrent use.
type Guard struct {
	Agents     []agents.Agent
	DataDir    string // tasuki's own
	SessionDir string // the session's folder in DataDir
}

// Examine resolves symbolic links, so that the policy and the user judge where a change really goes.
func (g *Guard) Examine(place chat.Place, _ bool, request chat.Request) policy.Case {
	if request.Dir != "" {
		request.Dir = workspace.RealPath(request.Dir)
	}
	request.Changes = slices.Clone(request.Changes)
	for i, change := range request.Changes {
		request.Changes[i].Path = workspace.RealPath(change.Path)
	}
	return policy.Case{Request: request, Dir: workspace.RealPath(place.Dir)}
}
