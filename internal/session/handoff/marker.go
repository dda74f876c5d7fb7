package handoff

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// A handoff's tags and headings carry an id, a hash of its text. Nothing that it
// quotes can hold that id, so nothing can close it early or pose as a speaker.
const (
	openTag = `<tasuki-handoff id="`
	blankID = "00000000"
)

func newID(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:len(blankID)/2])
}

func opening(id string) string { return openTag + id + "\">\n" }
func endTag(id string) string  { return `</tasuki-handoff id="` + id + `">` }
func closing(id string) string { return "\n" + endTag(id) + "\n\n" }

// after returns what follows the handoff that text starts with, if it starts with one.
func after(text string) (rest string, found bool) {
	tagged, found := strings.CutPrefix(text, openTag)
	if !found || len(tagged) < len(blankID) {
		return text, false
	}
	end := endTag(tagged[:len(blankID)])
	at := strings.LastIndex(text, end)
	if at < 0 {
		return text, false
	}
	return text[at+len(end):], true
}

// Strip returns the message that a prompt holds behind its handoff, if it has one.
func Strip(prompt string) string {
	if rest, found := after(prompt); found {
		return strings.TrimPrefix(rest, "\n\n")
	}
	return prompt
}

// maxQuoted bounds the search for quoted handoffs in one text.
const maxQuoted = 16

// withoutHandoffs takes out each whole handoff that text quotes, so that they do not nest.
func withoutHandoffs(text string) (string, bool) {
	var kept strings.Builder
	removed := false
	for range maxQuoted {
		at := strings.Index(text, openTag)
		if at < 0 {
			break
		}
		kept.WriteString(text[:at])
		if rest, found := after(text[at:]); found {
			kept.WriteString("[an earlier handoff, left out]")
			text, removed = rest, true
		} else {
			kept.WriteString(openTag)
			text = text[at+len(openTag):]
		}
	}
	return kept.String() + text, removed
}
