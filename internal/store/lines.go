package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"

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

func decode(line []byte, start int64) entry {
	e := entry{start: start, end: start + int64(len(line)), torn: !bytes.HasSuffix(line, []byte("\n"))}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark)))
	if bytes.IndexByte(line, 0) >= 0 { // a power cut leaves NULs for blocks that never reached the disk
		line = bytes.TrimRight(line, "\x00")
		line, e.damaged = line[bytes.LastIndexByte(line, 0)+1:], true
	}
	if len(line) > 0 && (json.Unmarshal(line, &e.Record) != nil || !e.known()) {
		// A record that we cannot use still takes up its seq, which a later release may know it by.
		if e.Seq < 0 || e.Seq > maxSeq || e.Type == chat.RecordState {
			e.Seq = 0
		}
		e.Record, e.damaged = chat.Record{V: e.V, Seq: e.Seq}, true
	}
	return e
}

// forward yields the lines that lie between two offsets.
func (s *source) forward(start, end int64, buffer int) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		reader := bufio.NewReaderSize(io.NewSectionReader(s, start, end-start), buffer)
		for start < end {
			line, err := reader.ReadBytes('\n')
			if err != nil && !errors.Is(err, io.EOF) {
				yield(entry{}, err)
				return
			}
			if !yield(decode(line, start), nil) {
				return
			}
			start += int64(len(line))
		}
	}
}

// backward yields the lines before an offset, last first.
func (s *source) backward(end int64) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		var data []byte // the bytes from start on that have not been yielded
		for start, step := end, firstRead; start > 0 || len(data) > 0; {
			cut := bytes.LastIndexByte(data[:max(len(data)-1, 0)], '\n') + 1
			if cut > 0 || start == 0 {
				if !yield(decode(data[cut:], start+int64(cut)), nil) {
					return
				}
				data = data[:cut]
				continue
			}
			n := min(int64(max(step, len(data))), start)
			start, step = start-n, min(step*4, streamRead)
			data = append(make([]byte, n, int(n)+len(data)), data...)
			if _, err := s.ReadAt(data[:n], start); err != nil {
				yield(entry{}, err)
				return
			}
		}
	}
}

// A sieve takes entries in order and drops those whose seq is a repeat. It looks
// one entry ahead, or a seq that damage has raised would hide all that follow it.
type sieve struct {
	last int64
	held entry
}

// next takes an entry, and gives back the one before it. Give it a zero entry to finish.
func (s *sieve) next(after entry) entry {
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
