package chat

import "testing"

func TestMarkdown(t *testing.T) {
	exit := 1
	for _, c := range []struct {
		block *Block
		want  string
	}{
		{
			&Block{Kind: BlockUser, Segments: []Segment{Text("See "), {Kind: SegmentFile, Path: "a`b.go"}, Paste(2, "x\n````\n"), Text("```\nopen")}},
			"## User\n\nSee `` a`b.go ``\n\n[Clipboard #2 | 7 chars, 2 lines]\n\n`````\nx\n````\n`````\n\n```\nopen\n```\n\n",
		},
		{
			&Block{Kind: BlockReply, Agent: "codex", Text: "- step\n  ~~~~go\n  ~~~\n  ```", CutOff: true},
			"## Codex\n\n- step\n  ~~~~go\n  ~~~\n  ```\n  ~~~~\n\n*The turn stopped here, unfinished.*\n\n",
		},
		{&Block{Kind: BlockReply, Agent: "grok", Text: "```a``` is a span\n```go\nx\n```\n"}, "## Grok\n\n```a``` is a span\n```go\nx\n```\n\n"},
		{&Block{Kind: BlockReasoning, Agent: "grok", Text: "one\ntwo"}, "> *Grok thought:*\n>\n> one\n> two\n\n"},
		{&Block{Kind: BlockReasoning, Agent: "grok"}, ""},
		{
			&Block{Kind: BlockTool, Agent: "claude", Text: "FAIL\n", Tool: &Tool{Kind: ToolRun, Target: "cd x\ngo test", State: ToolFailed, Exit: &exit}},
			"**Claude · run** (exit 1)\n\n```\ncd x\ngo test\n```\n\n```\nFAIL\n```\n\n",
		},
		{
			&Block{Kind: BlockTool, Agent: "claude", Tool: &Tool{Kind: ToolEdit, Target: "a.go", State: ToolDone, Changes: []FileChange{{"a.go", "@@\n+x"}, {Path: "b.go"}}}},
			"**Claude · edit** (done) `a.go`\n\n```diff\n@@\n+x\n```\n\n`b.go`\n\n",
		},
		{
			&Block{Kind: BlockDecision, Agent: "codex", Decision: &Decision{Request{Kind: RequestCommand, Command: "rm x"}, Answer{Message: "Keep it."}}},
			"**User denied Codex's command:** `rm x`\n\n> *User said:*\n>\n> Keep it.\n\n",
		},
		{
			&Block{Kind: BlockDecision, Agent: "codex", Decision: &Decision{Request{Kind: RequestPlan, Detail: "1. Fix"}, Answer{Allow: true}}},
			"> *Codex's plan:*\n>\n> 1. Fix\n\n**User approved the plan.**\n\n",
		},
		{
			&Block{Kind: BlockDecision, Agent: "codex", Decision: &Decision{
				Request{Kind: RequestQuestion, Questions: []Question{{Text: "Which?"}, {Text: "Token?", Secret: true}}},
				Answer{Allow: true, Replies: []Reply{{Labels: []string{"A", "B"}}, {Text: "hunter2"}}},
			}},
			"> *Codex asked:*\n>\n> Which?\n\n**User answered:** `A, B`\n\n> *Codex asked:*\n>\n> Token?\n\n**No answer is on record.**\n\n",
		},
		{&Block{Kind: BlockNotice, Agent: "claude", Notice: &Notice{Kind: NoticeUsageLimit}}, "*Notice: usage limit, Claude*\n\n"},
		{&Block{Kind: BlockOpinion, Agent: "grok", Question: "Right?", Text: "Yes."}, "## Grok (second opinion)\n\n> *Asked:*\n>\n> Right?\n\nYes.\n\n"},
	} {
		if got := c.block.Markdown(); got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
	}
}
