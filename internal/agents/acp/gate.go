package acp

import (
	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// Hold keeps a call at the gate, once a dialect's hook has reported it. If the agent
// goes on to ask for permission, the same request describes the call to the user.
func (s *Session) Hold(card *Call, request chat.Request, release agents.Release) {
	if s.Stopping() {
		release.Stopped()
		return
	}
	request.ToolID = card.ID
	card.described = &request
	s.Gate.Hold(request, func(refusal string) {
		if refusal != "" {
			s.deny(card, refusal)
		} else {
			s.showPreview(card, request)
		}
		release(refusal)
	})
}

func (s *Session) deny(card *Call, output string) {
	card.denied, card.refusal, card.State, card.Output = true, output, chat.ToolDenied, output
	s.Show(card)
}

func (s *Session) showPreview(card *Call, request chat.Request) {
	if request.Kind == chat.RequestEdit {
		card.Changes, card.previewed = request.Changes, true
		card.Target = card.target()
		s.Show(card)
	}
}
