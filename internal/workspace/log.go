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
	turnOpened entryKind = "open"  // It has Agent, Message, Dir, and either Manifest or Failure.
	turnStep   entryKind = "step"  // It has what has changed since the turn's last entry.
	turnClosed entryKind = "close" // It has the turn's last changes, or Failure.
	undone     entryKind = "undo"  // It has what an undo or a redo changed, and Label. A redo also has Reverts.
)

// An entry is one line of a session's checkpoint log. docs/storage.md gives the format.
type entry struct {
	Ref  int64     `json:"ref"` // the journal record that began the turn, undo or redo
	Kind entryKind `json:"kind"`
	Time time.Time `json:"ts"`

	Agent    string   `json:"agent,omitempty"`
	Message  int64    `json:"message,omitempty"` // the record that began the turn's exchange
	Dir      logPath  `json:"dir,omitempty"`
	Manifest objectID `json:"manifest,omitzero"`
	Failure  string   `json:"failure,omitempty"`
	Late     bool     `json:"late,omitempty"` // the turn was closed some time after it had ended
	Label    string   `json:"label,omitempty"`
	Reverts  int64    `json:"reverts,omitempty"`

	Changes []change        `json:"changes,omitempty"`
	Found   []change        `json:"found,omitempty"`   // These files were left out until now, and are covered from here on.
	Folders []folderMode    `json:"folders,omitempty"` // These led to the changed paths before the changes.
	LeftOut []omission      `json:"left_out,omitempty"`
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
	Path    logPath `json:"path"`
	From    version `json:"from,omitzero"`
	To      version `json:"to,omitzero"`
	By      author  `json:"by,omitempty"`
	Size    int64   `json:"size,omitempty"`     // It is the size of To.
	Source  logPath `json:"source,omitempty"`   // the path that it was moved or copied from
	MovedIn bool    `json:"moved_in,omitempty"` // it is older than the change, and came from where no checkpoint looks
}

type folderMode struct {
	Path logPath     `json:"path"`
	Mode fs.FileMode `json:"mode"`
}

// An omission is a change to a path whose content no checkpoint holds.
type omission struct {
	Path   logPath         `json:"path"`
	Reason chat.OmitReason `json:"reason"`
	By     author          `json:"by,omitempty"`
	Gone   bool            `json:"gone,omitempty"`
	Size   int64           `json:"size,omitempty"` // It is the size that the path had before.
}

// A logPath is a path as the log stores it. JSON cannot hold a path that is not UTF-8, so such a path is quoted first.
type logPath string

func (n logPath) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(n)) && !strings.HasPrefix(string(n), `"`) {
		return []byte(n), nil
	}
	return strconv.AppendQuote(nil, string(n)), nil
}

func (n *logPath) UnmarshalText(text []byte) (err error) {
	path := string(text)
	if strings.HasPrefix(path, `"`) {
		path, err = strconv.Unquote(path)
	}
	*n = logPath(path)
	return err
}

// A log is a session's append-only list of what happened to its files.
type log struct {
	path    string
	backlog []byte // what could not be written yet
}

// add appends an entry. One that cannot be written is kept, and is written with the next.
func (l *log) add(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	l.backlog = append(append(l.backlog, '\n'), line...) // The newline goes first, to end a line that a kill has torn.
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

// entries decodes the lines whose Ref is at least from. It skips a line that a kill has torn.
func entries(lines [][]byte, from int64) (found []entry) {
	for _, line := range lines {
		if refOf(line) < from {
			continue
		}
		var e entry
		if err := json.Unmarshal(line, &e); err == nil {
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
