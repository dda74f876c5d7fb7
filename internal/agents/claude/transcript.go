package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A row is a line of a transcript.
type row struct {
	Type      string    `json:"type"`
	Subtype   string    `json:"subtype"`
	UUID      string    `json:"uuid"`
	Parent    string    `json:"parentUuid"`
	Time      time.Time `json:"timestamp"`
	Dir       string    `json:"cwd"`
	Message   message   `json:"message"`
	Content   string    `json:"content"` // of a system row, or of an entry of the queue
	Source    string    `json:"promptSource"`
	Sidechain bool      `json:"isSidechain"`
	Meta      bool      `json:"isMeta"`
	Summary   bool      `json:"isCompactSummary"`
	APIError  bool      `json:"isApiErrorMessage"`
	Origin    struct {
		Kind string `json:"kind"`
	} `json:"origin"`

	ToolDetail toolDetail `json:"toolUseResult"`
	ToolDenial string     `json:"toolDenialKind"`
	ToolEnded  string     `json:"toolCallEnded"`
	Permission struct {
		Source string `json:"source"`
	} `json:"permissionDecision"`

	Attachment struct {
		Type   string  `json:"type"`
		Mode   string  `json:"commandMode"`
		Prompt content `json:"prompt"`
		UUID   string  `json:"source_uuid"`
	} `json:"attachment"`
	Compaction struct {
		Trigger string `json:"trigger"`
	} `json:"compactMetadata"`

	Operation string `json:"operation"` // on the queue
	Reason    string `json:"reason"`
}

const (
	interruptMark    = "[Request interrupted by user"
	notificationMark = "<task-notification>"
)

// A voice says whose words a row holds. Many rows of type user are not the user's.
type voice int

const (
	voiceNone   voice = iota // it begins nothing
	voiceTyped               // a message, or a command that the model answers
	voiceSteer               // a message that joined the running turn
	voiceLocal               // a command that the CLI runs by itself
	voiceWakeUp              // the CLI's own prompt, as after background work
)

func (v voice) isUsers() bool { return v != voiceNone && v != voiceWakeUp }

// promptID is the id that the row's prompt was sent with.
func (r *row) promptID() string { return cmp.Or(r.Attachment.UUID, r.UUID) }

// blocks returns the content of a message or of a steer.
func (r *row) blocks() content {
	if r.Attachment.Type == "queued_command" {
		return r.Attachment.Prompt
	}
	return r.Message.Content
}

// prompt returns the text of the prompt that the row is, if it is one.
func (r *row) prompt() (string, voice) {
	blocks := r.blocks()
	text := blocks.text()
	if r.Subtype == "local_command" {
		text = r.Content
	}
	hasPrefix := func(marks ...string) bool {
		return r.Source == "" && slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(text, mark) })
	}
	command := func() string {
		return strings.TrimSpace(tagged(text, "command-name") + " " + tagged(text, "command-args"))
	}
	switch {
	case r.Attachment.Type == "queued_command" && cmp.Or(r.Attachment.Mode, "prompt") == "prompt" && !hasPrefix(notificationMark):
		return withoutNotes(blocks), voiceSteer
	case hasPrefix("<command-name>") && !r.Meta:
		return command(), voiceLocal
	case r.Type != "user" || r.Meta || r.Summary || len(blocks) == 0 || slices.ContainsFunc(blocks, func(b block) bool { return b.Type == "tool_result" }):
		return "", voiceNone
	case r.Origin.Kind == "task-notification", r.Source == "system", hasPrefix(notificationMark, "<teammate-message"):
		return "", voiceWakeUp
	case hasPrefix("<command-message>"):
		return command(), voiceTyped
	case hasPrefix("<bash-input>"):
		return "!" + tagged(text, "bash-input"), voiceLocal
	case hasPrefix(interruptMark, "<local-command-", "<bash-"):
		return "", voiceNone
	default:
		return withoutNotes(blocks), voiceTyped
	}
}

// withoutNotes leaves out what an editor or the CLI has put in front of the user's words.
func withoutNotes(blocks content) string {
	var texts []string
	for _, b := range blocks {
		text := b.Text
		for strings.HasPrefix(text, "<ide_") || strings.HasPrefix(text, "<system-reminder>") {
			tag, _, _ := strings.Cut(text[1:], ">")
			_, rest, closed := strings.Cut(text, "</"+tag+">")
			if !closed {
				break
			}
			text = strings.TrimLeft(rest, " \r\n")
		}
		if text != "" && text != invisible {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
