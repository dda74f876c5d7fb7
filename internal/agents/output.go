package agents

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
)

// MaxOutput is how much of a call's output is kept. No CLI gives its model as much as a quarter of that.
const MaxOutput = 512 << 10

// ClipOutput keeps the start and the end of an output that is over MaxOutput, with a line between them that says how much is cut.
func ClipOutput(output string) string {
	if len(output) <= MaxOutput {
		return output
	}
	const half = MaxOutput/2 - 32 // This leaves room for the line between the halves.
	start, end := chat.Head(output, half), chat.Tail(output, half)
	return fmt.Sprintf("%s\n[… %d bytes cut …]\n%s", start, len(output)-len(start)-len(end), end)
}

// Input makes a chat.Tool's Input from a call's arguments. It is empty if each
// of them is unset or among those shown, which the Tool's other fields hold.
func Input(arguments json.RawMessage, shown ...string) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal(arguments, &fields) != nil {
		return string(arguments)
	}
	addsSomething := slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(key string) bool {
		unset := len(shown) > 0 && slices.Contains([]string{"null", "false", `""`}, string(fields[key]))
		return !unset && !slices.Contains(shown, key)
	})
	if !addsSomething {
		return ""
	}
	// A CLI may order the keys in one way on its wire, and in another in its files.
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(fields) // What has just been decoded always encodes.
	return strings.TrimSuffix(text.String(), "\n")
}

// Lines makes a chat.Tool's Lines from a read's first line and number of lines. Zero means that it was not given.
func Lines(first, count int) string {
	switch {
	case count > 0:
		return fmt.Sprintf("%d-%d", max(first, 1), max(first, 1)+count-1)
	case first > 1:
		return strconv.Itoa(first) + "-"
	default:
		return ""
	}
}
