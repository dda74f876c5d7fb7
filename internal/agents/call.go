package agents

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// ShellQuote makes one word of a POSIX shell.
func ShellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Host returns the host of a URL in lower case, chat.UnknownHost if that is not clear, or "" for no URL.
func Host(address string) string {
	if address == "" {
		return ""
	}
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Hostname() == "" {
		return chat.UnknownHost
	}
	return strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
}

// ToolRequest describes a call of a tool that tasuki does not know. The names of
// its arguments are all that tells which of them is a path or a command.
func ToolRequest(name string, arguments json.RawMessage, dir, home string) chat.Request {
	request := chat.Request{Kind: chat.RequestTool, Name: name, Detail: string(arguments)}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(arguments, &fields) // Arguments that are not an object name nothing.
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		values, isText := stringsOf(fields[key])
		if !isText {
			continue
		}
		key = strings.ToLower(key)
		if key == "command" || key == "cmd" {
			request.Command, request.Dir = strings.Join(values, " "), dir
			continue
		}
		for _, value := range values {
			if path, isURL := strings.CutPrefix(value, "file://"); isURL || isPathArgument(key, value) {
				request.Paths = append(request.Paths, fspath.Absolute(dir, fspath.ExpandHome(home, path)))
			}
		}
	}
	return request
}

// stringsOf decodes an argument that is a string or a list of them.
func stringsOf(argument json.RawMessage) (values []string, ok bool) {
	var one string
	if json.Unmarshal(argument, &one) == nil {
		return []string{one}, true
	}
	err := json.Unmarshal(argument, &values)
	return values, err == nil
}

func isPathArgument(key, value string) bool {
	const longestPath = 4096
	if value == "" || len(value) > longestPath || strings.Contains(value, "\n") || strings.Contains(value, "://") {
		return false
	}
	words := []string{"path", "file", "dir", "folder", "cwd", "image", "source", "dest"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
}
