package screens

import (
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/draft"
	"tasuki/internal/tui/keymap"
)

// This file has the words that people bring from the CLIs' own menus. Each means the same on every agent.

// aliases has the other names of a command.
var aliases = map[string]string{
	"sessions":    "resume continue",
	"new":         "clear reset",
	"fork":        "branch",
	"undo":        "rewind checkpoint",
	"btw":         "side",
	"permissions": "approvals allowed-tools",
	"usage":       "cost context stats",
	"status":      "session-info",
	"mcp":         "mcps",
	"tasks":       "bashes ps",
	"editor":      "edit-prompt",
	"config":      "settings",
	"vim":         "vim-mode",
	"help":        "keybindings keymap",
	"exit":        "quit",
}

// phrases are the words that stand for a command with its argument.
var phrases = map[string]string{"pr-comments": "/pr feedback", "code-review": "/review", "import-claude": "/import"}

// overridable are the commands whose names users often give to their own, which then come first.
var overridable = []string{"review", "commit", "pr", "init"}

// nativeWords are the commands that only a CLI's own client has.
const nativeWords = `
	agents always-approve apps batch bug chrome clean collab color compact-mode config-agents dashboard debug-config
	deep-research delete desktop docs doctor dream experimental extra-usage fast feedback flush goal history hooks ide imagine
	imagine-video insights install-github-app install-slack-app logout loop marketplace mention minimal mobile multiline
	output-style passes personality personas plugin plugins privacy privacy-settings release-notes reload-plugins remember
	remote-control rollout sandbox schedule security-review simplify skills statusline stickers stop teleport terminal-setup
	theme timestamps title todos tutorial upgrade view-plan voice workflow workflows`

func onlyNative(name string) bool { return slices.Contains(strings.Fields(nativeWords), name) }

// WhyNotAMessage returns a warning if a draft that Lookup has no command for may have been meant as one, and otherwise nothing.
func WhyNotAMessage(c *Chat, segments []chat.Segment) string {
	name, rest, slashed := draft.Command(segments)
	if !slashed || name == "" || strings.Contains(name, "/") {
		return ""
	}
	commands, key := Commands(), c.Keys.Name(keymap.Send)
	meant := slices.IndexFunc(commands, func(command Command) bool { return hasSwappedLetters(name, command.Name) })
	switch {
	case onlyNative(name):
		return i18n.CommandOnlyNative.F(name, key)
	case meant >= 0:
		return i18n.CommandMistyped.F(commands[meant].Name, key)
	case chat.Blank(rest):
		return i18n.CommandUnknown.F(name, key)
	default:
		return ""
	}
}

// hasSwappedLetters reports whether a word is a name with two neighbouring letters the wrong way round, as in agnet.
func hasSwappedLetters(word, name string) bool {
	for i := range len(name) - 1 {
		if word != name && word == name[:i]+name[i+1:i+2]+name[i:i+1]+name[i+2:] {
			return true
		}
	}
	return false
}
