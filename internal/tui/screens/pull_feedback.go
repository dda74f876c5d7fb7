package screens

import (
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

func pullFeedback(c *Chat) error {
	readFeedback(c)
	return nil
}

func readFeedback(c *Chat) {
	pull := c.state().Pull
	runStep(c, i18n.PullReading.String(), api.ReadFeedback{}, unlessFailed(c, func(reply api.Reply) {
		c.takenFeedback = pull
		addChip(c, reply.Text+"\n")
	}))
}

// TakeFeedback puts what the pull request's checks and reviewers say in the draft, and reports whether they say anything.
func TakeFeedback(c *Chat) bool {
	if !c.state().Pull.HasFeedback() {
		return false
	}
	readFeedback(c)
	return true
}

// HasNewFeedback reports whether the pull request has feedback that has not been put in the draft.
func HasNewFeedback(c *Chat) bool {
	return c.state().Pull.HasFeedback() && c.state().Pull != c.takenFeedback
}

// PullChanged makes the pull request's feedback new again, since checks can fail a second time in just the same way.
func PullChanged(c *Chat) { c.takenFeedback = chat.PullRequest{} }
