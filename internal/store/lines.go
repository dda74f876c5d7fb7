package store

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"tasuki/internal/chat"
)

// Version is the journal format that this release writes.
const Version = 1

const (
	firstRead  = 4 << 10 // enough for most tails back to their state record
	streamRead = 256 << 10

	maxSeq = 1 << 53 // the most that every JSON reader holds exactly
)

// An entry is one line of a journal, decoded.
type entry struct {
	chat.Record       // Seq is 0 if the line holds no record, and Type is "" if it is of no use to us
	start, end  int64 // end is just past the newline
	torn        bool  // it has no newline
	damaged     bool
}

func (e entry) known() bool { return e.V > 0 && e.Seq > 0 && e.Seq <= maxSeq && e.Usable() }

// Decoding is most of the cost of reading a journal, and version 2 of the JSON package takes half as long over it.
// These options have it read all that version 1 writes and reads.
var decoding = json.JoinOptions(
	jsonv1.FormatDurationAsNano(true), json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
)

func decode(data []byte, start int64) entry {
	e := entry{start: start, end: start + int64(len(data)), torn: !bytes.HasSuffix(data, []byte("\n"))}
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte(byteOrderMark)))
	if bytes.IndexByte(data, 0) >= 0 { // A power cut leaves NULs for blocks that never reached the disk.
		data = bytes.TrimRight(data, "\x00")
		data, e.damaged = data[bytes.LastIndexByte(data, 0)+1:], true
	}
	if len(data) > 0 && (json.Unmarshal(data, &e.Record, decoding) != nil || !e.known()) {
		if !jsontext.Value(data).IsValid(decoding) { // What was decoded before the damage counts for nothing.
			e.Record = chat.Record{}
		}
		// A record that we cannot use still takes up its seq, which a later release may know it by.
		if e.Seq < 0 || e.Seq > maxSeq || e.Type == chat.RecordState {
			e.Seq = 0
		}
		e.Record, e.damaged = chat.Record{V: e.V, Seq: e.Seq}, true
	}
	return e
}

// linesFrom yields the lines between two offsets. Of one that is larger than the buffer, it holds only the head.
func (s *source) linesFrom(start, end int64, buffer int) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		reader := bufio.NewReaderSize(io.NewSectionReader(s, start, end-start), max(buffer, headSize))
		for start < end {
			data, err := reader.ReadSlice('\n')
			l := line{start, start + int64(len(data)), data}
			if errors.Is(err, bufio.ErrBufferFull) {
				l.data = bytes.Clone(data[:headSize])
			}
			for errors.Is(err, bufio.ErrBufferFull) {
				data, err = reader.ReadSlice('\n')
				l.end += int64(len(data))
			}
			if errors.Is(err, io.EOF) && l.end > start {
				err = nil
			}
			if !yield(l, err) || err != nil {
				return
			}
			start = l.end
		}
	}
}

// headsFrom is heads from an offset on.
func (s *source) headsFrom(start int64) iter.Seq2[entry, error] {
	return entries(s.linesFrom(start, s.info.Size(), pageBytes), s.readHead)
}

// headSize is enough of a line for the fields that say what its record is and what it refers to.
const headSize = 256

// A line is where one lies in a journal. Its data is valid until the next line is read.
type line struct {
	start, end int64
	data       []byte // all of it, or at least its first headSize bytes
}

// linesBefore yields the lines before an offset, last first, at little more than the cost of reading them.
func (s *source) linesBefore(end int64) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		var buffer []byte
		var starts []int
		for from, step := end, firstRead; from > 0; step = min(step*4, streamRead) {
			n := int(min(int64(step), from))
			from -= int64(n)
			size := int(min(end-from, int64(n+headSize)))
			buffer, starts = slices.Grow(buffer[:0], size)[:size], starts[:0]
			if _, err := s.ReadAt(buffer, from); err != nil {
				yield(line{}, err)
				return
			}
			if from == 0 {
				starts = append(starts, 0)
			}
			for at, i := 0, bytes.IndexByte(buffer[:n], '\n'); i >= 0; i = bytes.IndexByte(buffer[at:n], '\n') {
				at += i + 1
				starts = append(starts, at)
			}
			for _, at := range slices.Backward(starts) {
				start := from + int64(at)
				if start < end && !yield(line{start, end, buffer[at:min(int64(size), end-from)]}, nil) {
					return
				}
				end = start
			}
		}
	}
}

// read decodes a line, and reads the rest of it if need be.
func (s *source) read(l line) (entry, error) {
	if size := l.end - l.start; int64(len(l.data)) < size {
		l.data = make([]byte, size)
		if _, err := s.ReadAt(l.data, l.start); err != nil {
			return entry{}, err
		}
	}
	return decode(l.data, l.start), nil
}

// backward yields the records before an offset, last first.
func (s *source) backward(end int64) iter.Seq2[entry, error] {
	return entries(s.linesBefore(end), s.read)
}

// heads is backward for a reader that needs only each record's Seq, Type, Ref and Steer.
func (s *source) heads(end int64) iter.Seq2[entry, error] {
	return entries(s.linesBefore(end), s.readHead)
}

func (s *source) readHead(l line) (entry, error) {
	if r, ok := parseHead(l.data); ok {
		return entry{Record: r, start: l.start, end: l.end}, nil
	}
	return s.read(l)
}

func entries(lines iter.Seq2[line, error], read func(line) (entry, error)) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		for l, err := range lines {
			var e entry
			if err == nil {
				e, err = read(l)
			}
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// parseHead reads the first fields of a line that is spelt as the writer spells it.
func parseHead(data []byte) (r chat.Record, ok bool) {
	data = data[:min(len(data), headSize)]
	field := func(name, end string) []byte {
		rest, found := bytes.CutPrefix(data, []byte(name))
		if !found {
			return nil
		}
		at := bytes.IndexAny(rest, end)
		if at < 0 {
			return nil
		}
		data = bytes.TrimPrefix(rest[at:], []byte(`"`))
		return rest[:at]
	}
	r.Seq, _ = strconv.ParseInt(string(field(`{"v":1,"seq":`, ",")), 10, 53)
	r.V, r.Type = Version, chat.RecordType(field(`,"type":"`, `"`))
	field(`,"ts":"`, `"`)
	field(`,"id":"`, `"`)
	if ref := field(`,"ref":`, ",}"); ref != nil {
		r.Ref, _ = strconv.ParseInt(string(ref), 10, 64)
	}
	field(`,"agent":"`, `"`)
	r.Steer = bytes.HasPrefix(data, []byte(`,"steer":true`))
	cutShort := bytes.HasPrefix(data, []byte(`,"id"`)) || bytes.HasPrefix(data, []byte(`,"ref"`))
	return r, r.Seq > 0 && r.Type != "" && !cutShort
}

// An ordering takes entries in order and drops those whose seq is a repeat. It looks
// one entry ahead, or a seq that damage has raised would hide all that follow it.
type ordering struct {
	last int64
	held entry
}

// next takes an entry, and gives back the one before it. Give it a zero entry to finish.
func (s *ordering) next(after entry) entry {
	e := s.held
	s.held = after
	switch {
	case s.last < after.Seq && after.Seq < e.Seq && e.Type != chat.RecordState:
		e.Record, e.damaged = chat.Record{}, true
	case e.Seq > s.last, e.Seq == s.last && e.Type == chat.RecordState:
		s.last = e.Seq
	default:
		e.Record = chat.Record{}
	}
	return e
}

// visible reports whether callers are given the record. State records are the store's own affair.
func (e entry) visible() bool { return e.Type != "" && e.Type != chat.RecordState }
