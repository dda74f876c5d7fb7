package screens

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/tui/desktop"
	"tasuki/internal/tui/dialog"
)

// sharedInstructions is the file of instructions that belongs to no single vendor.
const sharedInstructions = "AGENTS.md"

// EditText hands text to $EDITOR, and passes on what that has saved.
func EditText(c *Chat, text string, then func(edited string)) {
	c.Window.WithTerminal(func() (err error) {
		text, err = desktop.EditText(text)
		return err
	}, func(err error) {
		if err != nil {
			c.Flash.Fail(i18n.EditorFailed.Err(err))
		}
		then(text)
	})
}

func editFile(c *Chat, path string, then func()) {
	c.Window.WithTerminal(func() error {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		return desktop.EditFile(path)
	}, func(err error) {
		if err != nil {
			c.Flash.Fail(i18n.EditorFailed.Err(err))
		} else {
			then()
		}
	})
}

// editSettings checks what was saved, since a mistake would otherwise show only at the next start.
func editSettings(c *Chat) error {
	confirm := func() { c.Flash.Say(i18n.SettingsEdited.String()) }
	check := func(context.Context) (func(), error) { return confirm, c.Manager.CheckSettings() }
	editFile(c, session.SettingsPath(), func() { c.Session.Await(check) })
	return nil
}

// editInstructions offers the shared file, and those that the project has under an agent's name.
func editInstructions(c *Chat) error {
	dir, names := c.state().Dir, []string{sharedInstructions}
	for _, agent := range c.Manager.AgentNames() {
		names = append(names, strings.ToUpper(agent)+".md", strings.ToUpper(agent)+".local.md")
	}
	existing := func(context.Context) ([]string, error) {
		return slices.DeleteFunc(names, func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, name))
			return err != nil
		}), nil
	}
	edit := func(name string) {
		editFile(c, filepath.Join(dir, name), func() { c.Flash.Say(i18n.InstructionsNote.String()) })
	}
	fetch(c, existing, func(names []string) {
		switch len(names) {
		case 0:
			edit(sharedInstructions)
		case 1:
			edit(names[0])
		default:
			d := &dialog.Dialog{Title: i18n.InstructionsTitle.String()}
			for _, name := range names {
				d.Items = append(d.Items, c.Dialogs.Choice("", cells.Line(name), func() { edit(name) }))
			}
			c.Dialogs.Open(d)
		}
	})
	return nil
}

func writeInstructions(c *Chat) error {
	return c.Input.Send([]chat.Segment{chat.Text(i18n.InstructionsPrompt.F(sharedInstructions))})
}
