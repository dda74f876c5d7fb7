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

func ask(c *Chat, arguments []chat.Segment) error {
	typed, question := draft.FirstWord(arguments)
	askOne := func(agent string) { c.Session.Do(api.GetOpinions{Agents: []string{agent}, Question: question}) }
	switch typed {
	case "all":
		c.Session.Do(api.GetOpinions{Question: question})
	case "":
		PickAgent(c, i18n.ReviewerTitle, askOne)
	default:
		name, err := agentName(c, typed)
		if err != nil {
			return err
		}
		askOne(name)
	}
	if !chat.Blank(question) { // Only an answer is journalled, so Up keeps a question that gets none.
		c.Manager.Remember(c.Session.Snapshot().ID, slices.Concat([]chat.Segment{chat.Text("/ask ")}, arguments))
	}
	c.Transcript.Bottom()
	return nil
}

// opinion returns the second opinion that one key would pass on: the one in focus, or one since the last message. It may be nil.
func opinion(c *Chat) *chat.Block {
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
func HasOpinion(c *Chat) bool { return opinion(c) != nil }

// PassOpinion sends a second opinion after the draft, and reports whether there is one.
// Both go as a message, even if the draft begins like a command.
func PassOpinion(c *Chat) bool {
	b := opinion(c)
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

// askSideQuestion is ask for the agent in use.
func askSideQuestion(c *Chat, question []chat.Segment) error {
	if chat.Blank(question) {
		return i18n.AsideEmpty.Err()
	}
	return ask(c, slices.Concat([]chat.Segment{chat.Text(c.state().Agent + " ")}, question))
}

func askForReview(c *Chat, agent string) error {
	if strings.ContainsFunc(agent, unicode.IsSpace) {
		return i18n.CommandExtra.Err(chat.TitleOf(agent))
	}
	return ask(c, []chat.Segment{chat.Text(cmp.Or(agent, c.state().Agent))})
}
