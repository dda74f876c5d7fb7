package chat

// NativeState is an agent's own session, with how much of the conversation it holds.
type NativeState struct {
	Native      string `json:"native,omitempty"` // its id
	Dir         string `json:"dir,omitempty"`
	Seen        int64  `json:"seen,omitempty"`      // It was given every block up to this one.
	MayHaveGaps bool   `json:"doubt,omitempty"`     // It may have lost some of them.
	Compacted   bool   `json:"compacted,omitempty"` // It has compacted itself, and not been told of the record since.
	// Fork says that it has more than the conversation, or belongs to another
	// session, so the next run has to go on in a copy that ends with LastPrompt.
	Fork bool `json:"fork,omitempty"`

	// The prompts that its CLI has proved to have stored, from the one that brought the whole conversation.
	// Either id is empty where an earlier release did not keep it.
	FirstPrompt string `json:"first_prompt,omitempty"`
	LastPrompt  string `json:"last_prompt,omitempty"`
	Prompts     int    `json:"prompts,omitempty"`
	Replied     bool   `json:"replied,omitempty"` // The last of them has its answer.
}

func (n *NativeState) delivered(r Record, last int64) {
	if n.Seen == 0 || r.HandoffSize != nil && r.HandoffSize.Whole {
		n.MayHaveGaps, n.FirstPrompt, n.Prompts = false, r.ID, 0
	}
	if r.ID != n.LastPrompt {
		n.LastPrompt, n.Replied = r.ID, false
		n.Prompts++
	}
	n.Seen, n.Compacted = last, n.Compacted && r.HandoffSize == nil
}
