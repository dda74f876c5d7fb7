package transcript

import (
	"slices"
	"strings"
	"testing"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// screen drops all colour, so this is also the look under NO_COLOR.
func TestEveryKindOfBlock(t *testing.T) {
	m := open(72, 50, everyKind()...)
	wantScreen(t, m, `
 ❯ Why does this fail? [Clipboard #1 | 20 chars, 2 lines]   Mar 4 12:00

 ▎ Claude
 ▎ ∴ Thinking  Checking the sums
 ▎
 ▎ The total is rounded before tax is added.
 ▎ ✓ Edit  invoice.go  +1 −1
 ▎    1   func total() {
 ▎    2 −     return 1
 ▎    2 +     return 2
 ▎ ✗ Run   go test ./...  exit 1  1m 15s
 ▎     FAIL
 ▎ ⊘ Run   rm -r old  denied
 ▎   ❯ Keep it.
 ▎
 ▎ ? Which rate?
 ▎   ❯ 8%, 10%
 ▎ ? Token?
 ▎   ❯ Answered in secret
 ▎
 ▎ Plan
 ▎ ┆ 1. Round last
 ▎ ✓ You approved the plan · edits
 ▎
 ▎ First I

 ! Claude is not signed in. Sign in with /login.

 ┆ Codex · second opinion
 ┆ Is it right?
 ┆ Yes.

 ─── Codex from here · 6 messages, 3.1 KB ─────────────────────────────

 ❯ Finish it.

 ▎ Codex
 ▎ ⠹ Run   go test ./...  4s
 ▎     ok`)
}

func TestOpenInJapaneseAtFortyColumns(t *testing.T) {
	i18n.Use("ja")
	defer i18n.Use("en")
	m := open(40, 30, everyKind()[:6]...)
	m.ToggleAll()
	wantScreen(t, m, `
 ❯ Why does this fail?     3月4日 12:00
   [Clipboard #1 | 20 chars, 2 lines]

 ▎ Claude
 ▎ ∴ 思考
 ▎     Checking the sums
 ▎
 ▎     Tax comes last.
 ▎
 ▎ The total is rounded before tax is
 ▎ added.
 ▎ ✓ 編集  invoice.go  +1 −1
 ▎    1   func total() {
 ▎    2 −     return 1
 ▎    2 +     return 2
 ▎ ✗ 実行  go test ./...  終了コード 1
 ▎     FAIL
 ▎ ⊘ 実行  rm -r old  拒否
 ▎     出力なし`)
}

func TestTheDividerGetsItsFiguresLater(t *testing.T) {
	message := user("Go on.")
	m := open(50, 5, &chat.Block{Kind: chat.BlockSwitch, Agent: "codex"}, message)
	wantScreen(t, m, "\n ─── Codex from here ────────────────────────────\n\n ❯ Go on.")
	message.HandoffSize = &chat.HandoffSize{Messages: 1, Calls: 14, Images: 2, Bytes: 41_200, InRecord: 9}
	message.Rev++
	wantScreen(t, m, "\n ─── Codex from here ────────────────────────────\n     1 message, 14 calls and 2 images, 41 KB · 9\n     more only in the record\n\n ❯ Go on.")
}

func TestTheDividerSaysWhatStayedBehind(t *testing.T) {
	left := []chat.KitItem{{Kind: chat.KitHook, Name: "Stop"}, {Kind: chat.KitServer, Name: "git\x1b[2Jhub"}}
	m := open(70, 2, &chat.Block{Kind: chat.BlockSwitch, Agent: "codex", HandoffSize: &chat.HandoffSize{Messages: 2, Bytes: 900}, Left: left})
	wantScreen(t, m, `
 ─── Codex from here · 2 messages, 0.9 KB ───────────────────────────
     Stays behind: MCP servers (github), hooks (Stop)`)
}

func TestMaskedSecretsAreCounted(t *testing.T) {
	m := open(70, 5,
		&chat.Block{Kind: chat.BlockSwitch, Agent: "codex", HandoffSize: &chat.HandoffSize{Messages: 2, Bytes: 900, Masked: 1}},
		&chat.Block{Kind: chat.BlockOpinion, Agent: "grok", Question: "Right?", Text: "Yes.", HandoffSize: &chat.HandoffSize{Masked: 3}})
	wantScreen(t, m, `
 ─── Codex from here · 2 messages, 0.9 KB · 1 secret masked ─────────

 ┆ Grok · second opinion · 3 secrets masked
 ┆ Right?
 ┆ Yes.`)
}

func TestTheEndOfATurnStandsApartFromSeveralParagraphs(t *testing.T) {
	m := open(30, 6, &chat.Block{Kind: chat.BlockReply, Agent: "grok", Text: "One.\n\nTwo.", Ended: &chat.Ending{Duration: 3 * time.Second}})
	wantScreen(t, m, "\n ▎ Grok\n ▎ One.\n ▎\n ▎ Two.\n ▎\n ▎ Took 3s")
}

func TestSubAgentsCallsGoUnderTheirParent(t *testing.T) {
	call := func(kind chat.ToolKind, id, parent string) *chat.Block {
		return called(chat.Tool{ID: id, Parent: parent, Kind: kind, Target: id, State: chat.ToolDone}, "")
	}
	blocks := numbered(1,
		call(chat.ToolAgent, "a", ""), call(chat.ToolAgent, "b", ""), call(chat.ToolAgent, "a1", "a"), call(chat.ToolRead, "b1", "b"),
		call(chat.ToolRead, "a11", "a1"), call(chat.ToolRead, "a2", "a"), call(chat.ToolRead, "a12", "a1"), call(chat.ToolRead, "lost", "gone"))
	m := open(40, 10)
	for n := range blocks {
		m.SetBlocks(blocks[:n+1])
		screen(m)
	}
	wantScreen(t, m, `
 ▎ Claude
 ▎ ✓ Agent a
 ▎   ✓ Agent a1
 ▎     ✓ Read 2 files  a11, a12
 ▎   ✓ Read  a2
 ▎ ✓ Agent b
 ▎   ✓ Read  b1
 ▎ ✓ Read  lost`)
}

func TestLongTargets(t *testing.T) {
	path := called(chat.Tool{Kind: chat.ToolRead, Target: "/shop/internal/billing/reports/monthly/total.go", State: chat.ToolDone}, "x")
	m := open(40, 10, path, ran("cat <<EOF\nhello\nEOF", "hello"))
	m.FocusStep(-1)
	m.Toggle()
	wantScreen(t, m, `
 ▎ Claude
 ▎ ✓ Read  …/reports/monthly/total.go
▌▎ ✓ Run   cat <<EOF hello EOF
▌▎     cat <<EOF
▌▎     hello
▌▎     EOF
▌▎     hello`)
}

func TestOnlyAVisibleRunningCardAnimates(t *testing.T) {
	card := called(chat.Tool{Kind: chat.ToolRun, Target: "make", State: chat.ToolRunning}, "")
	m := open(40, 5, said(repeat("line %d\n", 1, 20)), card)
	if !m.Animating() || slices.Equal(view(m, noon), view(m, noon.Add(SpinnerFrame))) {
		t.Error("a running card stands still")
	}
	m.SetWaiting(true)
	if m.Animating() || !slices.Equal(view(m, noon), view(m, noon.Add(time.Minute+SpinnerFrame))) {
		t.Error("a card moves while an approval waits")
	}
	m.SetWaiting(false)
	m.Top()
	if m.Animating() {
		t.Error("a card out of view animates")
	}
	m.Bottom()
	card.Tool, card.Rev = &chat.Tool{Kind: chat.ToolRun, Target: "make", State: chat.ToolStopped}, 1
	locate(t, m, "■ Run   make  interrupted")
	if m.Animating() {
		t.Error("a stopped card animates")
	}
}

func TestControlCodesInOutput(t *testing.T) {
	card := ran("make", "")
	m := open(40, 5, card)
	m.ToggleAll()
	for _, step := range []struct{ chunk, want string }{
		{"\x1b[2J10%\x1b]0;ti", "10%"}, {"tle\a\r", "10%"}, {"90%", "90%"}, {repeat("\r%d of many", 1, 5000), "5000 of many"},
	} {
		stream(card, step.chunk)
		wantScreen(t, m, "\n ▎ Claude\n ▎ ✓ Run   make\n ▎     "+step.want)
	}
}

func TestTextThatIsReplacedIsDrawnAnew(t *testing.T) {
	reply := said("one\n\ntwo\n\nthree")
	m := open(40, 9, reply)
	screen(m)
	reply.Text, reply.Rev = "uno\n\ndos\n\ntres!", 1
	wantScreen(t, m, "\n ▎ Claude\n ▎ uno\n ▎\n ▎ dos\n ▎\n ▎ tres!")
}

func TestAMessageSitsOnABandWithItsChipsInPlace(t *testing.T) {
	got := view(open(80, 1, user("見て🙂", chat.Paste(2, "a\nb"), chat.Text("です [Clipboard]"))), noon)[0]
	want := theme.Band.Under(" 見て🙂" + theme.Chip.Paint("[Clipboard #2 | 3 chars, 2 lines]") + "です [Clipboard]" + strings.Repeat(" ", 22))
	if !strings.HasSuffix(got, want) || cells.Width(got) != 80 {
		t.Errorf("got %q", got)
	}
}

func TestAHugeChipIsCountedOnce(t *testing.T) {
	message := user("", chat.Paste(1, strings.Repeat("x", slowToCount)))
	m := open(80, 5, message)
	screen(m)
	message.Segments[1].Text += "a recount would see this"
	message.Rev++
	m.SetSize(70, 5)
	locate(t, m, "| 65536 chars")
}

func TestEachAgentHasItsGutter(t *testing.T) {
	other := said("two")
	other.Agent = "codex"
	m := open(40, 5, said("one"), other)
	for y, agent := range []string{"claude", "claude", "", "codex", "codex"} {
		if row := view(m, noon)[y]; agent == "" && row != "" || agent != "" && !strings.HasPrefix(row, " "+m.accents.Of(agent).Paint("▎")) {
			t.Errorf("row %d is %q", y, row)
		}
	}
}

func TestRowsFollowTheWidthRule(t *testing.T) {
	m := open(24, 4, said(strings.Repeat("①", 12)+" end"))
	m.FocusStep(-1)
	wantScreen(t, m, "\n ▎ Claude\n▌▎ ①①①①①①①①①①①① end")
	cells.SetAmbiguousWide(true)
	defer cells.SetAmbiguousWide(false)
	m.SetSize(24, 4)
	wantScreen(t, m, "\n ▎ Claude\n▐▎ ①①①①①①①①①\n▐▎ ①①① end")
}

func TestATurnEndsWithWhatItChangedAndHowLongItTook(t *testing.T) {
	ended := func(b *chat.Block, took time.Duration, changed chat.Changed) *chat.Block {
		b.Ended = &chat.Ending{Duration: took, Changed: changed}
		return b
	}
	m := open(50, 20,
		user("One."), read("a", ""), ended(read("b", ""), 400*time.Millisecond, chat.Changed{}),
		user("Two."), ended(said("Renamed."), 75*time.Second, chat.Changed{Files: 2}),
		user("Three."), ended(said("Fixed."), 17*time.Second, chat.Changed{Files: 1, Added: 1, Removed: 1}))
	wantScreen(t, m, `
 ❯ One.

 ▎ Claude
 ▎ ✓ Read 2 files  a, b
 ▎ Took 0.4s

 ❯ Two.

 ▎ Claude
 ▎ Renamed.
 ▎ 2 files · 1m 15s

 ❯ Three.

 ▎ Claude
 ▎ Fixed.
 ▎ 1 file +1 −1 · 17s · /diff /undo`)
	if m.Find("17s", true) {
		t.Error("a search finds the end of a turn")
	}
}

func TestThePartingTextSaysIfItsStartIsCut(t *testing.T) {
	for want, got := range map[string]string{
		"a|b|c": strings.Join(Parting("a\nb\nc", 40, 3), "|"),
		"… the start of the reply is left out|c|d": strings.Join(Parting("a\nb\nc\nd", 40, 3), "|"),
	} {
		if cells.Plain(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCard(t *testing.T) {
	exit := 2
	for want, tool := range map[string]chat.Tool{
		"▸ Run   a b":               {Kind: chat.ToolRun, Target: "a\x1b[2J\nb", State: chat.ToolRunning},
		"✗ Run   a  exit 2  0.3s":   {Kind: chat.ToolRun, Target: "a", State: chat.ToolFailed, Exit: &exit, Duration: 340 * time.Millisecond},
		"◌ mcp_db a  in background": {Kind: chat.ToolOther, Name: "mcp_db", Target: "a", State: chat.ToolBackground},
		"✓ Edit  a and 1 more file": {Kind: chat.ToolEdit, State: chat.ToolDone, Changes: []chat.FileChange{{Path: "a"}, {Path: "b"}}},
	} {
		if got := Card(called(tool, "")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
