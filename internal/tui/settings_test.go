package tui

import (
	"os"
	"testing"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/session"
	"tasuki/internal/tui/screens"
)

// A savingWindow stands in for an editor in which the user saves these settings.
type savingWindow struct {
	screens.Window
	settings string
}

func (w savingWindow) WithTerminal(_ func() error, then func(error)) {
	then(os.WriteFile(session.SettingsPath(), []byte(w.settings), 0o600))
}

func TestAMistakeSavedInTheSettingsIsNamedAtOnce(t *testing.T) {
	t.Setenv("TASUKI_HOME", t.TempDir())
	inRig(t, 200, 20, func(r *rig) {
		r.current.screens.Window = savingWindow{r.app, "\nmouze = true"}
		r.press("/config", tea.KeyEnter)
		r.shows(`config.toml:2: unknown key "mouze"`)

		r.current.screens.Window = savingWindow{r.app, "mouse = true"}
		r.press(ctrl('u'), "/config", tea.KeyEnter)
		r.shows("The settings apply from")
	})
}
