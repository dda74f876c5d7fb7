package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"tasuki/internal/chat"
)

// An entryKind says what a line of the log records.
type entryKind string

const (
	turnOpened entryKind = "open"  // Agent, Message, Dir, and Manifest or Failure
	turnWentOn entryKind = "step"  // what has changed since the turn's last entry
	turnClosed entryKind = "close" // the same, or Failure
	undone     entryKind = "undo"  // what an undo or a redo changed, Label, and for a redo Reverts
)

// An entry is one line of a session's checkpoint log. docs/storage.md gives the format.
type entry struct {
	Ref  int64     `json:"ref"` // the journal record that began the turn, undo or redo
	Kind entryKind `json:"kind"`
	Time time.Time `json:"ts"`

	Agent    string   `json:"agent,omitempty"`
	Message  int64    `json:"message,omitempty"` // the record that began the turn's exchange
	Dir      name     `json:"dir,omitempty"`
	Manifest objectID `json:"manifest,omitzero"`
	Failure  string   `json:"failure,omitempty"`
	Late     bool     `json:"late,omitempty"` // the turn was closed some time after it had ended
	Label    string   `json:"label,omitempty"`
	Reverts  int64    `json:"reverts,omitempty"`

	Changes []change        `json:"changes,omitempty"`
	Found   []change        `json:"found,omitempty"`   // files that came into view as they were
	Folders []folderMode    `json:"folders,omitempty"` // those that led to the changed paths beforehand
	LeftOut []unseen        `json:"left_out,omitempty"`
	Git     []chat.GitEvent `json:"git,omitempty"`
}

func (e entry) empty() bool { return len(e.Changes)+len(e.Found)+len(e.LeftOut)+len(e.Git) == 0 }

// An author is who made a change.
type author string

const (
	bySomeoneElse author = ""
	byEdit        author = "edit"
	byCommand     author = "command"
	byUndo        author = "undo"
)

func (a author) agent() bool { return a == byEdit || a == byCommand }

// A change is one path going from one version to another.
type change struct {
	Path    name    `json:"path"`
	From    version `json:"from,omitzero"`
	To      version `json:"to,omitzero"`
	By      author  `json:"by,omitempty"`
	Size    int64   `json:"size,omitempty"`     // of To
	Source  name    `json:"source,omitempty"`   // the path that it was moved or copied from
	MovedIn bool    `json:"moved_in,omitempty"` // it is older than the change, and came from where no checkpoint looks
}

type folderMode struct {
	Path name        `json:"path"`
	Mode fs.FileMode `json:"mode"`
}

// An unseen change is one to a path whose content no checkpoint holds.
type unseen struct {
	Path   name            `json:"path"`
	Reason chat.OmitReason `json:"reason"`
	By     author          `json:"by,omitempty"`
	Gone   bool            `json:"gone,omitempty"`
	Size   int64           `json:"size,omitempty"` // before it went
}

// A name is a path. JSON cannot hold one that is not UTF-8, so that is quoted first.
type name string

func (n name) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(n)) && !strings.HasPrefix(string(n), `"`) {
		return []byte(n), nil
	}
	return strconv.AppendQuote(nil, string(n)), nil
}

func (n *name) UnmarshalText(text []byte) (err error) {
	path := string(text)
	if strings.HasPrefix(path, `"`) {
		path, err = strconv.Unquote(path)
	}
	*n = name(path)
	return err
}

// A log is a session's append-only list of what happened to its files.
type log struct {
	path    string
	backlog []byte // what could not be written yet
}

// add appends an entry. After a failure, it goes with the next one.
func (l *log) add(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	l.backlog = append(append(l.backlog, '\n'), line...) // the newline goes first, to end a line that a kill has torn
	if err := writeSynced(l.path, os.O_APPEND, l.backlog); err != nil {
		return err
	}
	l.backlog = nil
	return nil
}

func writeSynced(path string, flag int, data []byte) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	return errors.Join(err, out.Sync(), out.Close())
}

// lines returns the log's lines, each once: a backlog that was half written is there twice.
func (l *log) lines() ([][]byte, error) {
	data, err := os.ReadFile(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var lines [][]byte
	seen := map[string]bool{}
	for line := range bytes.SplitSeq(slices.Concat(data, l.backlog), []byte("\n")) {
		if len(line) > 0 && !seen[string(line)] {
			lines, seen[string(line)] = append(lines, line), true
		}
	}
	return lines, nil
}

// entries decodes those of the lines that are for a record from ref on. A torn one is skipped.
func entries(lines [][]byte, from int64) (found []entry) {
	for _, line := range lines {
		var e entry
		if refOf(line) >= from && json.Unmarshal(line, &e) == nil {
			found = append(found, e)
		}
	}
	return found
}

// refOf reads a line's first field, so that earlier turns cost no decoding.
func refOf(line []byte) int64 {
	digits, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`{"ref":`)), []byte(","))
	ref, _ := strconv.ParseInt(string(digits), 10, 64)
	return ref
}
