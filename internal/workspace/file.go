package workspace

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

// A stamp is what the file system says of a file. Any write changes it.
type stamp struct {
	mode              fs.FileMode
	size              int64
	modified, changed int64 // nanoseconds; a program can set only the first
	inode             uint64
}

// A file is a regular file or a symbolic link that git does not ignore.
type file struct {
	path    string // relative to the folder, with slashes
	tracked bool
	gitlink bool // a submodule
	stamp   stamp

	// These are filled in by a checkpoint.
	object   objectID
	borrowed bool // its content is only in the user's repository
}

// settled reports whether a write after a moment would have changed the stamp.
// File times move in ticks, which last up to 2 s where they have no fraction.
func (s stamp) settled(moment time.Time) bool {
	tick := 50 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return time.Unix(0, s.changed).Add(tick).Before(moment)
}

func (f file) mode() string {
	switch {
	case f.stamp.mode&fs.ModeSymlink != 0:
		return modeLink
	case f.stamp.mode&0o100 != 0:
		return modeExecutable
	default:
		return modeFile
	}
}

// A state is what is at a path. The zero value is nothing.
type state struct {
	mode   string
	object objectID
}

func (s state) absent() bool { return s.object == objectID{} }

func (f file) state() state {
	if f.path == "" {
		return state{}
	}
	return state{f.mode(), f.object}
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

// storable reports whether this is a regular file or a link.
func (s stamp) storable() bool { return s.mode.IsRegular() || s.mode.Type() == fs.ModeSymlink }
