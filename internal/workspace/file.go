package workspace

import (
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"sort"
	"strings"
	"time"

	"tasuki/internal/chat"
)

// A stamp is what the file system says of a file. Any write changes it.
type stamp struct {
	mode              fs.FileMode
	size              int64
	modified, changed int64 // They are in nanoseconds. A program can set modified, but not changed.
	inode             uint64
}

// tick is how far a file's times may lag behind the clock, since a file system records them in steps.
// A time with no fraction of a second suggests one such as FAT, whose steps are 2 s.
func (s stamp) tick() time.Duration {
	if s.changed%int64(time.Second) == 0 {
		return 2 * time.Second
	}
	return 10 * time.Millisecond
}

// settled reports whether the stamp was old enough at a moment that any later write has to change it.
// A write in the same tick as the last one can leave the stamp as it was.
func (s stamp) settled(moment time.Time) bool {
	return time.Unix(0, s.changed).Add(max(s.tick(), 50*time.Millisecond)).Before(moment)
}

// storable reports whether this is a regular file or a link.
func (s stamp) storable() bool { return s.mode.IsRegular() || s.mode.Type() == fs.ModeSymlink }

// A version is what is at a path: a file with its permissions, or a link. The zero value is nothing.
type version struct {
	Mode   fs.FileMode `json:"mode"`
	Object objectID    `json:"object"`
}

func (v version) absent() bool { return v.Object.zero() }

// executable lets whoever may read a file also run it.
func executable(perm fs.FileMode) fs.FileMode { return perm | (perm&0o444)>>2 }

// A file is one path in a folder. It can also stand for a whole folder that is left out, and then its path ends in a slash.
type file struct {
	path    string // relative to the folder, with slashes
	tracked bool
	gitlink bool     // a submodule
	staged  objectID // its object in the index, if that can be borrowed
	stamp   stamp
	leftOut chat.OmitReason

	// These are filled in by a snapshot.
	seen     time.Time
	object   objectID
	borrowed objectID // The user's repository holds the content as this object. If it is not object, it has LF where the file has CRLF.
}

func (f *file) version() version {
	switch {
	case f.object.zero():
		return version{}
	case f.stamp.mode.Type() == fs.ModeSymlink:
		return version{fs.ModeSymlink, f.object}
	default:
		return version{f.stamp.mode.Perm(), f.object}
	}
}

func byPath(a, b file) int { return strings.Compare(a.path, b.path) }

// search returns where a path is among sorted files, or where it would be.
func search(files []file, path string) (index int, found bool) {
	return sort.Find(len(files), func(i int) int { return strings.Compare(path, files[i].path) })
}

// find looks a path up among sorted files.
func find(files []file, path string) (file, bool) {
	i, found := search(files, path)
	if !found {
		return file{}, false
	}
	return files[i], true
}

// sortFiles sorts by path, and keeps the first of any that are listed twice.
func sortFiles(files []file) []file {
	for i := 1; i < len(files); i++ {
		if files[i-1].path >= files[i].path { // Most lists come from git in order, and need no work.
			slices.SortStableFunc(files, byPath)
			return slices.CompactFunc(files, func(a, b file) bool { return a.path == b.path })
		}
	}
	return files
}

// overlay puts sorted files among others, each in the place of any with its path. Like append, it reuses
// the memory of files, and it moves each of them at most once.
func overlay(files, more []file) []file {
	var added []file
	for _, f := range more {
		if i, found := search(files, f.path); found {
			files[i] = f
		} else {
			added = append(added, f)
		}
	}
	unmoved := len(files)
	files = append(files, added...)
	for n, f := range slices.Backward(added) {
		i, _ := search(files[:unmoved], f.path)
		copy(files[i+n+1:], files[i:unmoved])
		files[i+n], unmoved = f, i
	}
	return files
}

// pairs yields the two sides of each path of two sorted lists. A side that lacks it is the zero file.
func pairs(before, after []file) iter.Seq2[*file, *file] {
	return func(yield func(*file, *file) bool) {
		none := &file{}
		for len(before) > 0 || len(after) > 0 {
			a, b := none, none
			switch {
			case len(after) == 0 || len(before) > 0 && before[0].path < after[0].path:
				a, before = &before[0], before[1:]
			case len(before) == 0 || after[0].path < before[0].path:
				b, after = &after[0], after[1:]
			default:
				a, b, before, after = &before[0], &after[0], before[1:], after[1:]
			}
			if !yield(a, b) {
				return
			}
		}
	}
}

// parents yields the folders that lead to a path, outermost first, each with its slash.
func parents(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(path) - 1 {
			if path[i] == '/' && !yield(path[:i+1]) {
				return
			}
		}
	}
}

type contentReader interface {
	io.ReadCloser
	io.ReaderAt
}

type linkContent struct{ *strings.Reader }

func (linkContent) Close() error { return nil }

// openContent opens what git stores for a path: a file's bytes, or a link's target.
func openContent(path string, st stamp) (content contentReader, size int64, err error) {
	if st.mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(path)
		return linkContent{strings.NewReader(target)}, int64(len(target)), err
	}
	content, err = os.Open(path)
	return content, st.size, err
}
