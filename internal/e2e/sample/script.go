package sample

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
	"tasuki/internal/session/handoff"
)

const (
	bug = "$1 * 110 / 100 * $2"
	fix = "$1 * $2 * 110 / 100"
)

// A script fixes the sample's bug, whatever the prompt. A few prompts show other features.
type script struct {
	dir     atomic.Value // This is the sample's folder.
	limited atomic.Value // This agent is out of quota.
}

// claimLimit reports whether the agent is the one that is out of quota. Only the first
// to be sent "limit" is, so that the next can carry on.
func (s *script) claimLimit(agent string) bool {
	s.limited.CompareAndSwap(nil, agent)
	return s.limited.Load() == agent
}

func (s *script) reply(r standin.Request) standin.Reply {
	message := handoff.Strip(r.Prompt)
	reply := s.answer(r, strings.ToLower(strings.TrimSpace(message)))
	if len(r.Results) == 0 && message != r.Prompt && reply.Fail == 0 {
		reply.Text = quoteHandoff(r.Agent, strings.TrimSuffix(r.Prompt, message)) + reply.Text
	}
	reply.Chunk, reply.Pace, reply.InputTokens = 6, 12*time.Millisecond, 9000+len(r.History)
	return reply
}

// quoteHandoff shows that the handoff arrived, by quoting from it.
func quoteHandoff(agent, text string) string {
	size := len(text)
	quoted := ""
	text, _, _ = strings.Cut(text, "\n## ") // What follows may quote an earlier reply.
	for line := range strings.Lines(text) {
		for _, lead := range []string{"Agents that worked on it:", "First instruction:", `- "sh test.sh`} {
			if strings.HasPrefix(line, lead) {
				quoted += "- " + chat.Head(strings.TrimSpace(strings.TrimPrefix(line, "- ")), 200) + "\n"
			}
		}
	}
	return fmt.Sprintf("%s here, on the scripted model. I was handed %d bytes, among them:\n\n%s\n", chat.AgentTitle(agent), size, quoted)
}

func (s *script) answer(r standin.Request, message string) standin.Reply {
	if message == "limit" {
		limited := s.claimLimit(r.Agent)
		if limited {
			return standin.Reply{Fail: standin.UsageLimit}
		}
	}
	step := len(r.Results)
	switch {
	case message == "question" && step == 0:
		return standin.Reply{Call: standin.Question{Questions: []chat.Question{{
			Text:    "How should a fraction of a cent be rounded?",
			Options: []chat.Option{{Label: "Down", Detail: "as it is now"}, {Label: "Half up", Detail: "as most tills do"}},
		}}}}
	case message == "question":
		return standin.Reply{Text: "Noted."}
	case strings.Contains(message, "second opinion"):
		return standin.Reply{Text: "Multiplying first is right. The test should also cover a count of 0."}
	default:
		return s.fixBug(r)
	}
}

// fixBug takes the next step: it runs the test, edits the file, and runs the test again.
func (s *script) fixBug(r standin.Request) standin.Reply {
	step := len(r.Results)
	file := filepath.Join(s.dir.Load().(string), "invoice.sh")
	source, _ := os.ReadFile(file) // A file that is gone has no bug.
	test := standin.Run{Command: "sh test.sh", Ask: true}
	last := ""
	if step > 0 {
		last = r.Results[step-1]
	}
	switch buggy := strings.Contains(string(source), bug); {
	case strings.Contains(last, "ok: total"):
		return standin.Reply{Text: "The test passes.\n\n" + suggestions}
	case step == 0 && buggy:
		return standin.Reply{Text: "This model is **scripted**: whatever you type, it works on the sample. First, the test.", Call: test}
	case step == 0:
		return standin.Reply{Text: "The fix is in the working tree. I will check it.", Call: test}
	case step == 1 && strings.Contains(last, "FAIL"):
		return standin.Reply{
			Reasoning: "199 × 1.1 is 218.9, which the shell cuts to 218 before it multiplies by 10.",
			Text:      "Each item is rounded before the count is applied, so cents go missing. Multiply first:\n\n```sh\necho $(( " + fix + " ))\n```",
			Call:      standin.Edit{Path: file, Old: bug, New: fix},
		}
	case step == 2 && !buggy:
		return standin.Reply{Call: test}
	default:
		return standin.Reply{Text: "That was not allowed, so I stop here. This model is scripted; without a terminal, add `--mode full` to see it through.\n\n" + suggestions}
	}
}

const suggestions = "Try `/agent` to hand this over, `/diff`, `/undo` or `/ask all`. The message `limit` plays a usage limit, and `question` a question."
