package workspace

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"tasuki/internal/chat"
)

// This file hashes the content of a folder's files, and saves what the store lacks.

// hashFiles fills in the object of each file. It reads only the files that differ from the earlier ones.
func (f *folder) hashFiles(ctx context.Context, files, earlier []file, seen time.Time) error {
	var unread []file
	var large []objectID
	for old, now := range pairs(earlier, files) {
		if now.path == "" {
			continue
		}
		now.seen = seen
		switch {
		case now.leftOut != "":
		case now.unchangedSince(old):
			now.object, now.borrowed, now.leftOut = old.object, old.borrowed, old.leftOut
		default:
			unread = append(unread, *now)
			if now.stamp.size > maxFileSize && !now.staged.zero() {
				large = append(large, now.staged)
			}
		}
	}
	sizes, err := f.store.sizes(ctx, large)
	if err != nil {
		return err
	}
	err = inParallel(ctx, unread, func(now *file) error {
		// A large file is read only if git may hold it.
		if now.stamp.size <= maxFileSize || sizes[now.staged] == now.stamp.size {
			f.hashFile(now)
		}
		if now.stamp.size > maxFileSize && now.borrowed.zero() {
			now.object, now.leftOut = objectID{}, chat.OmitLarge
		}
		return nil
	})
	for _, now := range unread {
		i, _ := search(files, now.path)
		files[i] = now
	}
	return err
}

// unchangedSince reports whether what an earlier snapshot found out about the file's content still holds.
func (f *file) unchangedSince(old *file) bool {
	examined := old.leftOut == "" || old.leftOut == chat.OmitLarge
	return examined && old.stamp == f.stamp && old.stamp.settled(old.seen) && old.staged == f.staged
}

// hashFile fills in a file's object, and finds out whether its content can be borrowed from the user's repository.
func (f *folder) hashFile(now *file) {
	content, size, err := openContent(filepath.Join(f.dir, now.path), now.stamp)
	if err == nil {
		defer content.Close()
		now.object, err = encode(io.Discard, "blob", size, content)
	}
	switch {
	case err != nil:
		now.object, now.leftOut = objectID{}, chat.OmitUnreadable
	case size == 0 || now.staged.zero(): // An entry from git add -N names the empty object, which need not exist.
	case now.object == now.staged, size <= maxFileSize && stagedWithLF(now, io.NewSectionReader(content, 0, size)):
		now.borrowed = now.staged
	}
}

// stagedWithLF reports whether a file is exactly its staged content with CRLF for each LF.
func stagedWithLF(f *file, content io.Reader) bool {
	text, _ := io.ReadAll(content)
	plain := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return hashObject("blob", plain) == f.staged && hashObject("blob", withCRLF(plain)) == f.object
}

// save stores the content of the files that cannot be borrowed.
func (f *folder) save(ctx context.Context, files []file) error {
	return inParallel(ctx, files, func(now *file) error {
		if now.object.zero() || !now.borrowed.zero() || f.store.has(now.object) {
			return nil
		}
		return f.saveFile(now)
	})
}

// saveFile stores a file's content. It updates the object, since the file may have changed after it was hashed.
func (f *folder) saveFile(now *file) error {
	content, size, err := openContent(filepath.Join(f.dir, now.path), now.stamp)
	if err == nil {
		defer content.Close()
		now.object, err = f.store.write("blob", size, content)
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	now.object, now.leftOut = objectID{}, chat.OmitUnreadable // The file has gone or shrunk meanwhile.
	return nil
}
