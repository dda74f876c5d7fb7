package handoff

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"tasuki/internal/chat"
)

// A handoff's tags and headings carry an id that is nowhere in what it quotes,
// so nothing can close it early or pose as a speaker.
const (
	tagName = `tasuki-handoff id="`
	openTag = "<" + tagName
	blankID = "00000000"
)

func newID(text string) string {
	for sum := sha256.Sum256([]byte(text)); ; sum = sha256.Sum256(sum[:]) {
		if id := hex.EncodeToString(sum[:len(blankID)/2]); !strings.Contains(text, id) {
			return id
		}
	}
}

func opening(id string) string { return openTag + id + "\">\n" }
func endTag(id string) string  { return "</" + tagName + id + `">` }
func closing(id string) string { return "\n" + endTag(id) + "\n\n" }

// Opens reports whether text starts as a handoff does, as a title cut from a prompt may.
func Opens(text string) bool { return strings.HasPrefix(text, openTag) }

// Strip returns the message that a prompt holds behind its handoff, if it has one.
func Strip(prompt string) string {
	if tagged, found := strings.CutPrefix(prompt, openTag); found {
		if _, message, found := strings.Cut(tagged, endTag(chat.Head(tagged, len(blankID)))); found {
			return strings.TrimPrefix(message, "\n\n")
		}
	}
	return prompt
}

// withoutHandoffs takes out each whole handoff that text quotes, so that they do not nest.
func withoutHandoffs(text string) string {
	var kept strings.Builder
	opened := map[string]int{} // It says where each id's opening tag is.
	done := 0                  // The text before this is dealt with.
	for next := 0; ; {
		at := strings.Index(text[next:], tagName)
		if at < 0 {
			break
		}
		at, next = next+at, next+at+len(tagName)
		id := chat.Head(text[next:], len(blankID))
		switch from, open := opened[id]; {
		case strings.HasSuffix(text[:at], "<"):
			opened[id] = at - len("<")
		case open && from >= done && strings.HasPrefix(text[at-len("</"):], endTag(id)):
			kept.WriteString(text[done:from] + "[an earlier handoff, left out]")
			done = next + len(id) + len(`">`)
		}
	}
	if done == 0 {
		return text
	}
	return kept.String() + text[done:]
}
