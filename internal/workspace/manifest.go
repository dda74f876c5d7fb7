package workspace

import (
	"context"
	"encoding/hex"
	"hash/crc32"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A manifest is a snapshot in the store, from which a turn can still be closed
// after a kill. It is a blob that lists its parts, and each part lists some files.
// A part ends where a path's own hash says so, so a change to one file makes one new part.
const filesPerPart = 512

func (s *store) putManifest(files []file) (objectID, error) {
	var parts []string
	var part []byte
	var path []byte // It is reused, to spare an allocation for each file.
	for i := range files {
		part, path = appendFile(part, &files[i]), append(path[:0], files[i].path...)
		endsPart := crc32.ChecksumIEEE(path)%filesPerPart == 0 || i+1 == len(files)
		if !endsPart {
			continue
		}
		id, err := s.put("blob", part)
		if err != nil {
			return objectID{}, err
		}
		parts, part = append(parts, id.String()), part[:0]
	}
	return s.put("blob", []byte(lines(parts)))
}

// appendFile writes "mode size object borrowed reason path NUL", in which borrowed is "=" for the object itself.
func appendFile(part []byte, f *file) []byte {
	part = append(strconv.AppendUint(part, uint64(f.stamp.mode), 8), ' ')
	if f.leftOut == "" { // The size of a log that git ignores would make a new part each turn.
		part = strconv.AppendInt(part, f.stamp.size, 10)
	}
	part = append(hex.AppendEncode(append(part, ' '), f.object[:]), ' ')
	if f.borrowed == f.object {
		part = append(part, '=')
	} else if !f.borrowed.zero() {
		part = hex.AppendEncode(part, f.borrowed[:])
	}
	part = append(append(append(part, ' '), f.leftOut...), ' ')
	return append(append(part, f.path...), 0)
}

// parts returns the distinct parts of some manifests.
func (s *store) parts(ctx context.Context, manifests ...objectID) ([]string, error) {
	lists, err := s.readAll(ctx, hexIDs(manifests))
	return sortedSet(strings.Fields(strings.Join(lists, ""))), err
}

// eachFile visits the files of some parts, holding one part at a time.
func (s *store) eachFile(ctx context.Context, parts []string, visit func(file)) error {
	return s.read(ctx, parts, func(_ int, _ int64, content io.Reader) error {
		if content == nil {
			return i18n.CheckpointMissing.Err()
		}
		text, err := io.ReadAll(content)
		for _, record := range splitNUL(string(text)) {
			fields := strings.SplitN(record, " ", 6)
			if len(fields) < 6 {
				return i18n.CheckpointMissing.Err()
			}
			mode, _ := strconv.ParseUint(fields[0], 8, 32)
			f := file{path: fields[5], leftOut: chat.OmitReason(fields[4]), stamp: stamp{mode: fs.FileMode(mode)}}
			f.stamp.size, _ = strconv.ParseInt(fields[1], 10, 64)
			f.object, _ = parseID(fields[2])
			f.borrowed, _ = parseID(strings.Replace(fields[3], "=", fields[2], 1))
			visit(f)
		}
		return err
	})
}

func (s *store) readManifest(ctx context.Context, manifest objectID) (files []file, err error) {
	parts, err := s.parts(ctx, manifest)
	if err == nil {
		err = s.eachFile(ctx, parts, func(f file) { files = append(files, f) })
	}
	return sortFiles(files), err
}
