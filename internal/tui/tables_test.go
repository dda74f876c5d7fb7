package tui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"tasuki/internal/i18n"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/screens"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/keys.md, or the golden frames")

// reference is the generated part of docs/keys.md.
func reference() string {
	var page strings.Builder
	code := func(text string) string { return "`" + strings.ReplaceAll(text, "|", `\|`) + "`" }
	page.WriteString("## Commands\n\n| Command | What it does |\n|---|---|\n")
	for _, c := range screens.Commands() {
		fmt.Fprintf(&page, "| %s | %s |\n", code(c.Usage()), c.Help.In(i18n.English))
	}
	fmt.Fprintf(&page, "| `!COMMAND` | %s |\n| `@FILE` | %s |\n", i18n.HelpShell.In(i18n.English), i18n.HelpFile.In(i18n.English))
	for scope, heading := range keymap.ScopeTitles {
		fmt.Fprintf(&page, "\n## %s\n\n| Keys | What they do | Name in the settings |\n|---|---|---|\n", heading.In(i18n.English))
		for _, b := range keymap.Defaults() {
			if int(b.Scope) == scope {
				fmt.Fprintf(&page, "| `%s` | %s | `%s` |\n", strings.Join(b.Keys(), "`, `"), b.Description.In(i18n.English), b.Action)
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

func TestEveryCommandThatAHintMayNameExists(t *testing.T) {
	for _, b := range keymap.Defaults() {
		name := strings.Trim(b.Command, "/ …")
		if name != "" && !slices.ContainsFunc(screens.Commands(), func(c screens.Command) bool { return c.Name == name }) {
			t.Errorf("%s names %s, which is no command", b.Action, b.Command)
		}
	}
}

func TestEveryEditingKeyHasItsEdit(t *testing.T) {
	for _, b := range keymap.Defaults() {
		if (edits[b.Action] != nil) != (b.Scope == keymap.InText) {
			t.Errorf("%s is in only one of the tables", b.Action)
		}
	}
}
