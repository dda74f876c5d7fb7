package history

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/session/handoff"
)

// A file of the record is small enough for one read by any of the CLIs.
const (
	pageBytes = 20_000
	pageLines = 900
)

// recordFiles is the record's folder during one update. It keeps the first error, and writes nothing after it.
type recordFiles struct {
	dir     string
	present map[string]bool // by name; true if this update has written it
	err     error
}

func openRecordFiles(dir string) (*recordFiles, error) {
	if err := os.MkdirAll(filepath.Join(dir, handoff.CallsFolder), 0o700); err != nil {
		return nil, err
	}
	f := &recordFiles{dir: dir, present: map[string]bool{}}
	for _, folder := range []string{"", handoff.CallsFolder} {
		entries, err := os.ReadDir(filepath.Join(dir, folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && entry.Name() != progressFile {
				f.present[path.Join(folder, entry.Name())] = false
			}
		}
	}
	return f, nil
}

func (f *recordFiles) put(name string, data []byte) {
	file := filepath.Join(f.dir, name)
	_, exists := f.present[name]
	f.present[name] = true
	if exists {
		if old, err := os.ReadFile(file); err == nil && bytes.Equal(old, data) {
			return
		}
	}
	if f.err == nil {
		f.err = os.WriteFile(file, data, 0o600)
	}
}

// blockOf returns the block that a file's name, or a line of the index, starts with. It is 0 if there is none.
func blockOf(name string) int64 {
	digits := name[:len(name)-len(strings.TrimLeft(name, "0123456789"))]
	id, _ := strconv.ParseInt(digits, 10, 64)
	return id
}

// removeStale removes the files from a block on that this update has not written, and returns how many are left.
func (f *recordFiles) removeStale(from int64) (left int) {
	for name, written := range f.present {
		if id := blockOf(path.Base(name)); written || id > 0 && id < from {
			left++
		} else {
			f.err = cmp.Or(f.err, os.Remove(filepath.Join(f.dir, name)))
		}
	}
	return left
}

// indexBefore returns the index's lines for the exchanges before a block.
func (f *recordFiles) indexBefore(from int64) (lines []string) {
	for page := 1; ; page++ {
		data, err := os.ReadFile(filepath.Join(f.dir, pageName(handoff.IndexFile, page)))
		if err != nil {
			return lines
		}
		for line := range strings.Lines(string(data)) {
			if id := blockOf(strings.TrimPrefix(line, "- ")); id > 0 && id < from {
				lines = append(lines, line)
			}
		}
	}
}

func pageName(name string, page int) string {
	if page == 1 {
		return name
	}
	extension := path.Ext(name)
	return strings.TrimSuffix(name, extension) + "-" + strconv.Itoa(page) + extension
}

// A pagedFile goes on in another when it is full.
type pagedFile struct {
	files       *recordFiles
	name        string
	page, lines int
	data        []byte
}

func (f *recordFiles) create(name string) *pagedFile {
	return &pagedFile{files: f, name: name, page: 1}
}

func (p *pagedFile) write(text string) {
	const room = pageBytes - 200 // the rest is for the lines that join the pages
	for line := range strings.Lines(text) {
		for line != "" {
			piece := breakLine(line, room/2)
			if len(p.data)+len(piece) > room || p.lines >= pageLines-4 {
				p.nextPage()
			}
			p.data, p.lines, line = append(p.data, piece...), p.lines+1, line[len(piece):]
		}
	}
}

// breakLine returns the start of a line that may be too long for a page, up to a space or a comma if it can.
func breakLine(line string, size int) string {
	head := chat.Head(line, size)
	if at := strings.LastIndexAny(head, " ,"); len(head) < len(line) && at > size/2 {
		return head[:at+1]
	}
	return head
}

func (p *pagedFile) nextPage() {
	next := pageName(p.name, p.page+1)
	p.data = fmt.Appendf(p.data, "\n[This goes on in %s]\n", next)
	p.close()
	p.page, p.lines = p.page+1, 0
	p.data = fmt.Appendf(p.data[:0], "[This goes on from %s]\n", pageName(p.name, p.page-1))
}

func (p *pagedFile) close() { p.files.put(pageName(p.name, p.page), p.data) }
