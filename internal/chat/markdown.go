package chat

import (
	"fmt"
	"strings"
)

// Markdown writes the block as a section of a Markdown transcript, in English,
// ending in a blank line. Pastes and tool output are given in full, in fences
// that their content cannot close. A block with nothing to say gives "".
func (b *Block) Markdown() string {
	var m markdown
	agent := AgentTitle(b.Agent)
	switch b.Kind {
	case BlockUser:
		m.line("## User")
		m.message(b.Segments)
	case BlockReply:
		m.line("## " + agent)
		m.prose(b.Text)
	case BlockReasoning:
		m.quote(agent+" thought:", b.Text)
	case BlockTool:
		m.tool(agent, b.Tool, b.Text)
	case BlockDecision:
		m.decision(agent, b.Decision)
	case BlockSwitch:
		m.line("---")
		m.line("*" + agent + " from here*")
	case BlockNotice:
		m.notice(agent, b.Notice)
	case BlockOpinion:
		m.line("## " + agent + " (second opinion)")
		m.quote("Asked:", b.Question)
		m.prose(b.Text)
	}
	if b.CutOff {
		m.line("*The turn stopped here, unfinished.*")
	}
	return m.String()
}

// Fenced puts text in a code fence that is longer than any inside it.
func Fenced(language, text string) string {
	fence := strings.Repeat("`", max(3, longestBackticks(text)+1))
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}

func longestBackticks(text string) (longest int) {
	for {
		start := strings.IndexByte(text, '`')
		if start < 0 {
			return longest
		}
		rest := strings.TrimLeft(text[start:], "`")
		longest, text = max(longest, len(text)-start-len(rest)), rest
	}
}

// code makes a code span of text, on one line.
func code(text string) string {
	text = strings.ReplaceAll(Normalize(text), "\n", " ")
	ticks := strings.Repeat("`", longestBackticks(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

type markdown struct{ strings.Builder }

func (m *markdown) line(text string) {
	m.WriteString(text)
	m.WriteString("\n\n")
}

// prose writes text that is Markdown already.
func (m *markdown) prose(text string) {
	if strings.TrimSpace(text) != "" {
		m.line(inert(strings.Trim(Normalize(text), "\n")))
	}
}

func (m *markdown) quote(lead, text string) {
	text = strings.TrimSpace(Normalize(text))
	if text != "" {
		m.line(inert("> *" + lead + "*\n>\n> " + strings.ReplaceAll(text, "\n", "\n> ")))
	}
}

func (m *markdown) message(segments []Segment) {
	var typed strings.Builder
	for _, s := range segments {
		switch s.Kind {
		case SegmentPaste:
			m.prose(typed.String())
			typed.Reset()
			m.line(s.Label())
			m.line(Fenced("", s.Text))
		case SegmentFile, SegmentImage:
			typed.WriteString(code(s.Path))
		default:
			typed.WriteString(s.Text)
		}
	}
	m.prose(typed.String())
}

func (m *markdown) tool(agent string, t *Tool, output string) {
	name := string(t.Kind)
	if t.Kind == ToolOther && t.Name != "" {
		name = code(t.Name)
	}
	m.subject(fmt.Sprintf("**%s · %s** (%s)", agent, name, t.Outcome()), t.Target)
	for _, change := range t.Changes {
		if change.Path != t.Target {
			m.line(code(change.Path))
		}
		if change.Diff != "" {
			m.line(Fenced("diff", change.Diff))
		}
	}
	if strings.TrimSpace(output) != "" {
		m.line(Fenced("", output))
	}
}

// subject writes a lead and the literal text that it is about.
func (m *markdown) subject(lead, text string) {
	switch {
	case text == "":
		m.line(lead)
	case strings.Contains(text, "\n"):
		m.line(lead)
		m.line(Fenced("", text))
	default:
		m.line(lead + " " + code(text))
	}
}

func (m *markdown) decision(agent string, d *Decision) {
	verdict := "denied"
	if d.Answer.Allow {
		verdict = "approved"
	}
	switch d.Request.Kind {
	case RequestQuestion:
		for i, q := range d.Request.Questions {
			m.quote(agent+" asked:", q.Text)
			if i >= len(d.Answer.Replies) || q.Secret {
				m.line("**No answer is on record.**")
				continue
			}
			m.subject("**User answered:**", d.Answer.Replies[i].Words())
		}
	case RequestPlan:
		m.quote(agent+"'s plan:", d.Request.Detail)
		m.line("**User " + verdict + " the plan.**")
	default:
		m.subject(fmt.Sprintf("**User %s %s's %s:**", verdict, agent, d.Request.Kind), d.Request.Subject("\n"))
	}
	m.quote("User said:", d.Answer.Message)
}

func (m *markdown) notice(agent string, n *Notice) {
	what := strings.ReplaceAll(string(n.Kind), "_", " ")
	if agent != "" {
		what += ", " + agent
	}
	m.subject("*Notice: "+what+"*", n.EnglishDetail())
}
