package desktop

import (
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
)

const (
	bell = "\a"
	// maxNotification is the length in bytes of the longest text in a notification.
	maxNotification = 240
)

// Notification returns what to write to the terminal to get the user's
// attention. The method is "off", "bell" or "auto": a desktop notification
// (OSC 9) where the terminal is known to show one, and the bell elsewhere.
func Notification[Method ~string](method Method, title, body string) string {
	text := strings.Trim(cells.Line(title)+": "+cells.Line(body), ": ")
	// With a semicolon after a number, OSC 9 is a command to some terminals.
	osc := ansi.Notify(strings.ReplaceAll(chat.Head(text, maxNotification), ";", ","))
	switch {
	case method == "off":
		return ""
	case method == "bell":
		return bell
	case os.Getenv("TMUX") != "":
		// tmux passes it on only with allow-passthrough, but always marks the window for a bell.
		return ansi.TmuxPassthrough(osc) + bell
	case showsNotifications():
		return osc
	default:
		return bell
	}
}

func showsNotifications() bool {
	program := os.Getenv("TERM_PROGRAM")
	knownProgram := slices.Contains([]string{"iTerm.app", "WezTerm", "ghostty", "WarpTerminal"}, program)
	knownName := slices.Contains([]string{"xterm-kitty", "xterm-ghostty", "wezterm", "foot"}, os.Getenv("TERM"))
	iTermOverSSH := program == "" && os.Getenv("LC_TERMINAL") == "iTerm2"
	return knownProgram || knownName || iTermOverSSH
}
