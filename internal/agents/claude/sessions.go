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
	maxFolderName = 200      // beyond it, the CLI cuts the name and adds a hash
	titleTail     = 64 << 10 // the CLI keeps a session's title within this much of the end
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

// findTranscript returns "" if there is none. That of a session which has moved is still filed under its first folder.
func findTranscript(projects, dir, id string) string {
	if uuid.Validate(id) != nil {
		return ""
	}
	names := []string{folderName(dir)}
	entries, _ := os.ReadDir(projects) // without it there is no transcript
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

// folders returns those that may hold a project's transcripts.
func (a agent) folders(dir string) (found []string, err error) {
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
	folders, err := a.folders(dir)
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
		if session, found := summarize(ctx, path); found && fspath.Canonical(session.Dir) == fspath.Canonical(dir) {
			session.ID, session.Dir = id, dir
			sessions = append(sessions, session)
		}
	}
	slices.SortFunc(sessions, func(a, b agents.NativeSession) int {
		return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID))
	})
	return sessions, ctx.Err()
}

// summarize reads a transcript as far as its first prompt, and its end.
func summarize(ctx context.Context, path string) (session agents.NativeSession, found bool) {
	info, err := os.Stat(path)
	if err != nil {
		return session, false
	}
	var prompt, named, generated string
	reading, stop := context.WithCancel(ctx)
	defer stop()
	// If it cannot be read, no prompt is found.
	_ = native.Span{Path: path}.Read(reading, func(line native.Line) {
		var r row
		if found || !parse(line, &r) || r.Sidechain {
			return
		}
		session.Dir = cmp.Or(session.Dir, r.Dir)
		if text, voice := r.prompt(); voice == voiceTyped || voice == voiceSteer {
			prompt, found = text, true
			stop()
		}
	}, func() {})
	native.Span{Path: path, From: max(info.Size()-titleTail, 0)}.Skim(func(line native.Line) {
		named, generated = cmp.Or(line.Get("customTitle").Str, named), cmp.Or(line.Get("aiTitle").Str, generated)
	})
	session.Title = chat.TitleOf(cmp.Or(named, generated, prompt))
	session.Updated = info.ModTime()
	return session, found
}
