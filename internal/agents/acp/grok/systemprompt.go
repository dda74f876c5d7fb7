package grok

import (
	"bufio"
	"context"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// What tasuki adds to the system prompt stands between these.
const (
	additionStart = "\n\n<tasuki_setup>\n"
	additionEnd   = "\n</tasuki_setup>"
)

// promptAddition returns what tasuki adds to the system prompt: the kit's
// instructions, and the other folders, which Grok has no setting for.
func promptAddition(opts agents.Options) string {
	text := kit.Instructions(opts.Kit)
	if len(opts.Folders) > 0 {
		text += "\n\nThese folders are a part of the workspace too:\n" + strings.Join(opts.Folders, "\n")
	}
	if text == "" {
		return ""
	}
	return additionStart + strings.TrimSpace(text) + additionEnd
}

// updateSystemPrompt replaces the whole system prompt if our part has changed. Grok has a way
// to add rules to it, but keeps a session's first ones for good, and drops them with a change of model.
func (r *run) updateSystemPrompt(ctx context.Context, always bool) {
	current := systemPrompt(sessionFolder(r.home, r.ID))
	own, _, _ := strings.Cut(current, additionStart)
	meta := r.meta
	meta.SystemPrompt = own + r.promptAddition
	if meta.SystemPrompt == current && !always {
		return
	}
	err := os.ErrNotExist
	if own != "" {
		err = r.Reopen(ctx, meta)
	}
	if err != nil {
		r.Lock()
		defer r.Unlock()
		r.Note(chat.Notice{Kind: chat.NoticeFromAgent, Detail: i18n.KitNotGiven.F(err)})
	}
}

// modelChanged adds to the new model's system prompt, which Grok has stored once it has answered a resume.
func (r *run) modelChanged() {
	if r.promptAddition != "" {
		_ = r.Reopen(context.Background(), r.meta) // Without it, the earlier model's prompt is used.
		r.updateSystemPrompt(context.Background(), true)
	}
}

func systemPrompt(folder string) string {
	if file, err := os.Open(fileIn(folder, historyFile)); err == nil {
		defer file.Close()
		first, _ := bufio.NewReader(file).ReadString('\n') // A torn line has no content.
		if line := gjson.Parse(first); line.Get("type").Str == "system" && gjson.Valid(first) {
			return line.Get("content").Str
		}
	}
	text, _ := agents.ReadText(fileIn(folder, "system_prompt.txt"), 1<<22)
	return text
}
