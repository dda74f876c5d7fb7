package rules

import (
	"path/filepath"
	"runtime"
	"strings"

	"tasuki/internal/chat"
)

// Lists are rules such as Bash(git push:*) and Read(./.env), by their effect.
type Lists struct {
	Deny  []string `json:"deny,omitempty"`
	Ask   []string `json:"ask,omitempty"`
	Allow []string `json:"allow,omitempty"`
}

// A Syntax is what one CLI takes such rules to mean.
type Syntax struct {
	Command func(pattern string) string // It makes the pattern of a chat.RuleCommand.
	Path    func(pattern string) string // It makes the pattern of a chat.RuleRead or a chat.RuleEdit.
}

// ClaudeManaged returns the folder of the settings that an organisation gives Claude Code.
func ClaudeManaged() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	default:
		return "/etc/claude-code"
	}
}

// Split takes a rule apart. One without parentheses has no pattern.
func Split(text string) (tool, pattern string) {
	tool, pattern, _ = strings.Cut(strings.TrimSpace(text), "(")
	pattern = strings.NewReplacer(`\(`, "(", `\)`, ")").Replace(strings.TrimSuffix(pattern, ")"))
	return strings.TrimSpace(tool), strings.TrimSpace(pattern)
}

// Add takes the rules of one file.
func (r *Reader) Add(source string, lists Lists, syntax Syntax) {
	r.addList(chat.Rule{Source: source, Effect: chat.RuleDeny}, lists.Deny, syntax)
	r.addList(chat.Rule{Source: source, Effect: chat.RuleAsk}, lists.Ask, syntax)
	r.addList(chat.Rule{Source: source, Effect: chat.RuleAllow}, lists.Allow, syntax)
}

func (r *Reader) addList(rule chat.Rule, texts []string, syntax Syntax) {
	first := len(r.All)
	for _, text := range texts {
		rule.Text = text
		tool, pattern := Split(text)
		pattern, negated := strings.CutPrefix(pattern, "!")
		for _, parsed := range syntax.parse(rule, tool, pattern) {
			if !negated {
				r.All = append(r.All, parsed)
				continue
			}
			// As in .gitignore, a negated pattern takes paths out of the rules before it.
			for i := first; i < len(r.All); i++ {
				if r.All[i].Kind == parsed.Kind {
					r.All[i].Except = append(r.All[i].Except, parsed.Pattern)
				}
			}
		}
	}
}

// parse completes a rule for each kind of call that a tool and its pattern stand for.
func (s Syntax) parse(rule chat.Rule, tool, pattern string) (parsed []chat.Rule) {
	// A rule for a whole tool names no path and no command, so it stays with the CLI that has the tool.
	whole := pattern == "" || pattern == "*"
	add := func(kind chat.RuleKind, anything string, translate func(string) string) {
		rule.Kind, rule.Pattern, rule.OwnOnly = kind, anything, whole
		if !whole {
			rule.Pattern = translate(pattern)
		}
		parsed = append(parsed, rule)
	}
	switch mcp, isMCP := strings.CutPrefix(tool, "mcp__"); {
	case tool == "*":
		for _, tool := range []string{"Bash", "Read", "Edit", "WebFetch", "MCPTool"} {
			parsed = append(parsed, s.parse(rule, tool, "")...)
		}
	case tool == "Bash", tool == "PowerShell" && !whole:
		add(chat.RuleCommand, "*", s.Command)
	case tool == "Read", (tool == "Grep" || tool == "Glob") && !whole:
		add(chat.RuleRead, "**", s.Path)
	case tool == "Edit", tool == "Write" && (!whole || rule.Effect == chat.RuleAllow):
		add(chat.RuleEdit, "**", s.Path)
	case tool == "WebFetch" && (whole || strings.HasPrefix(pattern, "domain:")):
		add(chat.RuleHost, "*", func(pattern string) string { return strings.ToLower(strings.TrimSpace(pattern[len("domain:"):])) })
	case tool == "MCPTool":
		add(chat.RuleTool, "*", func(pattern string) string { return pattern })
	case isMCP && whole:
		if !strings.Contains(mcp, "__") && !strings.HasSuffix(mcp, "*") {
			mcp += "__*" // The name of a server alone stands for all its tools.
		}
		add(chat.RuleTool, mcp, nil)
	}
	return parsed
}

// Anchored makes a rule's pattern from one that begins with "~" or is absolute. It reports false for any other.
func Anchored(home, pattern string) (string, bool) {
	switch {
	case pattern == "~" || strings.HasPrefix(pattern, "~/"):
		return chat.PathPattern(home, strings.TrimPrefix(pattern[1:], "/")), true
	case strings.HasPrefix(pattern, "/") || filepath.IsAbs(pattern):
		return "/" + strings.Trim(filepath.ToSlash(pattern), "/"), true
	default:
		return "", false
	}
}
