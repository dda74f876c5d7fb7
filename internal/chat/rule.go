package chat

import (
	"path/filepath"
	"strings"
)

// A Rule is one of the user's own permission rules, from a CLI's settings.
type Rule struct {
	Agent  string     `json:"agent"`  // whose settings have it
	Source string     `json:"source"` // the file
	Text   string     `json:"text"`   // as it is written there
	Effect RuleEffect `json:"effect"`
	Kind   RuleKind   `json:"kind"`

	Pattern string   `json:"pattern"`
	Except  []string `json:"except,omitempty"` // patterns of paths that it leaves out
	// OwnOnly keeps a denial from the other agents. Rules that ask or allow never reach them.
	OwnOnly bool `json:"own_only,omitempty"`
}

// RuleEffect is what a rule does with a call that it matches.
type RuleEffect string

// The effects.
const (
	RuleDeny  RuleEffect = "deny"
	RuleAsk   RuleEffect = "ask"
	RuleAllow RuleEffect = "allow"
)

// RuleKind says what a rule's pattern is matched against. A backslash makes the next character literal.
type RuleKind string

// The kinds of rule.
const (
	RuleCommand RuleKind = "command" // its words, joined by spaces. * is any text, and " *" at the end may be none
	RuleRead    RuleKind = "read"    // an absolute path with slashes, or a folder above it. ** is any folders
	RuleEdit    RuleKind = "edit"    // the same, for a path that is written
	RuleHost    RuleKind = "host"    // a host in lower case. * is any text
	RuleTool    RuleKind = "tool"    // an MCP tool as server__tool. * is any text
)

var wildcardEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)

// LiteralPattern returns the pattern that matches only the text.
func LiteralPattern(text string) string {
	return wildcardEscaper.Replace(text)
}

// PathPattern returns a relative pattern as one below a folder.
func PathPattern(dir, pattern string) string {
	for strings.HasPrefix(pattern, "../") {
		dir, pattern = filepath.Dir(dir), pattern[len("../"):]
	}
	below := strings.TrimSuffix(LiteralPattern(filepath.ToSlash(dir)), "/") + "/" + strings.TrimPrefix(pattern, "./")
	return strings.TrimSuffix(strings.TrimSuffix(below, "/."), "/")
}
