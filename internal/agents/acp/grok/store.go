package grok

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/native"
)

// Grok keeps a session in HOME/sessions/PROJECT/ID. Reading it there needs no
// launch, which would write to the store and go to the network.
const (
	sessionsFolder = "sessions"
	transcriptFile = "updates.jsonl"      // It has what Grok's own client shows.
	historyFile    = "chat_history.jsonl" // It has what the model gets.
)

type summary struct {
	Info     struct{ Cwd string }
	Title    string    `json:"generated_title"`
	Summary  string    `json:"session_summary"`
	Updated  time.Time `json:"updated_at"`
	Messages int       `json:"num_messages"`
	Kind     string    `json:"session_kind"`
	Agent    string    `json:"agent_name"`
}

// An entry is one line of a transcript.
type entry struct {
	Timestamp int64
	Params    notification
}

// readSummary returns the zero summary for a folder that is no session.
func readSummary(folder string) (s summary) {
	if data, err := os.ReadFile(fileIn(folder, "summary.json")); err == nil {
		_ = jsonrpc.Decode(data, &s) // A damaged one is no session either.
	}
	return s
}

// sessionFolder returns "" if no project has the session.
func sessionFolder(home, id string) string {
	projects, _ := os.ReadDir(filepath.Join(home, sessionsFolder))
	for _, project := range projects {
		folder := filepath.Join(home, sessionsFolder, project.Name(), id)
		if _, err := os.Stat(folder); err == nil && filepath.Base(folder) == id {
			return folder
		}
	}
	return ""
}

// projectOf reads the path that a project's folder stands for. One too long to be its name is in a file.
func projectOf(folder string) string {
	if path, err := os.ReadFile(filepath.Join(folder, ".cwd")); err == nil {
		return strings.TrimSpace(string(path))
	}
	path, _ := url.PathUnescape(filepath.Base(folder))
	return path
}

func (a agent) Sessions(ctx context.Context, dir string) ([]agents.NativeSession, error) {
	root := filepath.Join(a.home(), sessionsFolder)
	projects, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	resolved, _ := filepath.EvalSymlinks(dir)
	var sessions []agents.NativeSession
	for _, project := range projects {
		folder := filepath.Join(root, project.Name())
		if path := projectOf(folder); path != dir && (path != resolved || path == "") {
			continue
		}
		ids, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			s := readSummary(filepath.Join(folder, id.Name()))
			if s.Messages > 0 && !strings.HasPrefix(s.Kind, "subagent") && s.Agent != readOnly.Name {
				sessions = append(sessions, agents.NativeSession{ID: id.Name(), Dir: s.Info.Cwd, Title: cmp.Or(s.Title, s.Summary), Updated: s.Updated})
			}
		}
	}
	slices.SortFunc(sessions, func(a, b agents.NativeSession) int { return b.Updated.Compare(a.Updated) })
	return sessions, ctx.Err()
}

// commandBody returns what Grok has added to a command in a line of the model's history, or put in its place.
func commandBody(typed string, line native.Line) string {
	text := line.Get(`content.#(type=="text").text`).Str
	if _, skill, found := strings.Cut(text, "</skills_referenced>\n"); found {
		_, skill, _ = strings.Cut(skill, "\">\n")
		return strings.TrimSpace(skill[:max(strings.LastIndex(skill, "</skill>"), 0)])
	}
	if strings.Contains(text, typed) {
		return ""
	}
	return text
}

// fileIn returns a file of a session's folder. Without a folder it returns "", since
// the name alone would lead to the working folder, which may be an untrusted project.
func fileIn(folder, name string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, name)
}
