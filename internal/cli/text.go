package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/transcript"
)

// A textPrinter streams the reply to stdout, and the rest to stderr.
type textPrinter struct {
	session  string
	out      io.Writer
	progress bool // stderr is a terminal

	replies    map[int64]bool
	reply      int64           // the one being printed
	printed    strings.Builder // of that reply
	repeat     string          // what a retried stream has yet to say again, which is out already
	retrying   bool
	lineOpen   bool
	printedAny bool
	limit      string // that the last agent has reached
}

func newTextPrinter(session string) *textPrinter {
	return &textPrinter{session: session, out: stdout(), progress: isTerminal(os.Stderr), replies: map[int64]bool{}}
}

func (t *textPrinter) record(r chat.Record, now api.Snapshot) error {
	switch r.Type {
	case chat.RecordTurnStart:
		if t.progress {
			t.note(chat.AgentTitle(r.Agent) + " · " + string(cmp.Or(now.State.Mode, chat.ModeAsk)) + " · " + t.session)
		}
	case chat.RecordReply:
		t.replies[r.Seq] = true
		if r.Continues {
			t.reply = r.Seq
			t.printed.Reset()
		}
		return t.text(r.Seq, r.Text)
	case chat.RecordText:
		if t.replies[r.Ref] {
			return t.text(r.Ref, r.Text)
		}
	case chat.RecordRetract:
		if r.Ref == t.reply {
			t.retrying, t.repeat = true, t.printed.String()+t.repeat
		}
	case chat.RecordDecision:
		if request := r.Decision.Request; request.Kind == chat.RequestPlan {
			return t.text(r.Seq, request.Detail) // In plan mode, the plan is the reply.
		}
		if !r.Decision.Answer.Allow {
			t.note(denial(r.Decision.Request))
		}
	case chat.RecordTool:
		if t.progress && r.Tool.State != chat.ToolRunning {
			t.breakLine()
			fmt.Fprintln(os.Stderr, transcript.Card(&chat.Block{Kind: chat.BlockTool, Tool: r.Tool}))
		}
	case chat.RecordSwitch:
		if t.limit != "" {
			t.note(i18n.CLISwitched.F(t.limit, chat.AgentTitle(r.Agent)))
		}
	case chat.RecordNotice:
		t.notice(r.Agent, r.Notice)
	case chat.RecordDelivered:
		if r.HandoffSize != nil && r.HandoffSize.Masked > 0 {
			t.note(i18n.HandoffMasked.F(r.HandoffSize.Masked))
		}
	default:
	}
	return nil
}

func (t *textPrinter) notice(agent string, n *chat.Notice) {
	switch n.Kind {
	case chat.NoticeUsageLimit:
		t.limit = limitOf(agent, n)
	case chat.NoticeSessionLost, chat.NoticeSessionGaps, chat.NoticeNoRewind, chat.NoticeNoRoom, chat.NoticeRunsLater,
		chat.NoticePaidUsage, chat.NoticeSetupFailed, chat.NoticePullOpened, chat.NoticePushed, chat.NoticeNoAutoPull:
		t.note(i18n.Notice(agent, n))
	case chat.NoticeFromAgent:
		if t.progress {
			t.note(i18n.Notice(agent, n))
		}
	default:
	}
}

func (t *textPrinter) retry(agent string, r agents.Retrying) error {
	if t.progress {
		t.note(i18n.ActivityRetrying.F(chat.AgentTitle(agent), r.Attempt, r.Detail))
	}
	return nil
}

// text prints a piece of a reply. Output cannot be taken back, so a retried
// stream is silent for as long as it repeats itself.
func (t *textPrinter) text(reply int64, text string) error {
	if text == "" {
		return nil
	}
	lead := ""
	if reply != t.reply {
		t.reply = reply
		t.printed.Reset()
		if !t.retrying {
			lead, t.repeat = t.paragraph(), ""
		}
		t.retrying = false
	}
	t.printed.WriteString(text)
	if t.repeat != "" {
		same := min(len(text), len(t.repeat))
		if text[:same] == t.repeat[:same] {
			text, t.repeat = text[same:], t.repeat[same:]
		} else {
			t.note(i18n.CLIRetried.String())
			lead, text, t.repeat = t.paragraph(), t.printed.String(), ""
		}
	}
	if text == "" {
		return nil
	}
	t.printedAny, t.lineOpen = true, !strings.HasSuffix(text, "\n")
	_, err := io.WriteString(t.out, lead+text)
	return err
}

// paragraph is what separates the next reply from the last.
func (t *textPrinter) paragraph() string {
	switch {
	case t.lineOpen:
		return "\n\n"
	case t.printedAny:
		return "\n"
	default:
		return ""
	}
}

// breakLine keeps stderr from running into the reply where both go to the terminal.
func (t *textPrinter) breakLine() {
	if t.lineOpen && t.progress && isTerminal(os.Stdout) {
		t.lineOpen = false
		fmt.Fprintln(t.out)
	}
}

func (t *textPrinter) note(text string) {
	t.breakLine()
	warn(cells.Line(text))
}

func denial(r chat.Request) string {
	if r.Kind == chat.RequestQuestion && len(r.Questions) > 0 {
		return i18n.CLIDeclined.F(r.Questions[0].Text)
	}
	return i18n.CLIDenied.F(r.Subject(", "))
}

func (t *textPrinter) end(last api.Snapshot, _ exitError) (err error) {
	if t.lineOpen {
		_, err = fmt.Fprintln(t.out)
	}
	for _, left := range last.Detached {
		warn(i18n.CLIDetachedLeft.F(cells.Line(left.Command), left.PID))
	}
	if place := last.State.Place; place.Branch != "" {
		warn(i18n.CLIWorktree.F(place.Branch, place.Dir, t.session))
	}
	return err
}
