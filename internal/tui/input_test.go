package tui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/terminal"
)

// A desk is a chat with no terminal. Its commands run only when the test says so.
type desk struct {
	*chatView
	t *testing.T
}

func newDesk(t *testing.T, files ...string) desk {
	t.Helper()
	manager := newManager(t.TempDir(), func() error { return errors.New("no agent runs here") })
	manager.Project = t.TempDir()
	for _, file := range files {
		file = filepath.Join(manager.Project, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	a := newApp(context.Background(), manager, &terminal.Terminal{})
	t.Cleanup(func() { a.stop(); a.workers.Wait(); _ = a.closeChats() })
	a.adopt(manager.Open(manager.NewLaunch(""), session.Options{}))
	a.resize(40, 20)
	d := desk{a.chat, t}
	d.request()
	return d
}

// request has the session wait for these requests, and no others.
func (d desk) request(requests ...chat.Request) {
	u := api.Update{Snapshot: d.Snapshot}
	u.Trust, u.Access, u.Requests = api.Trusted, api.Writing, nil
	u.State.Dir = d.manager.Project
	for i, r := range requests {
		u.Requests = append(u.Requests, api.Request{Key: strconv.Itoa(i), Request: r})
	}
	d.receive(u)
	d.commands = nil
}

// press takes text to type, and keys.
func (d desk) press(keys ...any) {
	for _, key := range keys {
		switch key := key.(type) {
		case string:
			for _, r := range key {
				d.route(tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		case rune:
			d.route(tea.KeyPressMsg{Code: key})
		case tea.KeyPressMsg:
			d.route(key)
		}
	}
}

// search lets the file menu catch up. The keys' own timer, which comes later, never runs.
func (d desk) search() {
	for d.menu != nil && d.menu.searching {
		command := d.commands[0]
		d.commands = nil
		d.route(command())
	}
	d.commands = nil
}

func (d desk) wantDraft(want string) {
	d.t.Helper()
	if got := chat.Flatten(d.draft.Segments()); got != want {
		d.t.Fatalf("the draft is %q, want %q", got, want)
	}
}

func (d desk) shows(at time.Time, want ...string) {
	d.t.Helper()
	screen := cells.Plain(strings.Join(d.frame(at).Rows, "\n"))
	for _, text := range want {
		if !strings.Contains(screen, text) {
			d.t.Fatalf("the screen lacks %q:\n%s", text, screen)
		}
	}
}

func later() time.Time { return time.Now().Add(time.Minute) }

func TestAQuerySpellsANameByItsWords(t *testing.T) {
	for _, c := range []struct {
		query, name string
		want        bool
	}{
		{"voice", "src/invoice.go", true},
		{"srcmain", "src/app/main.go", true},
		{"main.go", "main_test.go", true},
		{"usersv", "UserSvc.java", true},
		{"readme", "README.md", true},
		{"請求", "docs/月次請求書.md", true},
		{"Override", "src/overview/rider.go", false},
		{"alice", "api/list/service.go", false},
		{"tmp", "claude:autocompact", false},
	} {
		if got := spells(c.query, c.name); got != c.want {
			t.Errorf("spells(%q, %q) = %v", c.query, c.name, got)
		}
	}
}

func TestTheFileMenuChoosesOnlyWhatWasTyped(t *testing.T) {
	d := newDesk(t, "a.txt", "src/main.go", "src/overview/rider.go")
	d.press("@main", tea.KeyTab, "and")
	d.wantDraft("@main")
	d.search()
	d.wantDraft("src/main.go and")

	d.press(" @sr", tea.KeyTab)
	d.search()
	d.wantDraft("src/main.go and @src/")
	d.press(tea.KeyEnter)
	d.search()
	d.wantDraft("src/main.go and src/ ")

	d.press("@Override")
	if d.search(); d.focused() != nil {
		t.Errorf("@Override offers %q", d.focused().Selected().Text)
	}
	d.press(" @rider")
	d.search()
	d.shows(later(), "❯ src/overview/rider.go")
	if d.press(tea.KeyLeft); d.focused() != nil {
		t.Error("the menu stays when the cursor has moved")
	}
}

func TestTheCommandMenuRunsNoGuess(t *testing.T) {
	d := newDesk(t)
	d.Commands = []agents.Command{{Name: "autocompact"}}
	if d.press("/tmp"); d.focused() != nil {
		t.Errorf("/tmp offers %q", d.focused().Selected().Key)
	}
	d.draft.Set(nil)
	d.press("/hlp", tea.KeyEnter)
	d.wantDraft("/help")
	d.press(tea.KeyEnter)
	d.shows(later(), "╭─ Help")
}

func TestAListGoesRoundButARequestDoesNot(t *testing.T) {
	d := newDesk(t)
	d.press("/mode", tea.KeyEnter, tea.KeyUp)
	d.shows(later(), "❯ full")
	d.press(tea.KeyPressMsg{Code: 'n', Mod: tea.ModCtrl})
	d.shows(later(), "❯ ask")
	d.press(tea.KeyEscape)
	d.request(chat.Request{Kind: chat.RequestCommand, Command: "make"})
	d.press(tea.KeyTab, tea.KeyDown, tea.KeyDown, tea.KeyDown)
	d.shows(later(), "❯ Deny with")
}

func TestASecondEnterDoesNotGrantTheRequestBehindADialog(t *testing.T) {
	d := newDesk(t)
	d.press("/mode", tea.KeyEnter)
	d.request(chat.Request{Kind: chat.RequestCommand, Command: "make"})
	d.draft.typedAt = time.Time{}
	d.shows(time.Now().Add(-time.Minute), "❯ ask") // a screen at rest was last drawn long ago
	pressed := time.Now()
	d.press(tea.KeyEnter)
	d.shows(pressed, "make")
	d.press(tea.KeyEnter)
	d.shows(later(), "❯ Allow once")
}

func TestAQuestionShowsItsOptionInFullAndKeepsAnAnswerThatComesTooLate(t *testing.T) {
	d := newDesk(t)
	option := chat.Option{Label: "Drop", Detail: "the table, which is the quickest way, but loses data"}
	d.request(chat.Request{Kind: chat.RequestQuestion, Questions: []chat.Question{{Text: "How?", Options: []chat.Option{option}}}})
	d.shows(later(), "❯ Drop", "loses data")
	d.press(tea.KeyDown, tea.KeyEnter, "rename it")
	d.request()
	d.press(tea.KeyEnter)
	d.wantDraft("rename it")
	d.shows(later(), "withdrawn")
}

func TestADraftThatArrivesTakesTheKeyboardFromARequest(t *testing.T) {
	d := newDesk(t)
	d.request(chat.Request{Kind: chat.RequestCommand, Command: "make"})
	d.shows(later(), "❯ Allow once")
	d.draft.Type("from the editor")
	d.draftEdited()
	d.shows(later(), "  Allow once", "tab answer")
}

func TestUpAndDownStepThroughWhatIsFound(t *testing.T) {
	d := newDesk(t)
	u := api.Update{Snapshot: d.Snapshot}
	for i, text := range []string{"needle one", strings.Repeat("hay\n\n", 40), "needle two"} {
		u.Records = append(u.Records, chat.Record{Seq: int64(i + 1), Type: chat.RecordUserInput, Segments: []chat.Segment{chat.Text(text)}})
	}
	d.receive(u)
	d.shows(later(), "needle two")
	d.press("/find needle", tea.KeyEnter, tea.KeyUp)
	d.shows(later(), "needle one")
	d.press(tea.KeyDown)
	d.shows(later(), "needle two")
}

func TestABackslashBeforeEnterAddsALine(t *testing.T) {
	d := newDesk(t)
	d.press(`one\`, tea.KeyEnter, "two")
	d.wantDraft("one\ntwo")
	d.draft.Set(nil)
	d.press(`!ls \`, tea.KeyEnter, "-l")
	d.wantDraft("!ls \\\n-l")
	d.draft.Set(nil)
	d.route(input.PasteMsg{Text: `C:\src\`})
	d.press(tea.KeyEnter)
	d.wantDraft("")
}

func TestDialogsSayWhatIsNotThere(t *testing.T) {
	d := newDesk(t)
	d.Models = []agents.Model{{ID: "large"}}
	d.press("/model lrage", tea.KeyEnter)
	d.shows(later(), `does not list "lrage"`)
	d.press("/tasks", tea.KeyEnter)
	if hints := strings.Join(d.hints(), ", "); hints != "esc close" {
		t.Errorf("with no tasks, the hints are %q", hints)
	}
}
