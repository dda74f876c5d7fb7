package handoff

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

const (
	maxDigest = 8000
	maxItem   = 300 // bytes of one command, path or reason
	maxItems  = 100 // of one list; more would never fit
)

// A digest is what a conversation has come to: what has changed, and what the user has decided. It is filled newest first.
type digest struct {
	filter                     Filter
	dir                        string
	files, decisions, restored []string
	failure, plan              string
}

func (d *digest) empty() bool {
	return len(d.files)+len(d.decisions)+len(d.restored) == 0 && d.plan == ""
}

// prependOnce puts an item before the later ones of a list, unless it is there.
func prependOnce(list *[]string, item string) {
	if len(*list) < maxItems && !slices.Contains(*list, item) {
		*list = slices.Insert(*list, 0, item)
	}
}

func (d *digest) add(block *chat.Block) {
	switch {
	case block.Ended != nil:
		for _, path := range slices.Backward(block.Ended.Paths) {
			prependOnce(&d.files, quote(path, maxItem))
		}
	case block.Tool != nil && block.Tool.State == chat.ToolDone: // An imported turn, or a folder outside git, has no checkpoint to name them.
		for _, change := range block.Tool.Changes {
			prependOnce(&d.files, quote(fspath.Shorten(d.dir, change.Path), maxItem))
		}
	case block.Decision != nil && block.Decision.Request.Kind == chat.RequestPlan && block.Decision.Answer.Allow:
		d.plan = cmp.Or(d.plan, d.filter.Mask(block.Decision.Request.Detail))
	case block.Decision != nil:
		for _, line := range slices.Backward(Decided(*block.Decision, d.filter, maxItem)) {
			prependOnce(&d.decisions, line)
		}
	case block.Notice != nil && block.Notice.Kind == chat.NoticeUndone:
		prependOnce(&d.restored, quote(block.Notice.EnglishDetail(), resultCut))
	}
}

// Decided words a decision in lines, which quote up to size bytes of each text.
func Decided(decision chat.Decision, filter Filter, size int) (lines []string) {
	request, answer := decision.Request, decision.Answer
	quoted := func(text string) string { return quote(filter.Mask(text), size) }
	if request.Kind == chat.RequestQuestion {
		for i, question := range request.Questions {
			if i < len(answer.Replies) {
				lines = append(lines, "Asked "+quoted(question.Text)+", answered "+quoted(answer.Replies[i].Words()))
			} else {
				lines = append(lines, "Asked "+quoted(question.Text)+", and gave no answer")
			}
		}
		return lines
	}
	line := "Denied the " + string(request.Kind)
	if answer.Allow {
		line = "Approved the " + string(request.Kind)
	}
	if subject := request.Subject(" "); subject != "" {
		line += " " + quoted(subject)
	}
	if answer.Message != "" {
		line += ", saying " + quoted(answer.Message)
	}
	return []string{line}
}

type section struct {
	title, body string
	keepEnd     bool // its newest lines matter most
}

// write gives at most room bytes, shared out so that no section starves another.
func (d *digest) write(todos []chat.Todo, room int) string {
	var open []string
	for _, todo := range todos {
		if todo.State != chat.TodoDone {
			open = append(open, quote(d.filter.Mask(todo.Text), maxItem))
		}
	}
	sections := slices.DeleteFunc([]section{
		{"Files changed", prefixed("- ", d.files), true},
		{"Files that the user has since put back to an earlier state", prefixed("- ", d.restored), true},
		{"The last command that failed, and has not been run since", indented(d.failure), false},
		{"The approved plan", indented(d.plan), false},
		{"Open to-do items", prefixed("- ", open), false},
		{"The user's decisions", prefixed("- ", d.decisions), true},
	}, func(s section) bool { return s.body == "" })

	texts := make([]string, len(sections))
	bySize := slices.Clone(sections)
	slices.SortStableFunc(bySize, func(a, b section) int { return len(a.body) - len(b.body) })
	for n, s := range bySize {
		text := s.write(room / (len(sections) - n))
		texts[slices.Index(sections, s)] = text
		room -= len(text)
	}
	return strings.Join(texts, "")
}

func (s section) write(room int) string {
	const mark = "[… left out: see the record …]\n"
	heading := "\n" + s.title + ":\n"
	keep := room - len(heading) - len(mark) - len("\n")
	switch {
	case len(heading)+len(s.body) <= room:
		return heading + s.body
	case keep <= 0:
		return ""
	case s.keepEnd:
		_, wholeLines, _ := strings.Cut(chat.Tail(s.body, keep), "\n")
		return heading + mark + wholeLines
	default:
		return heading + chat.Head(s.body, keep) + "\n" + mark
	}
}

func indented(text string) string {
	if text == "" {
		return ""
	}
	return prefixed("    ", strings.Split(withoutHandoffs(strings.TrimSpace(text)), "\n"))
}

func prefixed(prefix string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return prefix + strings.Join(lines, "\n"+prefix) + "\n"
}
