// Package native is what the adapters share for reading the CLIs' own session
// files: their lines of JSON, and the turns that those make up.
package native

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"iter"
	"math"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents/process"
)

// A Line is one line of a session file. Its fields can be looked at without the cost of decoding it.
type Line []byte

// Whole reports whether the line is one valid JSON object, which a CLI could read.
func (l Line) Whole() bool { return l[0] == '{' && gjson.ValidBytes(l) }

// Get returns the field at a path such as "message.role".
func (l Line) Get(path string) gjson.Result { return gjson.GetBytes(l, path) }

// Has reports whether text is anywhere in the line.
func (l Line) Has(text string) bool { return bytes.Contains(l, []byte(text)) }

// Records returns the whole records in the line, and whether anything else is in it.
// After a write that was cut short, a CLI puts its next record on the same line.
func (l Line) Records() (records []Line, torn bool) {
	for len(l) > 0 && !l.Whole() {
		start := l.lastObject()
		if start <= 0 || !l[start:].Whole() {
			l, torn = nil, true
			break
		}
		records, l = append(records, l[start:]), l[:start]
	}
	if len(l) > 0 {
		records = append(records, l)
	}
	slices.Reverse(records)
	return records, torn
}

// lastObject finds the start of the object that the line ends with, or returns -1.
func (l Line) lastObject() int {
	if !bytes.HasSuffix(l, []byte("}")) {
		return -1
	}
	depth, quoted := 0, false
	for at := len(l) - 1; at >= 0; at-- {
		switch char := l[at]; {
		case char == '"' && !l.isEscaped(at):
			quoted = !quoted
		case char == '}' && !quoted:
			depth++
		case char == '{' && !quoted:
			depth--
		}
		if depth == 0 {
			return at
		}
	}
	return -1
}

// isEscaped reports whether an odd number of backslashes comes before an index.
func (l Line) isEscaped(at int) bool {
	backslashes := at - len(bytes.TrimRight(l[:at], `\`))
	return backslashes%2 == 1
}

// A Span is a file's bytes from From up to To. If To is zero, it goes to the file's end.
type Span struct {
	Path     string
	From, To int64
}

// Rest returns the span of whatever is added to a file from now on. The file need not exist.
func Rest(path string) Span {
	info, err := os.Stat(path)
	if err != nil {
		return Span{Path: path}
	}
	return Span{Path: path, From: info.Size()}
}

// Lines gives each line of the span, and last the error if there is one.
func (s Span) Lines(ctx context.Context) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		file, err := os.Open(s.Path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		for line, err := range process.Lines(io.NewSectionReader(file, s.From, cmp.Or(s.To, math.MaxInt64)-s.From)) {
			err = cmp.Or(err, ctx.Err())
			if err != nil {
				yield(nil, err)
				return
			}
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
			if len(line) > 0 && !yield(line, nil) {
				return
			}
		}
	}
}

// Records gives each whole record of the span, and last the error if there is one. It calls torn for each line that is damaged.
func (s Span) Records(ctx context.Context, torn func()) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		for line, err := range s.Lines(ctx) {
			if err != nil {
				yield(nil, err)
				return
			}
			records, damaged := line.Records()
			if damaged {
				torn()
			}
			for _, record := range records {
				if !yield(record, nil) {
					return
				}
			}
		}
	}
}

// Read is Records for a caller that reads to the end.
func (s Span) Read(ctx context.Context, record func(Line), torn func()) error {
	for line, err := range s.Records(ctx, torn) {
		if err != nil {
			return err
		}
		record(line)
	}
	return nil
}

// Skim is Read for a file that a live CLI is writing. It ignores errors and damaged lines.
func (s Span) Skim(record func(Line)) { _ = s.Read(context.Background(), record, func() {}) }
