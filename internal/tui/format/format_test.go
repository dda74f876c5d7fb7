package format

import (
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

func TestEveryBadgeFillsItsColumn(t *testing.T) {
	defer i18n.Use("en")
	todos := func(n int) []chat.Todo {
		return append(slices.Repeat([]chat.Todo{{State: chat.TodoDone}}, n-1), chat.Todo{State: chat.TodoActive})
	}
	for _, language := range []string{"en", "ja"} {
		i18n.Use(language)
		badges := map[string]string{i18n.Status(chat.StatusRunning, todos(100)): Badge(chat.StatusRunning, todos(100))}
		for _, status := range []chat.Status{
			chat.StatusIdle, chat.StatusRunning, chat.StatusPermission, chat.StatusQuestion, chat.StatusCompleted, chat.StatusInterrupted,
			chat.StatusRateLimited, chat.StatusLoginNeeded, chat.StatusFailed, chat.StatusConflict, chat.StatusUnreadable,
		} {
			badges[i18n.Status(status, nil)] = Badge(status, nil)
		}
		if len(badges) != 12 {
			t.Errorf("%s: some badges read the same: %q", language, badges)
		}
		for text, drawn := range badges {
			for _, eastAsian := range []bool{false, true} {
				measure := runewidth.Condition{EastAsianWidth: eastAsian}
				if plain := cells.Plain(drawn); measure.StringWidth(plain) != BadgeWidth || !strings.HasPrefix(plain, text) {
					t.Errorf("%q is drawn as %q, %d cells", text, plain, measure.StringWidth(plain))
				}
			}
		}
		if long := Badge(chat.StatusRunning, todos(1000)); cells.Width(long) != BadgeWidth || !strings.Contains(long, "…") {
			t.Errorf("a longer badge is not cut: %q", long)
		}
	}
}

func TestAMeterHasOneWidthUnderEitherRule(t *testing.T) {
	defer cells.SetAmbiguousWide(false)
	for _, c := range []struct {
		percent int
		wide    bool
		want    string
	}{{0, false, "──────────"}, {62, false, "━━━━━━────"}, {140, false, "━━━━━━━━━━"}, {30, true, "###-------"}} {
		cells.SetAmbiguousWide(c.wide)
		if got := cells.Plain(Meter(c.percent)); got != c.want || cells.Width(got) != MeterWidth {
			t.Errorf("%d%% is drawn as %q", c.percent, got)
		}
	}
}
