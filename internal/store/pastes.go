package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tasuki/internal/chat"
)

// maxInline is the size in bytes of the largest paste that is written out with each save.
const maxInline = 4 << 10

// A storedSegment is a segment whose text, if it is a large paste, is in a file of its own.
type storedSegment struct {
	chat.Segment
	File string `json:"file,omitempty"`
}

// pasteFiles keeps large pastes in a folder, named by their content, so that each is written once.
type pasteFiles struct {
	disk   *disk
	folder string
	names  map[string]string // by text, so that each is hashed once too
}

func newPasteFiles(d *disk, folder string) pasteFiles {
	return pasteFiles{disk: d, folder: folder, names: map[string]string{}}
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func (p pasteFiles) pack(segments []chat.Segment) ([]storedSegment, error) {
	stored := make([]storedSegment, len(segments))
	for i, s := range segments {
		stored[i].Segment = s
		if s.Kind != chat.SegmentPaste || len(s.Text) <= maxInline {
			continue
		}
		name, known := p.names[s.Text]
		if !known {
			name = digest([]byte(s.Text))
			p.names[s.Text] = name
		}
		path := filepath.Join(p.folder, name)
		if info, err := os.Lstat(path); err != nil || info.Size() != int64(len(s.Text)) {
			if err := p.disk.replace(path, strings.NewReader(s.Text)); err != nil {
				return nil, err
			}
		}
		stored[i].Text, stored[i].File = "", name
	}
	return stored, nil
}

// unpack leaves out a paste whose file is gone, and then whole is false.
func (p pasteFiles) unpack(stored []storedSegment) (segments []chat.Segment, whole bool, err error) {
	whole = true
	for _, s := range stored {
		if s.File != "" {
			data, err := p.disk.read(filepath.Join(p.folder, filepath.Base(s.File)))
			if errors.Is(err, ErrMissing) {
				whole = false
				continue
			} else if err != nil {
				return nil, false, err
			}
			s.Text = string(data)
		}
		segments = append(segments, s.Segment)
	}
	return segments, whole, nil
}

// sweep removes the files that none of the messages needs.
func (p pasteFiles) sweep(messages [][]storedSegment) error {
	needed := map[string]bool{}
	for _, message := range messages {
		for _, s := range message {
			needed[s.File] = true
		}
	}
	for text, name := range p.names {
		if !needed[name] {
			delete(p.names, text)
		}
	}
	files, err := os.ReadDir(p.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, file := range files {
		if !needed[file.Name()] {
			err = errors.Join(err, os.Remove(filepath.Join(p.folder, file.Name())))
		}
	}
	return err
}
