package claude

import (
	"strings"

	"tasuki/internal/agents"
)

// This file makes up for what an older CLI leaves unsaid, or does not understand.

// literalSince is the oldest version known to heed client_composed.
const literalSince = "2.1.333"

func (h handshake) takesLiterals() bool {
	return h.Version != "" && !agents.VersionBefore(h.Version, literalSince)
}

// invisible is a zero-width space.
const invisible = "\u200b"

// asPlainText keeps a message from running a command or attaching a file. The CLI reads
// only the last block for those, so one that cannot be seen follows the user's.
func asPlainText(prompt input) input {
	text := prompt.Message.Content.text()
	hasSyntax := strings.HasPrefix(strings.TrimSpace(text), "/") || strings.Contains(text, "@")
	if prompt.Literal && hasSyntax {
		prompt.Message.Content = append(prompt.Message.Content, block{Type: "text", Text: invisible})
	}
	return prompt
}

const quotedPrompt = "\nOriginal prompt:"

// hookReason finds a hook's words in the CLI's report of it, which goes on to quote the whole prompt.
func hookReason(report string) string {
	report, _, _ = strings.Cut(report, quotedPrompt)
	if _, reason, named := strings.Cut(report, "]: "); named {
		return strings.TrimSpace(reason)
	}
	return strings.TrimSpace(report)
}

// lostSession reads the errors of a start that has failed without naming its cause.
func lostSession(errors []string) bool {
	said := strings.Join(errors, "\n")
	return strings.Contains(said, "No conversation found") || strings.Contains(said, "No message found")
}
