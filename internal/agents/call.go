package agents

import (
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/chat"
)

// Absolute leaves ".." in place, since after a symbolic link it cannot be undone by reading.
func Absolute(dir, path string) string {
	switch {
	case filepath.IsAbs(path), filepath.VolumeName(path) != "": // C:x is somewhere on C, and not in dir.
	case path != "" && os.IsPathSeparator(path[0]): // On Windows it begins at the root of dir's drive.
		path = filepath.VolumeName(dir) + path
	default:
		path = dir + string(filepath.Separator) + path
	}
	if strings.Contains(path, "..") {
		return path
	}
	return filepath.Clean(path)
}

// ExpandHome replaces a leading "~" with the home folder.
func ExpandHome(home, path string) string {
	if home != "" && (path == "~" || strings.HasPrefix(path, "~") && os.IsPathSeparator(path[1])) {
		return home + path[1:]
	}
	return path
}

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
	_ = json.Unmarshal(arguments, &fields) // arguments that are no object name nothing
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		values := make([]string, 1)
		if json.Unmarshal(fields[key], &values[0]) != nil && json.Unmarshal(fields[key], &values) != nil {
			continue
		}
		key = strings.ToLower(key)
		if key == "command" || key == "cmd" {
			request.Command, request.Dir = strings.Join(values, " "), dir
			continue
		}
		for _, value := range values {
			if path := strings.TrimPrefix(value, "file://"); path != value || isPathArgument(key, value) {
				request.Paths = append(request.Paths, Absolute(dir, ExpandHome(home, path)))
			}
		}
	}
	return request
}

func isPathArgument(key, value string) bool {
	const longestPath = 4096
	if value == "" || len(value) > longestPath || strings.Contains(value, "\n") || strings.Contains(value, "://") {
		return false
	}
	words := []string{"path", "file", "dir", "folder", "cwd", "image", "source", "dest"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
}
