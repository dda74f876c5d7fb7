package tui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/keys.md")

// reference is the generated part of docs/keys.md.
func reference() string {
	var page strings.Builder
	code := func(text string) string { return "`" + strings.ReplaceAll(text, "|", `\|`) + "`" }
	page.WriteString("## Commands\n\n| Command | What it does |\n|---|---|\n")
	for _, c := range commands() {
		fmt.Fprintf(&page, "| %s | %s |\n", code(c.usage()), c.help.In(i18n.English))
	}
	fmt.Fprintf(&page, "| `!COMMAND` | %s |\n| `@FILE` | %s |\n", i18n.HelpShell.In(i18n.English), i18n.HelpFile.In(i18n.English))
	for scope, heading := range scopeTitles {
		fmt.Fprintf(&page, "\n## %s\n\n| Keys | What they do | Name in the settings |\n|---|---|---|\n", heading.In(i18n.English))
		for _, b := range defaultBindings() {
			if int(b.scope) == scope {
				fmt.Fprintf(&page, "| `%s` | %s | `%s` |\n", strings.Join(b.keys, "`, `"), b.help.In(i18n.English), b.action)
			}
		}
	}
	return page.String()
}

func TestTheKeyReferenceIsCurrent(t *testing.T) {
	const path, marker = "../../docs/keys.md", "<!-- Generated: go test ./internal/tui -run KeyReference -update -->\n\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, tables, _ := strings.Cut(string(page), marker)
	if *update {
		err = os.WriteFile(path, []byte(prose+marker+reference()), 0o644)
	} else if tables != reference() {
		t.Errorf("%s is out of date. %s", path, marker)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestEachActionHasOneRowAndKeysThatTheSettingsTake(t *testing.T) {
	actions := Actions()
	for i, b := range defaultBindings() {
		if slices.Index(actions, b.action) != i {
			t.Errorf("%s has two rows", b.action)
		}
		for _, key := range b.keys {
			if !IsKey(key) {
				t.Errorf("%s: the settings would refuse %q", b.action, key)
			}
		}
	}
	for _, key := range []string{"", "control+a", "ctrl+", "return", "f99", "shift+ctrl+a"} {
		if IsKey(key) {
			t.Errorf("%q passes for a key", key)
		}
	}
}

func TestEveryBadgeFillsItsColumn(t *testing.T) {
	defer i18n.Use("en")
	todos := func(n int) []chat.Todo {
		return append(slices.Repeat([]chat.Todo{{State: chat.TodoDone}}, n-1), chat.Todo{State: chat.TodoActive})
	}
	for _, language := range []string{"en", "ja"} {
		i18n.Use(language)
		badges := map[string]string{i18n.Status(chat.StatusRunning, todos(100)): badge(chat.StatusRunning, todos(100))}
		for _, status := range []chat.Status{
			chat.StatusIdle, chat.StatusRunning, chat.StatusPermission, chat.StatusQuestion, chat.StatusCompleted, chat.StatusInterrupted,
			chat.StatusRateLimited, chat.StatusLoginNeeded, chat.StatusFailed, chat.StatusConflict, chat.StatusUnreadable,
		} {
			badges[i18n.Status(status, nil)] = badge(status, nil)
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
		if long := badge(chat.StatusRunning, todos(1000)); cells.Width(long) != BadgeWidth || !strings.Contains(long, "…") {
			t.Errorf("a longer badge is not cut: %q", long)
		}
	}
}
