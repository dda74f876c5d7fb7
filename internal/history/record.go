package history

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

// RecordFolder is where a session's folder has its record: the whole conversation as plain files, for any agent to read.
const RecordFolder = "record"

// progressFile, in the record, says what it was made from, so that the next update need only add to it.
const progressFile = ".progress"

type progress struct {
	Filter   string      // the version of the filter
	Undone   []chat.Span // what the journal hid
	Exchange int64       // the newest, which may have gone on since
	Size     int64       // of the journal
	Files    int
}

// A Filter is a handoff.Filter that can tell when it has changed.
type Filter interface {
	handoff.Filter
	Version() string
}

// RecordLag returns how many bytes of the journal the record has not seen.
func RecordLag(folder *store.Folder, outline *store.Outline) int64 {
	return outline.Size() - readProgress(folder.Path(RecordFolder)).Size
}

// readProgress takes a file that cannot be read for none, since the record is then made afresh.
func readProgress(dir string) (p progress) {
	data, _ := os.ReadFile(filepath.Join(dir, progressFile))
	if json.Unmarshal(data, &p) != nil {
		return progress{}
	}
	return p
}

// UpdateRecord brings a session's record up to date with its journal. It rewrites no file that is already right.
func UpdateRecord(folder *store.Folder, filter Filter) error {
	outline, err := folder.Outline()
	if err != nil {
		return err
	}
	defer outline.Close()
	files, err := openRecordFiles(folder.Path(RecordFolder))
	if err != nil {
		return err
	}
	was, now := readProgress(files.dir), progress{Filter: filter.Version(), Undone: outline.State.Undone, Size: outline.Size()}
	var from int64
	if was.Filter == now.Filter && was.Files == len(files.present) && was.Size <= now.Size {
		if was.Size == now.Size {
			return nil
		}
		from = min(was.Exchange, firstDifference(was.Undone, now.Undone))
	}
	var items []chat.Item
	for item, err := range outline.Backward() {
		if err != nil {
			return err
		}
		if item.ID < from {
			break
		}
		items = append(items, item)
	}
	w := recordWriter{files: files, filter: filter, index: files.indexBefore(from), exchange: from}
	for _, item := range slices.Backward(items) {
		if err := w.add(item); err != nil {
			return err
		}
	}
	now.Exchange = w.finish(outline.State.Todos)
	now.Files = files.removeStale(from)
	data, _ := json.Marshal(now) // It holds nothing that JSON cannot.
	files.put(progressFile, data)
	return files.err
}

// firstDifference returns the earliest record that one list hides and the other does not.
func firstDifference(a, b []chat.Span) int64 {
	first := int64(math.MaxInt64)
	for _, span := range slices.Concat(a, b) {
		if slices.Contains(a, span) != slices.Contains(b, span) {
			first = min(first, span.From)
		}
	}
	return first
}
