package transcript

import (
	"strings"
	"testing"

	"tasuki/internal/chat"
)

func lookingAround() []*chat.Block {
	search := called(chat.Tool{Kind: chat.ToolSearch, Target: "Total", State: chat.ToolDone}, "a.go:3")
	missing := called(chat.Tool{Kind: chat.ToolRead, Target: "gone.go", State: chat.ToolFailed}, "No such file.")
	return []*chat.Block{read("a.go", repeat("line %d\n", 1, 1288)), search, read("lib/b.go", "needle"), read("a.go", "again"), missing}
}

const closedRun = `
 ▎ Claude
 ▎ ✓ Read 2 files · searched 1 time  a.go, b.go
 ▎ ✗ Read  gone.go
 ▎     No such file.`

func TestARunOfReadsIsOneRowThatOpens(t *testing.T) {
	m := open(60, 20, lookingAround()...)
	wantScreen(t, m, closedRun)
	click(t, m, "Read 2 files")
	click(t, m, "lib/b.go")
	wantScreen(t, m, `
 ▎ Claude
 ▎ ✓ Read 2 files · searched 1 time
 ▎   ✓ Read  a.go
 ▎   ✓ Find  Total
 ▎   ✓ Read  lib/b.go
 ▎       needle
 ▎   ✓ Read  a.go
 ▎ ✗ Read  gone.go
 ▎     No such file.`)
	click(t, m, "Read 2 files")
	wantScreen(t, m, closedRun)
}

func TestTheKeyboardReachesEachRowOfARun(t *testing.T) {
	m := open(60, 20, lookingAround()...)
	for _, step := range []struct {
		delta  int
		toggle bool
		want   string
	}{
		{-1, false, "✗ Read  gone.go"}, {-1, true, "✓ Read 2 files"}, {1, false, "  ✓ Read  a.go"}, {1, false, "  ✓ Find  Total"},
		{-2, true, "✓ Read 2 files · searched 1 time  a.go"}, {1, false, "✗ Read  gone.go"},
	} {
		m.FocusStep(step.delta)
		if step.toggle {
			m.Toggle()
		}
		locate(t, m, "▌▎ "+step.want)
	}
}

func TestASearchLooksInsideARun(t *testing.T) {
	m := open(60, 20, lookingAround()...)
	for _, query := range []string{"needle", "lib/b"} {
		if !m.Find(query, true) {
			t.Fatalf("%q is not found", query)
		}
		locate(t, m, query)
	}
	click(t, m, "Read 2 files")
	wantScreen(t, m, closedRun)
}

func TestARunGrowsAndSpins(t *testing.T) {
	blocks := numbered(1, read("a.go", "text"), read("b.go", ""), read("c.go", ""))
	blocks[2].Tool.State = chat.ToolRunning
	m := open(40, 9)
	m.SetBlocks(blocks[:1])
	m.FocusStep(-1)
	m.SetBlocks(blocks)
	wantScreen(t, m, "\n ▎ Claude\n▌▎ ⠹ Read 3 files  c.go")
	if !m.Animating() {
		t.Error("it stands still")
	}
	blocks[2].Tool.State, blocks[2].Rev, blocks[2].CutOff = chat.ToolDone, 1, true
	wantScreen(t, m, "\n ▎ Claude\n▌▎ ✓ Read 3 files  a.go, b.go, c.go\n ▎ ■ interrupted")
}

func TestOpeningAllShowsOnlyTheStartOfARead(t *testing.T) {
	m := open(60, 40, read("a.go", repeat("line %d\n", 1, 1288)), ran("make", repeat("out %d\n", 1, 500)))
	m.ToggleAll()
	if got := text(m); !strings.Contains(got, "line 5\n ▎     … 1283 more lines\n ▎ ✓ Run   make\n ▎     … 480 more lines\n ▎     out 481\n") {
		t.Fatalf("the screen is\n%s", got)
	}
	click(t, m, "1283 more lines")
	locate(t, m, "line 30")
}

func TestAFailureShowsItsEndAndARunningCommandItsTail(t *testing.T) {
	card := called(chat.Tool{Kind: chat.ToolRun, Target: "make", State: chat.ToolRunning}, repeat("out %d\n", 1, 2000))
	m := open(30, 12, card)
	stream(card, "\x1b[1m10%\r90%")
	wantScreen(t, m, `
 ▎ Claude
 ▎ ⠹ Run   make  4s
 ▎     … 1998 more lines
 ▎     out 1999
 ▎     out 2000
 ▎     90%`)
	card.Tool = &chat.Tool{Kind: chat.ToolRun, Target: "make", State: chat.ToolFailed}
	stream(card, "\ngot 410, and that is not the 405 we want\nFAIL\n\n\n")
	wantScreen(t, m, `
 ▎ Claude
 ▎ ✗ Run   make
 ▎     … 1999 more lines
 ▎     out 2000
 ▎     90%
 ▎     got 410, and that is
 ▎     not the 405 we want
 ▎     FAIL`)
	card.Tool, card.Rev = &chat.Tool{Kind: chat.ToolRun, Target: "make", State: chat.ToolDone}, 9
	wantScreen(t, m, "\n ▎ Claude\n ▎ ✓ Run   make")
}

func TestAShortEditIsOpenAndALongOneShowsItsStart(t *testing.T) {
	m := open(40, 40, edited("@@ -0,0 +1,12 @@\n"+repeat("+short %d\n", 1, 12)), edited("@@ -0,0 +1,20 @@\n"+repeat("+long %d\n", 1, 20)))
	shows := func(wants ...string) {
		t.Helper()
		for _, want := range wants {
			if !strings.Contains(text(m), want) {
				t.Fatalf("%q is not in\n%s", want, text(m))
			}
		}
	}
	shows("12 + short 12\n", "10 + long 10\n ▎     … 10 more lines")
	click(t, m, "short 3")
	click(t, m, "10 more lines")
	shows("short 12", "20 + long 20")
	click(t, m, "+12")
	click(t, m, "+20")
	shows("+12 −0\n ▎ ✓ Edit", "… 10 more lines")
	click(t, m, "+12")
	shows("short 12")
}

func TestAHooksMessageIsOneRowInTheTurn(t *testing.T) {
	hook := &chat.Block{Kind: chat.BlockNotice, Notice: &chat.Notice{Kind: chat.NoticeFromAgent, Detail: "Stop says: formatted\nStop says: 3 files"}}
	m := open(40, 9, ran("make", ""), hook, ran("ls", ""))
	wantScreen(t, m, "\n ▎ Claude\n ▎ ✓ Run   make\n ▎ · Stop says: formatted …\n ▎ ✓ Run   ls")
	if !m.Find("3 files", true) {
		t.Error("the rest is not found")
	}
	locate(t, m, "Stop says: 3 files")
}

func TestADenialIsSaidOnceWithItsReason(t *testing.T) {
	call := func(id string, state chat.ToolState, output string) *chat.Block {
		return called(chat.Tool{ID: id, Kind: chat.ToolRun, Target: "rm " + id, State: state}, output)
	}
	deny := func(id, message string) *chat.Block {
		return decided(chat.Request{Kind: chat.RequestCommand, ToolID: id, Command: "rm " + id}, chat.Answer{Message: message})
	}
	m := open(50, 20,
		call("a", chat.ToolDenied, "The user rejected this."), call("b", chat.ToolFailed, "Rejected."), deny("a", "Not a."), deny("b", ""),
		call("c", chat.ToolDenied, "A rule denies rm."), deny("d", "It has no card."))
	wantScreen(t, m, `
 ▎ Claude
 ▎ ⊘ Run   rm a  denied
 ▎   ❯ Not a.
 ▎ ⊘ Run   rm b  denied
 ▎ ⊘ Run   rm c  denied
 ▎     A rule denies rm.
 ▎
 ▎ ⊘ You denied: rm d
 ▎   ❯ It has no card.`)
}
