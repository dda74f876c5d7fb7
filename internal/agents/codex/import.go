package codex

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
)

func (a *agent) Turns(ctx context.Context, session agents.NativeSession) iter.Seq2[agents.NativeTurn, error] {
	return native.Sequence(func() ([]agents.NativeTurn, error) { return readTurns(ctx, a.rollouts(), session.ID) })
}

func readTurns(ctx context.Context, files rollouts, thread string) ([]agents.NativeTurn, error) {
	spans, err := files.spans(ctx, thread)
	im := &importer{storedCalls: newStoredCalls(&native.Builder{}, files)}
	for _, span := range spans {
		err = cmp.Or(err, readRecords(ctx, span, im.Builder, im.add))
	}
	if im.working {
		im.Last().CutOff = true
	}
	return im.Turns(), err
}

func readRecords(ctx context.Context, span native.Span, turns *native.Builder, add func(*record)) error {
	return span.Read(ctx, func(line native.Line) {
		var r record
		if jsonrpc.Decode(line, &r) == nil {
			add(&r)
		} else {
			turns.Unread()
		}
	}, turns.Unread)
}

// An importer regroups Codex's turns by prompt: the answer to a plan or a question begins none of ours.
type importer struct {
	cursor
	*storedCalls

	begun      []*agents.NativeTurn // These are the turns that a rollback counts.
	working    bool                 // Our newest turn has not ended.
	content    []storedPart         // This is the user's newest message, as the model got it.
	unanswered []openRequest
}

// An openRequest is a plan or questions that the next message may answer. Until then it is a reply.
type openRequest struct {
	request chat.Request
	block   *chat.Block
}

func (im *importer) add(r *record) {
	im.Now = r.Timestamp
	next, found := im.step(r)
	if found {
		im.addPrompt(next)
	}
	switch p := &r.Payload; r.kind() {
	case recordTurnStarted:
		if im.working && !im.reviewing {
			im.Last().CutOff, im.working = true, false
		}
	case recordTurnComplete, recordTurnAborted:
		if im.working {
			im.Last().CutOff, im.working = r.kind() == recordTurnAborted || p.Error != nil, false
		}
	case recordRolledBack:
		if keep := max(len(im.begun)-p.Turns, 0); keep < len(im.begun) {
			im.TakeBack(im.begun[keep])
			im.begun, im.working = im.begun[:keep], false
		}
	case recordCompacted:
		im.Emit(agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}})
	case recordHistory:
		im.addHistory(p.Role, p.Content)
	case recordAgentMessage, recordPlan:
		im.addReply(r)
	case recordReasoning:
		im.ensureTurn()
		im.Say(chat.BlockReasoning, cmp.Or(p.Text, strings.Join(p.Item.Summary, "\n\n"), strings.Join(p.Item.Raw, "\n\n")))
	default:
		if strings.HasSuffix(p.Type, "_call") {
			im.ensureTurn()
		}
		im.storedCalls.add(r)
	}
}

// ensureTurn begins a turn for work that no prompt has begun.
func (im *importer) ensureTurn() {
	if !im.working && im.turn != "" {
		im.Begin(agents.NativeTurn{ID: im.turn})
		im.working = true
	}
}

func (im *importer) addPrompt(p prompt) {
	answered := im.answer(p)
	switch {
	case p.followUp && im.Last() != nil:
		if d := im.refused; !answered && d != nil {
			d.Answer.Message = p.text
		}
	case p.replaces:
		im.Last().ID, im.Last().Kind, im.Last().Prompt = p.id, p.kind, p.text
		im.begun = append(im.begun, im.Last())
	default:
		turn := im.Begin(agents.NativeTurn{ID: p.id, Kind: p.kind, Prompt: p.text})
		if p.kind == agents.NativeMessage {
			im.begun = append(im.begun, turn)
		}
	}
	for _, part := range im.content {
		if part.Image != "" {
			mediaType, data, _ := strings.Cut(strings.TrimPrefix(part.Image, "data:"), ";base64,")
			im.Attach(mediaType, data)
		}
	}
	im.working, im.content, im.refused = im.turn != "", nil, nil
}

// addHistory takes a message of the model's history. What the user wrote comes again as an event.
func (im *importer) addHistory(role string, content []storedPart) {
	if role != "user" || len(content) == 0 {
		return
	}
	switch text := content[0].Text; {
	case strings.HasPrefix(text, "<skill>") && im.Last() != nil:
		turn, name := im.Last(), native.Between(strings.SplitAfter(text, "</name>")[0], "<name>", "</name>")
		turn.Body += strings.TrimSuffix(native.Between(text, "</path>\n", "</skill>"), "\n")
		if turn.Prompt == "$"+name || strings.HasPrefix(turn.Prompt, "$"+name+" ") {
			turn.Prompt = "/" + turn.Prompt[1:]
		}
	case strings.HasPrefix(text, "<subagent_notification>"):
		notification := native.Line(native.Between(text, "<subagent_notification>", "</subagent_notification>"))
		im.setReport(cmp.Or(notification.Get("agent_path").Str, notification.Get("agent_id").Str), notification.Get("status.completed").Str)
	default:
		im.content = content
	}
}

func (im *importer) addReply(r *record) {
	p := &r.Payload
	if r.Type == "response_item" { // The message is from a sub-agent.
		for _, part := range p.Content {
			if _, report, final := strings.Cut(part.Text, "\nPayload:\n"); final && strings.HasPrefix(part.Text, "Message Type: FINAL_ANSWER") {
				im.setReport(p.Author, report)
			}
		}
		return
	}
	im.ensureTurn()
	text := cmp.Or(p.Message, strings.TrimSpace(p.Item.Text), p.Item.words())
	request := chat.Request{Kind: chat.RequestPlan, Detail: text}
	if len(p.Item.Questions) > 0 {
		request = p.Item.Questions.request()
	} else if r.kind() != recordPlan {
		im.Say(chat.BlockReply, text)
		return
	}
	block := im.Add(&chat.Block{Kind: chat.BlockReply, Text: text})
	im.unanswered = append(im.unanswered, openRequest{request, block})
}

// answer turns a plan or questions into a decision, if the message settles them. Otherwise they stay a reply.
func (im *importer) answer(p prompt) (answered bool) {
	for i, open := range im.unanswered {
		answer := acceptanceIn(p.text, open.request)
		if !answer.Allow {
			// Any other follow-up refuses the newest request, unless it explains a denied call.
			refuses := p.followUp && im.refused == nil && i == len(im.unanswered)-1
			if !refuses {
				continue
			}
			answer = chat.Answer{Message: p.text}
		}
		open.block.Kind, open.block.Text = chat.BlockDecision, ""
		open.block.Decision = &chat.Decision{Request: open.request, Answer: answer}
		im.unanswered = slices.Delete(im.unanswered, i, i+1)
		return true
	}
	if !p.followUp && p.kind == agents.NativeMessage {
		im.unanswered = nil
	}
	return false
}

// acceptanceIn reads a message as the approval of a plan, or as replies below the quoted questions.
func acceptanceIn(message string, request chat.Request) chat.Answer {
	answer := chat.Answer{Allow: request.Kind == chat.RequestPlan && message == approvePlan}
	for _, question := range request.Questions {
		_, rest, quoted := strings.Cut(message, "> "+question.Text+"\n")
		words, _, _ := strings.Cut(rest, "\n\n> ")
		answer.Allow = answer.Allow || quoted
		answer.Replies = append(answer.Replies, native.Reply(question, words))
	}
	return answer
}
