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

	begun   []*agents.NativeTurn // each that a rollback counts
	working bool                 // the newest of ours has had no end
	content []storedPart         // of the user's newest message, as the model got it
	offered []*chat.Block        // a plan or questions, which the next message may answer
	asked   []chat.Request       // one for each of them
}

func (im *importer) add(r *record) {
	im.Now = r.Timestamp
	if p, found := im.step(r); found {
		im.prompted(p)
	}
	switch p := &r.Payload; r.kind() {
	case "task_started":
		if im.working && !im.reviewing {
			im.Last().CutOff, im.working = true, false
		}
	case "task_complete", "turn_aborted":
		if im.working {
			im.Last().CutOff, im.working = p.Type == "turn_aborted" || p.Error != nil, false
		}
	case "thread_rolled_back":
		if keep := max(len(im.begun)-p.Turns, 0); keep < len(im.begun) {
			im.TakeBack(im.begun[keep])
			im.begun, im.working = im.begun[:keep], false
		}
	case "compacted":
		im.Emit(agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}})
	case "message":
		im.heard(p.Role, p.Content)
	case "agent_message", "AgentMessage", "Plan":
		im.replied(r)
	case "agent_reasoning", "Reasoning":
		im.enter()
		im.Say(chat.BlockReasoning, cmp.Or(p.Text, strings.Join(p.Item.Summary, "\n\n"), strings.Join(p.Item.Raw, "\n\n")))
	default:
		if strings.HasSuffix(p.Type, "_call") {
			im.enter()
		}
		im.storedCalls.add(r)
	}
}

// enter begins a turn for work that no prompt has asked for.
func (im *importer) enter() {
	if !im.working && im.turn != "" {
		im.Begin(agents.NativeTurn{ID: im.turn})
		im.working = true
	}
}

func (im *importer) prompted(p prompt) {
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

// heard takes a message of the model's history. What the user wrote comes again as an event.
func (im *importer) heard(role string, content []storedPart) {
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
		news := native.Line(native.Between(text, "<subagent_notification>", "</subagent_notification>"))
		im.reported(cmp.Or(news.Get("agent_path").Str, news.Get("agent_id").Str), news.Get("status.completed").Str)
	default:
		im.content = content
	}
}

func (im *importer) replied(r *record) {
	p := &r.Payload
	if r.Type == "response_item" { // from a sub-agent
		for _, part := range p.Content {
			if _, report, final := strings.Cut(part.Text, "\nPayload:\n"); final && strings.HasPrefix(part.Text, "Message Type: FINAL_ANSWER") {
				im.reported(p.Author, report)
			}
		}
		return
	}
	im.enter()
	text := cmp.Or(p.Message, strings.TrimSpace(p.Item.Text), p.Item.words())
	request := chat.Request{Kind: chat.RequestPlan, Detail: text}
	if len(p.Item.Questions) > 0 {
		request = p.Item.Questions.request()
	} else if r.kind() != "Plan" {
		im.Say(chat.BlockReply, text)
		return
	}
	im.offered, im.asked = append(im.offered, im.Add(&chat.Block{Kind: chat.BlockReply, Text: text})), append(im.asked, request)
}

// answer turns a plan or questions into a decision, if the message settles them. Otherwise they stay a reply.
func (im *importer) answer(p prompt) (answered bool) {
	for i, request := range im.asked {
		answer := chat.Answer{Allow: request.Kind == chat.RequestPlan && p.text == approvePlan}
		for _, question := range request.Questions {
			_, rest, quoted := strings.Cut(p.text, "> "+question.Text+"\n")
			words, _, _ := strings.Cut(rest, "\n\n> ")
			answer.Allow, answer.Replies = answer.Allow || quoted, append(answer.Replies, native.Reply(question, words))
		}
		if !answer.Allow && (!p.followUp || im.refused != nil || i < len(im.asked)-1) {
			continue
		}
		if !answer.Allow {
			answer = chat.Answer{Message: p.text}
		}
		block := im.offered[i]
		block.Kind, block.Text, block.Decision = chat.BlockDecision, "", &chat.Decision{Request: request, Answer: answer}
		im.offered, im.asked = slices.Delete(im.offered, i, i+1), slices.Delete(im.asked, i, i+1)
		return true
	}
	if !p.followUp && p.kind == agents.NativeMessage {
		im.offered, im.asked = nil, nil
	}
	return false
}
