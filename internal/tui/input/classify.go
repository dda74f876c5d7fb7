package input

import (
	"bytes"
	"strings"
)

const (
	// maxTyped is the most bytes that typing brings in one read.
	maxTyped = 64
	// longBurst is the size from which text in one read is a paste, even on one line.
	longBurst = 1000
	// maxKeyCode is the length of the longest key code that decodeKeys knows.
	maxKeyCode = 16
	lineBreaks = "\r\n"
)

// looksTyped reports whether a read could be a key or two rather than part of a paste.
func looksTyped(read []byte) bool {
	return len(read) <= maxTyped && (len(read) == 1 || !bytes.ContainsAny(read, lineBreaks))
}

// isInterrupt reports whether a read is Ctrl+C: plain, under modifyOtherKeys, or as
// Kitty sends it, where C is the key or its base key.
func isInterrupt(read []byte) bool {
	key := string(read)
	if codes, found := strings.CutSuffix(key, ";5u"); found {
		return codes == "\x1b[99" || strings.HasPrefix(codes, "\x1b[99:") || strings.HasSuffix(codes, "::99")
	}
	return key == "\x03" || key == "\x1b[27;5;99~"
}

// startsBurst reports whether a read with no markers may be the start of a paste.
func startsBurst(read []byte) bool {
	long := len(read) >= longBurst
	if long && bytes.ContainsRune(read, '\r') && read[0] != '\x1b' { // Whatever controls it holds, no keyboard sent this.
		return true
	}
	endsALine := bytes.ContainsAny(bytes.TrimLeft(read, lineBreaks), lineBreaks)
	return (long || endsALine) && isText(read)
}

// hasLines reports whether data has text on both sides of a line break.
func hasLines(data []byte) bool {
	return bytes.ContainsAny(bytes.Trim(data, lineBreaks), lineBreaks)
}

// isText reports whether data has no editing key or terminal report in it. Colour codes are text.
func isText(data []byte) bool {
	for i, b := range data {
		if b >= ' ' && b != '\x7f' {
			continue
		}
		if rest, isCSI := bytes.CutPrefix(data[i:], []byte("\x1b[")); isCSI {
			rest = bytes.TrimLeft(rest, "0123456789;:")
			if len(rest) > 0 && rest[0] != 'm' && rest[0] != 'K' {
				return false
			}
		} else if !strings.ContainsRune("\t\f\r\n", rune(b)) {
			return false
		}
	}
	return true
}

// decodeKeys turns Enter and Tab back into characters where a terminal or tmux
// has put their key codes inside a paste.
func decodeKeys(text string) string {
	if !strings.Contains(text, "\x1b[") {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for {
		before, rest, found := strings.Cut(text, "\x1b[")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		head := rest[:min(len(rest), maxKeyCode)]
		code := head[:strings.IndexAny(head, "u~")+1]
		if char, ok := keyChar(code); ok {
			out.WriteString(char)
			text = rest[len(code):]
		} else {
			out.WriteString("\x1b[")
			text = rest
		}
	}
}

// keyChar returns the line break or tab that a key code stands for. The code is Kitty's
// "key;modifiers:event u" or xterm's "27;modifiers;key~", without the ESC [ in front.
func keyChar(code string) (char string, ok bool) {
	var key, modifiers string
	if params, isKitty := strings.CutSuffix(code, "u"); isKitty {
		key, modifiers, _ = strings.Cut(params, ";")
		key, _, _ = strings.Cut(key, ":") // The alternate keys follow.
	} else if params, isXterm := strings.CutPrefix(code, "27;"); isXterm {
		modifiers, key, _ = strings.Cut(strings.TrimSuffix(params, "~"), ";")
	}
	if strings.Trim(modifiers, "0123456789:") != "" {
		return "", false
	}
	modifiers, event, _ := strings.Cut(modifiers, ":")
	switch ctrl := modifiers == "5"; {
	case key == "13", key == "57414", ctrl && key == "109": // These are Enter, the keypad's Enter and Ctrl+M.
		char = "\r"
	case key == "10", ctrl && key == "106":
		char = "\n"
	case key == "9", ctrl && key == "105":
		char = "\t"
	default:
		return "", false
	}
	if event == "3" { // The key was released, which adds no character.
		return "", true
	}
	return char, true
}
