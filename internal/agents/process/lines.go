package process

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
)

// MaxLine is the length in bytes of the longest line that Lines gives.
const MaxLine = 256 << 20

// ErrLineTooLong ends the reading at a line of more than MaxLine bytes.
var ErrLineTooLong = errors.New("a line is over 256 MB")

// Lines gives each line that is not blank, trimmed, and last the error if there
// is one. Unlike a bufio.Scanner, it holds no large buffer after a large line.
func Lines(source io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader := bufio.NewReaderSize(source, 64<<10)
		for {
			line, err := readLine(reader)
			line = bytes.TrimSpace(line)
			if len(line) > 0 && !yield(line, nil) {
				return
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(nil, err)
				}
				return
			}
		}
	}
}

func readLine(reader *bufio.Reader) ([]byte, error) {
	var pieces [][]byte
	for size := 0; ; {
		piece, err := reader.ReadSlice('\n')
		piece = bytes.TrimSuffix(piece, []byte("\n"))
		size += len(piece)
		if size > MaxLine {
			return nil, ErrLineTooLong
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(append(pieces, piece), nil), err
		}
		pieces = append(pieces, bytes.Clone(piece))
	}
}
