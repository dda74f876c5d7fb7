package transcript

import (
	"cmp"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// decision lays out a question and its reply, a plan and its verdict, or a denial.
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
