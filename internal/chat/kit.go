package chat

import (
	"slices"
	"strings"
	"unicode"
)

// KitKind says what a piece of the user's kit is.
type KitKind string

// The kinds of piece. The last three stay with their CLI.
const (
	KitInstructions KitKind = "instructions"
	KitSkill        KitKind = "skill"
	KitCommand      KitKind = "command"
	KitServer       KitKind = "server"
	KitHook         KitKind = "hook"
	KitSubAgent     KitKind = "sub-agent"
	KitPlugin       KitKind = "plugin"
)

// KitKinds lists them in the order in which they are shown.
var KitKinds = []KitKind{KitInstructions, KitSkill, KitCommand, KitServer, KitHook, KitSubAgent, KitPlugin}

// A KitItem names a piece, and holds nothing of its content.
type KitItem struct {
	Kind  KitKind `json:"kind"`
	Name  string  `json:"name"`
	Agent string  `json:"agent"` // whose files it is in
}

// SlashCommand reads a message that begins with a typed "/name". A path, such as /usr/bin/env, is none.
func SlashCommand(segments []Segment) (name, arguments string, found bool) {
	if len(segments) == 0 || segments[0].Kind != SegmentText {
		return "", "", false
	}
	typed, found := strings.CutPrefix(segments[0].Text, "/")
	if !found {
		return "", "", false
	}
	name = typed
	if end := strings.IndexFunc(typed, unicode.IsSpace); end >= 0 {
		name = typed[:end]
	}
	rest := slices.Concat([]Segment{Text(typed[len(name):])}, segments[1:])
	return name, strings.TrimSpace(Flatten(rest)), name != "" && !strings.Contains(name, "/")
}
