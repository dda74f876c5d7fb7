package transcript

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
)

func exchanges(n int) (blocks []*chat.Block) {
	for i := range n {
		blocks = append(blocks, user(fmt.Sprint("question ", i)), said(fmt.Sprintf("Answer **%d**, with some more words to wrap.", i)))
	}
	return blocks
}

func TestTheViewStaysPutWhileTextStreams(t *testing.T) {
	reply := said(repeat("line %d\n", 1, 200))
	m := open(40, 10, reply)
	m.Scroll(-91)
	before := screen(m)
	if before[0] != " ▎ line 100" || m.Following() || strings.Contains(text(m), "New below") {
		t.Fatalf("scrolled to\n%s", text(m))
	}
	for i := 201; i <= 1200; i += 10 {
		stream(reply, repeat("line %d\n", i, i+9))
		if got := screen(m); !slices.Equal(got[:9], before[:9]) || !strings.HasSuffix(got[9], "↓ New below") {
			t.Fatalf("the view moved to\n%s", text(m))
		}
	}
	m.Scroll(5000)
	if !m.Following() || screen(m)[9] != " ▎ line 1200" {
		t.Errorf("the end is\n%s", text(m))
	}
}

func TestScrollingVisitsEachRowOnce(t *testing.T) {
	blocks := append(everyKind(), said(repeat("- item %d\n", 1, 600)))
	all := strings.Split(text(open(40, 1000, blocks...)), "\n")
	m := open(40, 3, blocks...)
	for top := len(all) - 3; top >= 0; top-- {
		if got := screen(m); !slices.Equal(got, all[top:top+3]) {
			t.Fatalf("at row %d the screen is %q", top, got)
		}
		m.Scroll(-1)
	}
}

func TestResizingKeepsThePlace(t *testing.T) {
	reply := said(repeat("w%03d ", 0, 599) + "\n\n" + repeat("more %d\n", 1, 50))
	m := open(120, 8, append(exchanges(20), reply)...)
	m.Find("w300", true)
	m.Find("", true)
	before := screen(m)
	for _, width := range []int{30, 77, 120} {
		stream(reply, "more\n")
		m.SetSize(width, 8)
		if first := strings.Fields(before[0])[1]; !strings.Contains(screen(m)[0], first) {
			t.Errorf("at %d columns %q has left the top:\n%s", width, first, text(m))
		}
	}
	if !slices.Equal(screen(m)[:7], before[:7]) {
		t.Errorf("back at 120 columns the screen is\n%s", text(m))
	}
}

func TestThePlaceOutlivesChangesAroundIt(t *testing.T) {
	all := numbered(1, exchanges(40)...)
	m := open(60, 6)
	m.SetBlocks(all[40:])
	if m.NearTop() {
		t.Error("the end is near the top")
	}
	m.Top()
	before := text(m)
	if !m.NearTop() {
		t.Error("the top is not near the top")
	}
	for name, blocks := range map[string][]*chat.Block{"prepended": all, "dropped": all[30:], "removed": slices.Concat(all[:10], all[12:])} {
		m.SetBlocks(blocks)
		if text(m) != before || m.NearTop() {
			t.Errorf("%s: the screen is\n%s", name, text(m))
		}
	}
	m.SetBlocks(all[44:])
	if got := screen(m)[0]; got != " ❯ question 22" {
		t.Errorf("with its block gone the view starts at %q", got)
	}
	m.SetBlocks(nil)
	if text(m) != "" || !m.Following() {
		t.Error("an empty transcript is not at its end")
	}
}

func TestFocus(t *testing.T) {
	blocks := exchanges(20)
	m := open(60, 8, blocks...)
	for i, b := range slices.Backward(blocks) {
		m.FocusStep(-1)
		if m.Focused() != b || !strings.Contains(text(m), "▌") {
			t.Fatalf("block %d is not focused in\n%s", i, text(m))
		}
	}
	m.FocusMessage(3)
	if screen(m)[0] != "▌❯ question 3" {
		t.Errorf("three messages on is\n%s", text(m))
	}
	m.FocusStep(99)
	if m.Focused() != blocks[39] || !m.Following() {
		t.Errorf("the last block is not focused in\n%s", text(m))
	}
	m.Blur()
	if m.Focused() != nil || strings.Contains(text(m), "▌") {
		t.Error("the focus stays")
	}
}

func TestAClickOpensACardInPlace(t *testing.T) {
	card := ran("make", repeat("out %d\n", 1, 100))
	m := open(40, 8, append(exchanges(3), card, said("Done."))...)
	before := text(m)
	for _, wantOpen := range []bool{true, false} {
		x, y := locate(t, m, "make")
		m.Press(x, y)
		m.Drag(x, y)
		if selected, clicked := m.Release(); selected != "" || clicked != card {
			t.Fatalf("a click gave %q and %v", selected, clicked)
		}
		if _, after := locate(t, m, "make"); after != y || strings.Contains(text(m), "out 1") != wantOpen {
			t.Fatalf("after a click the screen is\n%s", text(m))
		}
	}
	if text(m) != before || !m.Following() {
		t.Errorf("folded again, the screen is\n%s", text(m))
	}
}

func TestAClickOpensThePastesOfAMessage(t *testing.T) {
	m := open(50, 8, user("see ", chat.Paste(3, "a\n\tb")))
	m.Press(locate(t, m, "Clipboard"))
	m.Release()
	wantScreen(t, m, `
 ❯ see [Clipboard #3 | 4 chars, 2 lines]
   [Clipboard #3 | 4 chars, 2 lines]
     a
         b`)
}

func TestASearchLeavesOnlyItsLastBlockOpen(t *testing.T) {
	m := open(50, 8, ran("one", "abc"), ran("two", "ab"))
	for _, query := range []string{"ab", "", "abc", ""} {
		m.Find(query, true)
	}
	wantScreen(t, m, "\n ▎ Claude\n ▎ ✓ Run   one\n ▎     abc\n ▎ ✓ Run   two")
}

func TestDraggingGivesCleanText(t *testing.T) {
	command := "FROM " + repeat("--flag%02d  ", 1, 10) + strings.Repeat("x", 93) + "TO"
	for _, c := range []struct {
		block *chat.Block
		want  string
	}{
		{said("1. Run:\n   ```sh\n   " + command + "\n   ```"), command},
		{user("a " + command + " b"), command},
		{ran(command, "x"), command},
		{ran("make", "FROM\n\n\tif x {\n  }\nTO b"), "FROM\n\n\tif x {\n  }\nTO"},
		{said("FROM" + strings.Repeat("日本語。", 30) + "TO"), "FROM" + strings.Repeat("日本語。", 30) + "TO"},
		{edited("@@ -9,2 +9,2 @@\n FROM\n-\tone\n+" + command[4:] + "\n"), "FROM\n\tone\n" + command[4:]},
		{said("**FROM**\n\n- a\n  1. b\n- TO"), "FROM\n\n- a\n  1. b\n- TO"},
	} {
		m := open(60, 20, c.block)
		m.ToggleAll()
		x1, y1 := locate(t, m, "FROM")
		if c.block.Tool != nil && c.block.Tool.Target == command {
			x1, y1 = locate(t, m, "▎     FROM")
		}
		x2, y2 := locate(t, m, "TO")
		for _, drag := range [][4]int{{x1, y1, x2 + 1, y2}, {x2 + 1, y2, x1, y1}} {
			m.Press(drag[0], drag[1])
			m.Drag(drag[2], drag[3])
			if rows := view(m, noon); !strings.Contains(rows[y1], "7mFROM") {
				t.Errorf("no highlight in %q", rows[y1])
			}
			if got, clicked := m.Release(); got != c.want || clicked != nil {
				t.Errorf("selected %q, want %q", got, c.want)
			}
		}
	}
}

func TestADoubleClickSelectsAWordAndATripleClickALine(t *testing.T) {
	const path = "internal/billing/reports/monthly/invoice_total.go:12"
	m := open(40, 12, ran("make all", "out"), said("See "+path+" for **請求書**の合計.\nNext line."))
	before := text(m)
	for at, want := range map[string][2]string{
		"billing": {path, "See " + path + " for 請求書の合計."}, "求": {"請求書", "See " + path + " for 請求書の合計."},
		"ext": {"Next", "Next line."}, "all": {"all", "make all"},
	} {
		x, y := locate(t, m, at)
		m.Press(x, y)
		m.Release()
		for i, press := range []func(x, y int){m.PressWord, m.PressLine} {
			screen(m)
			press(x, y)
			if got, _ := m.Release(); got != want[i] || !strings.Contains(view(m, noon)[y], "\x1b[7m") || text(m) != before {
				t.Errorf("%d clicks on %q select %q, and leave\n%s", i+2, at, got, text(m))
			}
		}
	}
	m.Deselect()
	if strings.Contains(strings.Join(view(m, noon), ""), "\x1b[7m") {
		t.Error("the mark stays")
	}
}

func TestATripleClickKeepsToItsLineWhenTheViewMoves(t *testing.T) {
	m := open(40, 5, said(repeat("line %d\n", 1, 20)))
	x, y := locate(t, m, "18")
	m.PressWord(x, y)
	m.Release()
	m.SetSize(40, 4)
	screen(m)
	m.PressLine(x, y)
	if got, _ := m.Release(); got != "line 18" {
		t.Errorf("selected %q", got)
	}
}

func TestDraggingPastTheEdgeScrolls(t *testing.T) {
	m := open(40, 4, said(repeat("line %d\n", 1, 20)))
	x, y := locate(t, m, "20")
	m.Press(x+9, y)
	for range 3 {
		m.Drag(5, -1)
	}
	if got, _ := m.Release(); got+"\n" != repeat("line %d\n", 14, 20) {
		t.Errorf("selected %q", got)
	}
}

func TestFind(t *testing.T) {
	filler := func() *chat.Block { return said(repeat("filler %d\n", 1, 30)) }
	m := open(32, 6,
		user("see ", chat.Paste(1, "one\nＮＥＥＤＬＥ ガス 1\n")), filler(),
		ran("make", "nee\x1b[1mdle ｶﾞｽ 2\n"), filler(),
		said("some words and then **Needle** ガス 3, needle ガス 4"), filler(),
	)
	current := func() string {
		for y, row := range view(m, noon) {
			if strings.Contains(row, string(theme.CurrentMatch)) {
				return strings.Trim(screen(m)[y], " ▎")
			}
		}
		return "none"
	}
	for i, step := range []struct {
		backward, found bool
		want            string
	}{
		{true, true, "ガス 3, needle ガス 4"}, {true, true, "some words and then Needle"}, {true, true, "needle ｶﾞｽ 2"},
		{true, true, "ＮＥＥＤＬＥ ガス 1"}, {true, false, "ＮＥＥＤＬＥ ガス 1"}, {false, true, "needle ｶﾞｽ 2"},
	} {
		if found := m.Find("needle ｶﾞス", step.backward); found != step.found || current() != step.want {
			t.Fatalf("step %d: found is %v, at %q", i, found, current())
		}
	}
	if !m.Find("needle ｶﾞス 2", true) || m.Find("needle カ", true) {
		t.Error("a changed query does not start from the present match")
	}
	before := text(m)
	m.Find("", false)
	if current() != "none" || text(m) != before {
		t.Errorf("after the search the screen is\n%s", text(m))
	}
}

func TestFindGoesOnInAnOlderPage(t *testing.T) {
	all := numbered(1, exchanges(20)...)
	m := open(60, 6)
	m.SetBlocks(all[20:])
	if m.Find("question 3", true) {
		t.Fatal("found what is not loaded")
	}
	m.SetBlocks(all)
	if !m.Find("question 3", true) {
		t.Fatal("not found")
	}
	locate(t, m, "question 3")
}

func TestCachesAreBounded(t *testing.T) {
	m := open(60, 40, exchanges(2000)...)
	for !m.NearTop() {
		m.Scroll(-400)
	}
	if entries, pieces := len(m.entries.young)+len(m.entries.old), len(m.pieces.young)+len(m.pieces.old); entries > 2*cachedEntries || pieces > 2*cachedRows {
		t.Errorf("%d entries and %d pieces are kept", entries, pieces)
	}
}

func TestTheCachesKeepNoBlockThatHasBeenLetGo(t *testing.T) {
	blocks := numbered(1, said(repeat("Old %d.\n\n", 1, 100)), said(repeat("New %d.\n\n", 1, 100)))
	m := open(60, 10)
	m.SetBlocks(blocks[:1])
	locate(t, m, "Old 100.")
	old := weak.Make(blocks[0])
	blocks = slices.Clone(blocks[1:])
	m.SetBlocks(blocks)
	locate(t, m, "New 100.")
	runtime.GC()
	if old.Value() != nil {
		t.Error("the block is still in memory")
	}
	for id := range m.pieces.young {
		if id.block != blocks[0].ID {
			t.Errorf("a piece of block %d is kept", id.block)
		}
	}
}
