package screens

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/draft"
	"tasuki/internal/tui/format"
)

// getOpinions is /ask. Its first word names an agent, or is "all".
func getOpinions(c *Chat, arguments []chat.Segment) error {
	typed, question := draft.FirstWord(arguments)
	getFrom := func(agent string) { c.Session.Do(api.GetOpinions{Agents: []string{agent}, Question: question}) }
	switch typed {
	case "all":
		c.Session.Do(api.GetOpinions{Question: question})
	case "":
		PickAgent(c, i18n.ReviewerTitle, getFrom)
	default:
		name, err := agentName(c, typed)
		if err != nil {
			return err
		}
		getFrom(name)
	}
	if !chat.Blank(question) { // The journal has a question only once it is answered, so this keeps one that never is.
		c.remember(slices.Concat([]chat.Segment{chat.Text("/ask ")}, arguments))
	}
	c.Transcript.Bottom()
	return nil
}

// passableOpinion returns the second opinion that one key would pass on: the one in focus, or one since the last message. It may be nil.
func passableOpinion(c *Chat) *chat.Block {
	b := c.Transcript.Focused()
	if b == nil {
		b = newest(c, func(b *chat.Block) bool { return b.Kind == chat.BlockOpinion || b.ID <= c.state().Message })
	}
	if b == nil || b.Kind != chat.BlockOpinion || b.ID == c.passedOpinion {
		return nil
	}
	return b
}

// HasOpinion reports whether PassOpinion would do anything.
func HasOpinion(c *Chat) bool { return passableOpinion(c) != nil }

// PassOpinion sends a second opinion after the draft, and reports whether there is one.
// Both go as a message, even if the draft begins like a command.
func PassOpinion(c *Chat) bool {
	b := passableOpinion(c)
	if b == nil {
		return false
	}
	segments := []chat.Segment{chat.Text(i18n.PassOpinion.F(format.Agent(b.Agent))), c.Draft.NewPaste(b.Text)}
	if !c.Draft.Empty() {
		segments = slices.Concat(c.Draft.Segments(), []chat.Segment{chat.Text("\n")}, segments)
	}
	err := c.Input.Send(segments)
	if err != nil {
		c.Flash.Fail(err)
		return true
	}
	c.passedOpinion = b.ID
	c.Transcript.Blur()
	return true
}

// getSideAnswer is /btw, which gets an opinion from the agent in use.
func getSideAnswer(c *Chat, question []chat.Segment) error {
	if chat.Blank(question) {
		return i18n.SideQuestionEmpty.Err()
	}
	return getOpinions(c, slices.Concat([]chat.Segment{chat.Text(c.state().Agent + " ")}, question))
}

// getReview is /review. An opinion with no question is a review of the changes.
func getReview(c *Chat, agent string) error {
	if strings.ContainsFunc(agent, unicode.IsSpace) {
		return i18n.CommandExtra.Err(chat.TitleOf(agent))
	}
	return getOpinions(c, []chat.Segment{chat.Text(cmp.Or(agent, c.state().Agent))})
}
