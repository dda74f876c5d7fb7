package cli

import (
	"cmp"
	"encoding/json"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// eventType is the type of a line of `tasuki run --json`. docs/scripting.md is the contract.
type eventType string

const (
	eventTurn      eventType = "turn"
	eventText      eventType = "text"
	eventReasoning eventType = "reasoning"
	eventOutput    eventType = "output"
	eventRetract   eventType = "retract"
	eventTool      eventType = "tool"
	eventDenied    eventType = "denied"
	eventTodos     eventType = "todos"
	eventUsage     eventType = "usage"
	eventNotice    eventType = "notice"
	eventSwitch    eventType = "switch"
	eventRetry     eventType = "retry"
	eventDetached  eventType = "detached"
	eventResult    eventType = "result"
)

type event struct {
	Type    eventType     `json:"type"`
	Agent   string        `json:"agent,omitempty"`
	Block   int64         `json:"block,omitempty"`
	Text    string        `json:"text,omitempty"`
	Tool    *chat.Tool    `json:"tool,omitempty"`
	Request *chat.Request `json:"request,omitempty"`
	Todos   []chat.Todo   `json:"todos,omitempty"`
	Usage   *chat.Usage   `json:"usage,omitempty"`
	Notice  *chat.Notice  `json:"notice,omitempty"`
	Session string        `json:"session,omitempty"`
	Dir     string        `json:"dir,omitempty"`
	Status  chat.Status   `json:"status,omitempty"`
	Denials *int          `json:"denials,omitempty"`
	Exit    *int          `json:"exit,omitempty"`
}

type eventPrinter struct {
	out     *json.Encoder
	session string
	agent   string
	denials int
	pieces  map[int64]eventType // what more text for a block is
}

func newEventPrinter(session string) *eventPrinter {
	return &eventPrinter{out: newEncoder(), session: session, pieces: map[int64]eventType{}}
}

func newEncoder() *json.Encoder {
	encoder := json.NewEncoder(stdout())
	encoder.SetEscapeHTML(false)
	return encoder
}

func (p *eventPrinter) record(r chat.Record, _ api.Snapshot) error {
	if r.Agent != "" {
		p.agent = r.Agent
	}
	e := event{Agent: p.agent}
	switch r.Type {
	case chat.RecordTurnStart:
		e.Type, e.Session = eventTurn, p.session
	case chat.RecordReply:
		e.Type, e.Block, e.Text, p.pieces[r.Seq] = eventText, r.Seq, r.Text, eventText
	case chat.RecordReasoning:
		e.Type, e.Block, e.Text, p.pieces[r.Seq] = eventReasoning, r.Seq, r.Text, eventReasoning
	case chat.RecordText:
		e.Type, e.Block, e.Text = cmp.Or(p.pieces[r.Ref], eventOutput), r.Ref, r.Text
	case chat.RecordRetract:
		e.Type, e.Block = eventRetract, r.Ref
	case chat.RecordTool:
		e.Type, e.Block, e.Tool, e.Text = eventTool, cmp.Or(r.Ref, r.Seq), r.Tool, r.Text
	case chat.RecordDecision:
		if r.Decision.Answer.Allow { // A window has answered it.
			break
		}
		e.Type, e.Request = eventDenied, &r.Decision.Request
		p.denials++
	case chat.RecordTodos:
		e.Type, e.Todos = eventTodos, r.Todos
	case chat.RecordUsage:
		if r.Usage != nil {
			e.Type, e.Usage = eventUsage, r.Usage
		}
	case chat.RecordNotice:
		e.Type, e.Notice = eventNotice, r.Notice
	case chat.RecordSwitch:
		e.Type = eventSwitch
	default:
	}
	if e.Type == "" {
		return nil
	}
	return p.out.Encode(e)
}

func (p *eventPrinter) retry(agent string, r agents.Retrying) error {
	return p.out.Encode(event{Type: eventRetry, Agent: agent, Text: r.Detail})
}

func (p *eventPrinter) end(last api.Snapshot, exit exitError) error {
	statuses := map[int]chat.Status{
		0: chat.StatusCompleted, exitLogin: chat.StatusLoginNeeded, exitLimit: chat.StatusRateLimited, exitInterrupted: chat.StatusInterrupted,
	}
	e := event{
		Type: eventResult, Agent: last.State.Agent, Session: p.session, Dir: last.State.Dir,
		Status: cmp.Or(statuses[exit.code], chat.StatusFailed), Notice: last.Failure, Exit: &exit.code, Denials: &p.denials,
	}
	if exit.cause != nil {
		e.Text = exit.cause.Error()
	}
	return p.out.Encode(e)
}
