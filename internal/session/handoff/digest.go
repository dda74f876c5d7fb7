package handoff

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/chat"
)

const (
	maxDigest   = 8000
	maxItem     = 300 // bytes of one command, path or reason
	maxItems    = 100 // of one list; more would never fit
	failureTail = 1500
)

// A digest is what the tools did and the user decided.
type digest struct {
	files, commands, decisions, restored []string
	failed, failure, plan                string
}

func (d *digest) empty() bool {
	return len(d.files)+len(d.commands)+len(d.decisions)+len(d.restored) == 0 && d.plan == ""
}

// note adds an item to the end of a list, or moves it there.
func note(list *[]string, item string) {
	items := append(slices.DeleteFunc(*list, func(s string) bool { return s == item }), item)
	*list = items[max(len(items)-maxItems, 0):]
}

func (d *digest) add(block *chat.Block) {
	switch {
	case block.Tool != nil:
		d.addTool(block.Tool, block.Text)
	case block.Decision != nil:
		d.addDecision(block.Decision.Request, block.Decision.Answer)
	case block.Notice != nil && block.Notice.Kind == chat.NoticeUndone:
		note(&d.restored, quote(block.Notice.Detail, failureTail))
	}
}

func (d *digest) addTool(tool *chat.Tool, output string) {
	if tool.State == chat.ToolDone {
		for _, change := range tool.Changes {
			note(&d.files, quote(change.Path, maxItem))
		}
	}
	if tool.Kind != chat.ToolRun || tool.State == chat.ToolDenied {
		return
	}
	note(&d.commands, quote(tool.Target, maxItem)+": "+tool.Outcome())
	if tool.State == chat.ToolFailed {
		d.failed, d.failure = quote(tool.Target, maxItem), chat.Tail(output, failureTail)
	}
}

func (d *digest) addDecision(request chat.Request, answer chat.Answer) {
	switch {
	case request.Kind == chat.RequestPlan && answer.Allow:
		d.plan = request.Detail
	case request.Kind == chat.RequestQuestion:
		for i, reply := range answer.Replies[:min(len(answer.Replies), len(request.Questions))] {
			note(&d.decisions, "Asked "+quote(request.Questions[i].Text, maxItem)+", answered "+quote(reply.Words(), maxItem))
		}
	case !answer.Allow:
		subject := cmp.Or(request.Command, request.Name)
		for _, change := range request.Changes {
			subject += " " + change.Path
		}
		item := "Denied the " + string(request.Kind)
		if subject != "" {
			item += " " + quote(strings.TrimSpace(subject), maxItem)
		}
		if answer.Message != "" {
			item += ", saying " + quote(answer.Message, maxItem)
		}
		note(&d.decisions, item)
	}
}

type section struct {
	title, body string
	keepEnd     bool // its newest lines matter most
}

// write gives at most room bytes, shared out so that no section starves another.
func (d *digest) write(todos []chat.Todo, room int) (text string, clipped bool) {
	var open []string
	for _, todo := range todos {
		if todo.State != chat.TodoDone {
			open = append(open, quote(todo.Text, maxItem))
		}
	}
	sections := slices.DeleteFunc([]section{
		{"Files changed", prefixed("- ", d.files), true},
		{"Files that the user has since put back to an earlier state", prefixed("- ", d.restored), true},
		{"Commands run", prefixed("- ", d.commands), true},
		{"End of the output of the last command that failed, " + d.failed, indented(d.failure), true},
		{"The approved plan", indented(d.plan), false},
		{"Open to-do items", prefixed("- ", open), false},
		{"The user's decisions", prefixed("- ", d.decisions), true},
	}, func(s section) bool { return s.body == "" })

	texts := make([]string, len(sections))
	bySize := slices.Clone(sections)
	slices.SortStableFunc(bySize, func(a, b section) int { return len(a.body) - len(b.body) })
	for n, s := range bySize {
		text, whole := s.write(room / (len(sections) - n))
		texts[slices.Index(sections, s)] = text
		room -= len(text)
		clipped = clipped || !whole
	}
	return strings.Join(texts, ""), clipped || len(d.files) == maxItems || len(d.commands) == maxItems
}

func (s section) write(room int) (text string, whole bool) {
	const mark = "[… left out …]\n"
	heading := "\n" + s.title + ":\n"
	keep := room - len(heading) - len(mark) - len("\n")
	switch {
	case len(heading)+len(s.body) <= room:
		return heading + s.body, true
	case keep <= 0:
		return "", false
	case s.keepEnd:
		_, wholeLines, _ := strings.Cut(chat.Tail(s.body, keep), "\n")
		return heading + mark + wholeLines, false
	default:
		return heading + chat.Head(s.body, keep) + "\n" + mark, false
	}
}

func indented(text string) string {
	if text, _ = withoutHandoffs(strings.TrimSpace(text)); text == "" {
		return ""
	}
	return prefixed("    ", strings.Split(text, "\n"))
}

func prefixed(prefix string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return prefix + strings.Join(lines, "\n"+prefix) + "\n"
}
