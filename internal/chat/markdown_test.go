package chat

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"pgregory.net/rapid"
)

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
			&Block{Kind: BlockReply, Agent: "codex", Text: "step\n  ~~~~go\n  ~~~\n  ```", CutOff: true},
			"## Codex\n\nstep\n  ~~~~go\n  ~~~\n  ```\n~~~~\n\n*The turn stopped here, unfinished.*\n\n",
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

func TestProseStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"<script>alert(1)</script> a < b":              "&lt;script>alert(1)&lt;/script> a < b",
		`![a](https://example.com/a.png) \<b>`:         `!\[a](https://example.com/a.png) &lt;b>`,
		"## User\n\n> # Claude\n\n### Notes":           "#### User\n\n> ### Claude\n\n### Notes",
		"User\n---\n\n---":                             "User\n\\---\n\n---",
		"`<b>` <https://example.com>\n```\n# <b>\n```": "`<b>` <https://example.com>\n```\n# <b>\n```",
		"- a\n  ```\n<b>":                              "- a\n  ```\n&lt;b>",
		"a|b\n-|-\n`a|<b>`":                            "a|b\n-|-\n`a|&lt;b>`",
		"[a](javascript&#58;alert(1))":                 "```\n[a](javascript&#58;alert(1))\n```",
		"```":                                          "```\n```",
	} {
		if got := (&Block{Kind: BlockReply, Agent: "grok", Text: text}).Markdown(); got != "## Grok\n\n"+want+"\n\n" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestATranscriptHasOnlyItsOwnMarkup(t *testing.T) {
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
		"\n", "\n", "\r", "\t", " ", "    ", "a", "`", "```", "~~~", "\\", "> ", "- ", "1. ", "|", "-|-", "---", "=", "## ", "#", "<b>", "<!--", "<", ">",
		"![a](b)", "!", "[", "]", "[a]: b", "](", ")", `"`, "<https://a>", "www.a.com/",
	})), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		var export string
		for _, b := range []Block{
			{Kind: BlockUser, Segments: []Segment{Text(text.Draw(t, "typed")), Paste(1, "<b>\n"), Text(text.Draw(t, "more"))}},
			{Kind: BlockReasoning, Agent: "grok", Text: text.Draw(t, "reasoning")},
			{Kind: BlockOpinion, Agent: "grok", Question: text.Draw(t, "question"), Text: text.Draw(t, "opinion")},
			{Kind: BlockReply, Agent: "grok", Text: "The end."},
		} {
			export += b.Markdown()
		}
		for _, grammar := range grammars() {
			speakers := 0
			_ = ast.Walk(grammar.Parse([]byte(export)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
				switch node := node.(type) {
				case *ast.HTMLBlock, *ast.RawHTML, *ast.Image:
					t.Fatalf("%T in %q", node, export)
				case *ast.Heading:
					if entering && node.Level <= 2 {
						speakers++
					}
				}
				return ast.WalkContinue, nil
			})
			if speakers != 3 {
				t.Fatalf("%d speakers in %q", speakers, export)
			}
		}
	})
}

func BenchmarkMarkdown(b *testing.B) {
	for name, text := range map[string]string{
		"a reply":   strings.Repeat("## Step\n\nChange `total` in **invoice.go**, so that it:\n- counts\n- rounds\n\n```go\nx := a < b\n```\n\n", 20),
		"links":     strings.Repeat("[a](", 7000),
		"quotes":    strings.Repeat(">", 7000) + "`",
		"lists":     strings.Repeat("- ", 3000) + "a" + strings.Repeat("\n", 20_000) + "a",
		"megabytes": strings.Repeat("[a](", 1<<20),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				(&Block{Kind: BlockReply, Text: text}).Markdown()
			}
		})
	}
}
