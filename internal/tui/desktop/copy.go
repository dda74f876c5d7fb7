package desktop

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode/utf8"

	"tasuki/internal/i18n"
)

// A reach is how far a copy gets.
type reach int

const (
	nowhere   reach = iota
	terminal        // The terminal may take OSC 52, and does not say whether it did.
	tmux            // tmux's buffer has the text, and tmux passes it on if its terminal allows that.
	clipboard       // A program took the text, or the terminal is known to take OSC 52.
)

// CopyAndReport puts text on the desktop's clipboard and, inside tmux, in its buffer. The caller has
// sent it to the terminal as OSC 52 too. It returns what to tell the user, which claims no more
// than is known, or an error if the text went nowhere.
func CopyAndReport(ctx context.Context, text string) (string, error) {
	reached, err := copyWithPrograms(ctx, text)
	count := utf8.RuneCountInString(text)
	switch max(reached, terminalReach()) {
	case clipboard:
		return i18n.Copied.F(count), nil
	case tmux:
		return i18n.DesktopCopiedToTmux.F(count), nil
	case terminal:
		return i18n.DesktopSentToTerminal.F(count), nil
	default:
		if err == nil {
			err = i18n.DesktopCannotCopy.Err(noCopyAdvice())
		}
		return "", err
	}
}

// ClipboardStatus says how text would be copied here, and whether that is sure to work.
func ClipboardStatus() (status string, works bool) {
	for _, t := range tools() {
		if t.copy != nil && isInstalled(t.name) {
			return t.name, true
		}
	}
	switch {
	case terminalReach() == clipboard:
		return i18n.DesktopByTerminal.String(), true
	case os.Getenv("TMUX") != "":
		return i18n.DesktopByTmux.String(), false
	case terminalReach() == terminal:
		return i18n.DesktopByTerminalIfAllowed.String(), false
	default:
		return noCopyAdvice(), false
	}
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func noCopyAdvice() string {
	switch {
	case os.Getenv("WAYLAND_DISPLAY") != "":
		return i18n.DesktopInstallToCopy.F("wl-clipboard")
	case os.Getenv("DISPLAY") != "":
		return i18n.DesktopInstallToCopy.F("xclip")
	default:
		return i18n.DesktopSelectToCopy.String()
	}
}

// terminalReach is what the terminal is known to do with OSC 52, with its default settings.
func terminalReach() reach {
	name, program := os.Getenv("TERM"), os.Getenv("TERM_PROGRAM")
	switch {
	case os.Getenv("TMUX") != "" || os.Getenv("ZELLIJ") != "":
		return terminal
	case slices.Contains([]string{"xterm-kitty", "xterm-ghostty", "wezterm", "foot", "alacritty"}, name), program == "WezTerm":
		return clipboard
	case os.Getenv("VTE_VERSION") != "" || os.Getenv("STY") != "" || program == "Apple_Terminal" || name == "linux":
		return nowhere
	default:
		return terminal
	}
}

func copyWithPrograms(ctx context.Context, text string) (reach, error) {
	ctx, cancel := context.WithTimeout(ctx, clipboardTimeout)
	defer cancel()
	var failure error
	copyWith := func(t tool) bool {
		// Its output stays unread, since it leaves a child behind to serve the text.
		cmd := t.command(ctx, t.copy)
		cmd.Stdin = strings.NewReader(text)
		err := cmd.Run()
		if err != nil && !errors.Is(err, exec.ErrNotFound) {
			failure = i18n.DesktopCopyFailed.Err(t.name, err)
		}
		return err == nil
	}
	inBuffer := false
	if os.Getenv("TMUX") != "" {
		inBuffer = copyWith(tool{name: "tmux", copy: []string{"load-buffer", "-w", "-"}})
	}
	for _, t := range tools() {
		if t.copy == nil {
			continue
		}
		copied := copyWith(t)
		if copied {
			return clipboard, nil
		}
	}
	if inBuffer {
		return tmux, nil
	}
	return nowhere, failure
}
