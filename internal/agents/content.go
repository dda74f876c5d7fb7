package agents

import (
	"encoding/base64"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

const maxDiff = 1 << 20

// Hunks makes a chat.FileChange's Diff from a unified diff: no file headers, and whole lines up to 1 MB.
func Hunks(diff string) string {
	if !strings.HasPrefix(diff, "@@") {
		_, rest, found := strings.Cut(diff, "\n@@")
		if !found {
			return ""
		}
		diff = "@@" + rest
	}
	if len(diff) > maxDiff {
		return strings.Clone(diff[:strings.LastIndexByte(diff[:maxDiff], '\n')+1])
	}
	return diff
}

// Change describes the edit that turns one text of a file into another.
func Change(path, before, after string) chat.FileChange {
	diff := udiff.Unified("a", "b", chat.Normalize(before), chat.Normalize(after))
	return chat.FileChange{Path: path, Diff: Hunks(diff)}
}

// Choices are the options of a question, in the form that every CLI sends them in.
type Choices []struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}

// Options returns them for a chat.Question.
func (c Choices) Options() (options []chat.Option) {
	for _, choice := range c {
		options = append(options, chat.Option{Label: choice.Label, Detail: choice.Description})
	}
	return options
}

// ReadText returns the text of an ordinary file of up to limit bytes. A path that
// an agent or a repository chose may as well lead to a pipe or a device.
func ReadText(path string, limit int64) (text string, ok bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return "", false
	}
	content, err := os.ReadFile(path)
	return string(content), err == nil
}

// ReadImage returns an image file in base64, with its media type. An error is a *chat.Notice that fails the turn.
func ReadImage(path string) (mediaType, data string, err error) {
	var content []byte
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Size() <= chat.MaxImage {
		content, err = os.ReadFile(path)
	}
	if err != nil {
		return "", "", asNotice(i18n.AgentImageUnreadable.Err(err), chat.NoticeTurnFailed)
	}
	mediaType = chat.ImageType(content)
	if mediaType == "" {
		return "", "", asNotice(i18n.AgentImageRefused.Err(path, chat.MaxImage>>20), chat.NoticeTurnFailed)
	}
	return mediaType, base64.StdEncoding.EncodeToString(content), nil
}
