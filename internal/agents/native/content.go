package native

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// Decide adds the user's answer to a request, and returns it so that their words can follow.
func (b *Builder) Decide(request chat.Request, answer chat.Answer) *chat.Decision {
	return b.Add(&chat.Block{Kind: chat.BlockDecision, Decision: &chat.Decision{Request: request, Answer: answer}}).Decision
}

// Deny adds the user's refusal of a call.
func (b *Builder) Deny(call chat.Tool, message string) *chat.Decision {
	request := chat.Request{Kind: chat.RequestTool, Name: call.Name, Detail: cmp.Or(call.Input, call.Target)}
	switch {
	case call.Kind == chat.ToolRun:
		request = chat.Request{Kind: chat.RequestCommand, Command: call.Target}
	case call.Kind == chat.ToolEdit && call.Changes == nil:
		request = chat.Request{Kind: chat.RequestEdit, Changes: []chat.FileChange{{Path: call.Target}}}
	case call.Kind == chat.ToolEdit:
		request = chat.Request{Kind: chat.RequestEdit, Changes: call.Changes}
	}
	request.ToolID = call.ID
	return b.Decide(request, chat.Answer{Message: message})
}

// Reply takes apart an answer in which a CLI has joined the chosen labels and the free text with commas.
// The answer to a secret question is left out.
func Reply(question chat.Question, answer string) (reply chat.Reply) {
	if question.Secret {
		return reply
	}
	for {
		at := slices.IndexFunc(question.Options, func(o chat.Option) bool {
			return o.Label != "" && strings.HasPrefix(answer+", ", o.Label+", ")
		})
		if at < 0 {
			reply.Text = answer
			return reply
		}
		label := question.Options[at].Label
		reply.Labels = append(reply.Labels, label)
		answer = strings.TrimPrefix(answer[len(label):], ", ")
	}
}

var imageExtensions = map[string]string{"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp"}

// Attach adds an image in base64 to the newest turn's prompt.
func (b *Builder) Attach(mediaType, encoded string) {
	extension := imageExtensions[mediaType]
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || extension == "" || len(data) == 0 {
		b.Unread()
		return
	}
	turn := b.current()
	turn.Images = append(turn.Images, agents.Image{Name: fmt.Sprintf("image-%d.%s", len(turn.Images)+1, extension), Data: data})
}

// Between returns the text from the first start to the last end after it, or "".
func Between(text, start, end string) string {
	_, rest, _ := strings.Cut(text, start)
	return rest[:max(strings.LastIndex(rest, end), 0)]
}
