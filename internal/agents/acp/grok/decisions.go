package grok

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
)

// addDecision finds the user's answer in the result of a call. A transcript has it only in the words that the model got.
func (im *importer) addDecision(u *update) {
	c := im.decoder.Call(u.ToolCallID)
	if c == nil || !u.Status.Final() {
		return
	}
	result := u.Content.Text()
	switch {
	case c.Name == "ask_user_question" && u.Status == acp.StatusCompleted:
		var params questionParams
		_ = jsonrpc.Decode(c.Arguments, &params) // Grok has accepted these arguments.
		request := params.request()
		im.Decide(request, answerIn(result, request.Questions))
	case c.Name == "exit_plan_mode" && u.Status == acp.StatusCompleted:
		im.addPlanDecision(u, result)
	case c.Hidden && len(c.Edits) > 0 && c.State == chat.ToolDone:
		if edit := c.Edits[0]; edit.Old == "" || !strings.Contains(im.plan, edit.Old) {
			im.plan = edit.New
		} else {
			im.plan = strings.Replace(im.plan, edit.Old, edit.New, 1)
		}
	case u.Status == acp.StatusFailed:
		im.denied(c, result)
	}
}

func (im *importer) addPlanDecision(u *update, result string) {
	var approved gjson.Result
	if u.RawOutput != nil {
		approved = gjson.GetBytes(*u.RawOutput, "PlanReady")
	}
	_, feedback, _ := strings.Cut(result, "The user said:\n")
	request := chat.Request{Kind: chat.RequestPlan, Detail: cmp.Or(approved.Get("plan_content").Str, im.plan)}
	im.Decide(request, chat.Answer{Allow: u.RawOutput != nil, Message: feedback})
}

func (im *importer) denied(c *acp.Call, result string) {
	refusal, byHook := strings.CutPrefix(result, "Hook denied: ")
	message, byUser := agents.DeclinedWith(refusal)
	asked := strings.HasPrefix(result, "The user elected to avoid") || strings.HasPrefix(result, "User rejected")
	if !byHook && !asked && !strings.HasPrefix(result, "Tool `"+c.Name+"` was not executed") {
		return
	}
	if block := im.Call(c.ID); block != nil {
		block.Tool.State, block.Text = chat.ToolDenied, refusal
		if asked {
			block.Text = ""
		}
	}
	if asked {
		im.refused = im.Deny(c.Tool, "")
	} else if byUser {
		im.Deny(c.Tool, message)
	}
}

// answerIn reads `"Which?"="A, B" user notes: more`, of which there is one for each question, in any order.
func answerIn(result string, questions []chat.Question) (answer chat.Answer) {
	all := native.Between(result, "your questions: ", ". You can now continue")
	if all == "" {
		return answer
	}
	answer.Allow = true
	for _, question := range questions {
		_, said, _ := strings.Cut(all, `"`+question.Text+`"="`)
		for _, other := range questions {
			said, _, _ = strings.Cut(said, `, "`+other.Text+`"="`)
		}
		said, notes, _ := strings.Cut(said, " user notes: ")
		labels, _, _ := strings.Cut(said, " selected preview:")
		reply := native.Reply(question, strings.TrimSuffix(labels, `"`))
		reply.Text = strings.TrimSpace(strings.TrimPrefix(reply.Text, "Other") + " " + notes)
		answer.Replies = append(answer.Replies, reply)
	}
	return answer
}
