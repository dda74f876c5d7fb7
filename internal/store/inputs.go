package store

import (
	"path/filepath"
	"slices"

	"tasuki/internal/chat"
)

// The limits of input recall. The newest input is kept whatever its size.
const (
	MaxInputs     = 200
	MaxInputBytes = 16 << 20
)

const inputsFile = "inputs.json"

type storedInput struct {
	Session  string          `json:"session"`
	Bytes    int             `json:"bytes"`
	Segments []storedSegment `json:"segments"`
}

func (s *Store) inputPastes() pasteFiles {
	return newPasteFiles(s.disk, filepath.Join(s.dir, pastesFolder))
}

// Remember keeps a sent message or a cleared draft for recall. A repeat moves to the front.
func (s *Store) Remember(sessionID string, segments []chat.Segment) error {
	if chat.Blank(segments) {
		return nil
	}
	return s.changeInputs(func(inputs []storedInput) ([]storedInput, error) {
		stored, err := s.inputPastes().pack(segments)
		newest := storedInput{Session: sessionID, Segments: stored}
		for _, segment := range segments {
			newest.Bytes += len(segment.Text)
		}
		kept, size := []storedInput{newest}, newest.Bytes
		for _, input := range inputs {
			if len(kept) < MaxInputs && size+input.Bytes <= MaxInputBytes && !slices.Equal(input.Segments, stored) {
				kept, size = append(kept, input), size+input.Bytes
			}
		}
		return kept, err
	})
}

func (s *Store) forgetInputs(sessionID string) error {
	return s.changeInputs(func(inputs []storedInput) ([]storedInput, error) {
		return slices.DeleteFunc(inputs, func(input storedInput) bool { return input.Session == sessionID }), nil
	})
}

func (s *Store) changeInputs(change func([]storedInput) ([]storedInput, error)) error {
	return s.lockedBriefly(inputsFile, func(path string) error {
		var messages [][]storedSegment
		err := rewrite(s.disk, path, func(inputs *[]storedInput) (err error) {
			*inputs, err = change(*inputs)
			for _, input := range *inputs {
				messages = append(messages, input.Segments)
			}
			return err
		})
		if err != nil {
			return err
		}
		return notSaved(path, s.inputPastes().sweep(messages))
	})
}

// Inputs returns what Remember has kept, newest first, with its pastes.
func (s *Store) Inputs() ([][]chat.Segment, error) {
	stored, err := loadShared[[]storedInput](s, inputsFile)
	var inputs [][]chat.Segment
	for _, input := range stored {
		segments, whole, err := s.inputPastes().unpack(input.Segments)
		if err != nil {
			return nil, err
		}
		if whole {
			inputs = append(inputs, segments)
		}
	}
	return inputs, err
}
