package claude

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

const (
	maxFolderName = 200      // The CLI cuts a longer name, and adds a hash.
	titleTail     = 64 << 10 // The CLI keeps a session's title within this many bytes of the file's end.
)

// folderName is the name under which the CLI files a project's transcripts. Projects can share one.
func folderName(dir string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(fspath.Canonical(dir))) {
		if 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	return string(name)
}

// findTranscript returns the path of a session's transcript, or "" if there is none. It looks in
// every project's folder, since a session that has moved is still filed under its first one.
func findTranscript(projects, dir, id string) string {
	if uuid.Validate(id) != nil {
		return ""
	}
	names := []string{folderName(dir)}
	entries, _ := os.ReadDir(projects) // Without this folder there is no transcript.
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, name := range names {
		path := filepath.Join(projects, name, id+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// transcriptFolders returns the folders that may hold a project's transcripts.
func (a agent) transcriptFolders(dir string) (found []string, err error) {
	name := folderName(dir)
	if len(name) <= maxFolderName {
		return []string{a.store("projects", name)}, nil
	}
	entries, err := readDir(a.store("projects"))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name[:maxFolderName]) {
			found = append(found, a.store("projects", entry.Name()))
		}
	}
	return found, err
}

// readDir takes a missing folder for an empty one.
func readDir(dir string) ([]os.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// transcripts returns the paths of what may be a project's transcripts, by session id.
func (a agent) transcripts(dir string) (map[string]string, error) {
	folders, err := a.transcriptFolders(dir)
	paths := map[string]string{}
	for _, folder := range folders {
		entries, failure := readDir(folder)
		err = errors.Join(err, failure)
		for _, entry := range entries {
			if id, found := strings.CutSuffix(entry.Name(), ".jsonl"); found && uuid.Validate(id) == nil {
				paths[id] = filepath.Join(folder, entry.Name())
			}
		}
	}
	return paths, err
}

func (a agent) Sessions(ctx context.Context, dir string) ([]agents.NativeSession, error) {
	paths, err := a.transcripts(dir)
	if err != nil {
		return nil, err
	}
	var sessions []agents.NativeSession
	for id, path := range paths {
		// One transcript that cannot be read does not hide the others.
		session, found := summarize(ctx, path)
		if found && fspath.Canonical(session.Dir) == fspath.Canonical(dir) {
			session.ID, session.Dir = id, dir
			sessions = append(sessions, session)
		}
	}
	slices.SortFunc(sessions, func(a, b agents.NativeSession) int {
		return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID))
	})
	return sessions, ctx.Err()
}

// summarize describes a transcript from its start and its end. It reports false if there is no prompt in it.
func summarize(ctx context.Context, path string) (session agents.NativeSession, found bool) {
	info, err := os.Stat(path)
	if err != nil {
		return session, false
	}
	prompt, dir, found := firstPrompt(ctx, path)
	var named, generated string
	native.Span{Path: path, From: max(info.Size()-titleTail, 0)}.Skim(func(line native.Line) {
		named = cmp.Or(line.Get("customTitle").Str, named)
		generated = cmp.Or(line.Get("aiTitle").Str, generated)
	})
	return agents.NativeSession{Dir: dir, Title: chat.TitleOf(cmp.Or(named, generated, prompt)), Updated: info.ModTime()}, found
}

// firstPrompt returns the user's first message in a transcript, and the folder that the session began in.
func firstPrompt(ctx context.Context, path string) (prompt, dir string, found bool) {
	for line, err := range (native.Span{Path: path}).Records(ctx, func() {}) {
		var r row
		if err != nil || !parse(line, &r) || r.Sidechain {
			continue
		}
		dir = cmp.Or(dir, r.Dir)
		if text, kind := r.prompt(); kind == promptTyped || kind == promptSteer {
			return text, dir, true
		}
	}
	return "", dir, false
}
