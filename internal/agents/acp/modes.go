package acp

import (
	"slices"
	"strings"
)

// planMode is the id that agents give their plan mode. The protocol names none.
const planMode = "plan"

// askingMode picks the mode in which an agent asks before it acts. The protocol
// says nothing of what a mode does, so this goes by the names that agents use.
func askingMode(mode setting) string {
	for _, name := range []string{"default", "approve", "manual", "alwaysask", "supervised"} {
		if id := mode.named(name); id != "" {
			return id
		}
	}
	for _, id := range append([]string{mode.current}, mode.values()...) {
		if id != "" && plainName(id) != planMode && !stopsAsking(id) {
			return id
		}
	}
	return mode.current
}

// plainName reduces "auto-edit", "autoEdit" and "https://example.com/modes#auto_edit" to one spelling.
func plainName(id string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(id[strings.LastIndexByte(id, '#')+1:]))
}

// stopsAsking reports whether a mode, a switch or a command is named for letting calls run unasked.
func stopsAsking(id string) bool {
	name := plainName(id)
	signs := []string{
		"yolo", "bypass", "allowall", "acceptall", "acceptedits", "approveall", "alwaysallow", "alwaysapprove", "smartapprove", "trustall",
		"autoedit", "autoaccept", "autoapprove", "autopilot", "fullauto", "fullaccess", "dontask", "skippermission", "dangerous",
	}
	return name == "auto" || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(name, sign) })
}
