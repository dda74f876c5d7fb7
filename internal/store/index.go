package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"tasuki/internal/chat"
)

// indexFile, in a session's folder, is a line of JSON and then the words that a search looks in.
// Only a search writes it, and it holds nothing that the journal does not.
const indexFile = "words"

// oldIndexFile, in the data folder, had the words of all sessions.
const oldIndexFile = "index-v1.db"

func (s *Store) removeOldIndex() {
	for _, suffix := range []string{"", "-journal", ".lock"} {
		_ = os.Remove(filepath.Join(s.dir, oldIndexFile+suffix)) // It is seldom there.
	}
}

// An index is a session's words.
type index struct {
	Size, Updated int64  // the journal's; Size is 0 for an index that is never up to date
	Undone        string // the spans that were left out
	// The words of the newest exchange, and the title, may change. They begin at Settled.
	Exchange int64
	Settled  int
	Sum      uint32
	words    []byte
}

// readIndex takes a file that is missing or damaged for an empty one.
func (f *Folder) readIndex() (x index) {
	data, _ := f.store.disk.read(f.Path(indexFile))
	header, words, _ := bytes.Cut(data, []byte("\n"))
	if json.Unmarshal(header, &x) != nil || x.Sum != crc32.ChecksumIEEE(words) || x.Settled < 0 || x.Settled > len(words) {
		return index{}
	}
	x.words = words
	return x
}

// words returns the session's words, and first indexes what has followed the last search.
func (f *Folder) words(ctx context.Context, l listing) ([]byte, error) {
	x := f.readIndex()
	if x.Size > 0 && x.Size == l.size && x.Updated == l.updated.UnixNano() {
		return x.words, nil
	}
	outline, err := f.Outline()
	if IsUnreadable(err) {
		return nil, err
	} else if err != nil { // It has only a draft.
		var list wordList
		list.add(f.title(&chat.State{}))
		return list.text, nil
	}
	defer outline.Close()
	if undone := fmt.Sprint(outline.State.Undone); undone != x.Undone || l.size < x.Size {
		x = index{Undone: undone}
	}
	if err := x.catchUp(ctx, outline, f.title(&outline.State)); err != nil {
		return nil, err
	}
	x.Size, x.Updated = l.size, l.updated.UnixNano()
	if outline.State.Title == "" || ctx.Err() != nil { // A draft's title changes while the journal does not.
		x.Size = 0
	}
	f.writeIndex(x)
	return x.words, nil
}

// catchUp reads the journal from the index's newest exchange on. If ctx ends, it stops at a message.
func (x *index) catchUp(ctx context.Context, outline *Outline, title string) error {
	var items []chat.Item
	for item, err := range outline.Backward() {
		if err != nil {
			return err
		}
		if item.ID < x.Exchange {
			break
		}
		if item.Type == chat.RecordUserInput || item.Type == chat.RecordReply || item.Type == chat.RecordOpinion {
			items = append(items, item)
		}
	}
	list := wordList{text: x.words[:x.Settled]}
	for _, item := range slices.Backward(items) {
		b, err := item.Read()
		if err != nil {
			return err
		}
		if b.OpensExchange() {
			x.Exchange, x.Settled = b.ID, len(list.text)
			if ctx.Err() != nil {
				break
			}
		}
		list.add(chat.Flatten(b.Segments))
		list.add(b.Question)
		list.add(b.Text)
	}
	list.add(title)
	x.words = list.text
	return nil
}

// writeIndex gives up on any failure, which only costs the next search time.
func (f *Folder) writeIndex(x index) {
	x.Sum = crc32.ChecksumIEEE(x.words)
	header, _ := json.Marshal(x)
	temp := f.Path(indexFile + "." + rand.Text())
	if os.WriteFile(temp, slices.Concat(header, []byte("\n"), x.words), fileMode) != nil || os.Rename(temp, f.Path(indexFile)) != nil {
		_ = os.Remove(temp)
	}
}
