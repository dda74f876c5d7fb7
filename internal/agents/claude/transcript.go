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
	Content   string    `json:"content"` // The text of a system row, or of an entry of the queue.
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

	// These are set on a row of type "queue-operation".
	Operation string `json:"operation"`
	Reason    string `json:"reason"`
}

const (
	interruptMark    = "[Request interrupted by user"
	notificationMark = "<task-notification>"
)

// A promptKind says what kind of prompt a row is. Many rows of type "user" are not the user's.
type promptKind int

const (
	promptNone   promptKind = iota // The row is no prompt.
	promptTyped                    // A message, or a command that the model answers.
	promptSteer                    // A message that joined the running turn.
	promptLocal                    // A command that the CLI runs without the model.
	promptWakeUp                   // The CLI's own prompt, as after background work.
)

func (k promptKind) isUsers() bool { return k != promptNone && k != promptWakeUp }

// promptID is the id that the row's prompt was sent with.
func (r *row) promptID() string { return cmp.Or(r.Attachment.UUID, r.UUID) }

// blocks returns the content of a message or of a steer.
func (r *row) blocks() content {
	if r.Attachment.Type == "queued_command" {
		return r.Attachment.Prompt
	}
	return r.Message.Content
}

// text returns the words of a row of any type.
func (r *row) text() string { return cmp.Or(r.blocks().text(), r.Content) }

// prompt returns the text of the prompt that the row is, if it is one.
func (r *row) prompt() (string, promptKind) {
	blocks := r.blocks()
	text := blocks.text()
	if r.Subtype == "local_command" {
		text = r.Content
	}
	// A row that names its source was typed, so a tag at its start is only text.
	hasPrefix := func(marks ...string) bool {
		return r.Source == "" && slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(text, mark) })
	}
	command := func() string {
		return strings.TrimSpace(tagged(text, "command-name") + " " + tagged(text, "command-args"))
	}
	isQueuedPrompt := r.Attachment.Type == "queued_command" && cmp.Or(r.Attachment.Mode, "prompt") == "prompt"
	hasResult := slices.ContainsFunc(blocks, func(b block) bool { return b.Type == "tool_result" })
	switch {
	case isQueuedPrompt && !hasPrefix(notificationMark):
		return withoutNotes(blocks), promptSteer
	case hasPrefix("<command-name>") && !r.Meta:
		return command(), promptLocal
	case r.Type != "user", r.Meta, r.Summary, len(blocks) == 0, hasResult:
		return "", promptNone
	case r.Origin.Kind == "task-notification", r.Source == "system", hasPrefix(notificationMark, "<teammate-message"):
		return "", promptWakeUp
	case hasPrefix("<command-message>"):
		return command(), promptTyped
	case hasPrefix("<bash-input>"):
		return "!" + tagged(text, "bash-input"), promptLocal
	case hasPrefix(interruptMark, "<local-command-", "<bash-"):
		return "", promptNone
	default:
		return withoutNotes(blocks), promptTyped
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

// notifications returns what follows each notification's opening tag in a text.
func notifications(text string) []string { return strings.Split(text, notificationMark)[1:] }

// tagged returns what stands between the first <tag> in a text and its </tag>.
func tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
