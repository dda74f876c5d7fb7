package transcript

import (
	"cmp"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// maxToCard is how many blocks may lie between a denial and the card of the call that it denied.
const maxToCard = 16

// deniedCard returns the card of the call that the denial in a slot is for. The card then shows the denial, and the block does not. It is nil for any other block.
func (m *Model) deniedCard(slot int) *chat.Block {
	d := m.order.at(slot).Decision
	if d == nil || d.Answer.Allow || d.Request.Kind == chat.RequestQuestion || d.Request.Kind == chat.RequestPlan {
		return nil
	}
	for _, direction := range []int{up, down} {
		for i := 1; i <= maxToCard; i++ {
			b := m.order.at(slot + i*direction)
			if b == nil || b.OpensExchange() {
				break
			}
			if mayBeDenied(b) && isFor(d.Request, b.Tool) {
				return b
			}
		}
	}
	return nil
}

func mayBeDenied(b *chat.Block) bool {
	return b.Tool != nil && !joinsRuns(b) && b.Tool.State != chat.ToolDone && b.Tool.State != chat.ToolBackground
}

func isFor(r chat.Request, t *chat.Tool) bool {
	if r.ToolID != "" {
		return r.ToolID == t.ID
	}
	return r.Command != "" && r.Command == t.Target
}

// denialOf returns the user's denial of the call in a slot, or nil.
func (m *Model) denialOf(slot int) *chat.Decision {
	card := m.order.at(slot)
	if !mayBeDenied(card) {
		return nil
	}
	for near := max(slot-maxToCard, 0); near <= slot+maxToCard && near < m.order.len(); near++ {
		if m.deniedCard(near) == card {
			return m.order.at(near).Decision
		}
	}
	return nil
}

// decision lays out a question and its reply, a plan and its verdict, or a denial that no card shows.
func decision(d *chat.Decision, dir string) (sections []section) {
	request, answer := d.Request, d.Answer
	verdict := func(yes, no string) section {
		if answer.Allow {
			return note("✓ ", yes, theme.Good)
		}
		return note("⊘ ", no, theme.Warning)
	}
	switch request.Kind {
	case chat.RequestQuestion:
		for i, q := range request.Questions {
			sections = append(sections, note("? ", q.Text, ""), reply(q, answer, i))
		}
	case chat.RequestPlan:
		approved := i18n.TranscriptPlanApproved.String()
		if answer.Mode != "" {
			approved += " · " + string(answer.Mode)
		}
		sections = []section{
			label(theme.Bold.Paint(i18n.TranscriptPlan.String())),
			{content: document(request.Detail), lead: theme.Dim.Paint("┆ ")},
			verdict(approved, i18n.TranscriptPlanRejected.String()),
		}
	default:
		what := cmp.Or(request.Command, request.Name)
		if len(request.Changes) > 0 {
			what = changedFiles(request.Changes, dir)
		}
		what = cells.Reveal(what)
		sections = []section{verdict(i18n.TranscriptYouAllowed.F(what), i18n.TranscriptYouDenied.F(what))}
	}
	return append(sections, note("  ❯ ", answer.Message, ""))
}

func reply(q chat.Question, answer chat.Answer, i int) section {
	switch {
	case answer.Allow && q.Secret:
		return note("  ❯ ", i18n.TranscriptSecret.String(), theme.Dim)
	case !answer.Allow || i >= len(answer.Replies):
		return note("  ⊘ ", i18n.TranscriptNoAnswer.String(), theme.Dim)
	}
	r := answer.Replies[i]
	text := strings.Join(r.Labels, ", ")
	if text != "" && r.Text != "" {
		text += "\n"
	}
	return note("  ❯ ", text+r.Text, "")
}
