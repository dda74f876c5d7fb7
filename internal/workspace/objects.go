package workspace

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"tasuki/internal/i18n"
)

// An objectID is git's name for some content.
type objectID [sha1.Size]byte

func (id objectID) String() string { return hex.EncodeToString(id[:]) }

func (id objectID) zero() bool { return id == objectID{} }

func (id objectID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

func (id *objectID) UnmarshalText(text []byte) error {
	var ok bool
	*id, ok = parseID(string(text))
	if !ok {
		return hex.ErrLength
	}
	return nil
}

func parseID(text string) (id objectID, ok bool) {
	if len(text) != 2*len(id) {
		return objectID{}, false
	}
	if _, err := hex.Decode(id[:], []byte(text)); err != nil {
		return objectID{}, false
	}
	return id, true
}

// A store is a project's private git directory. Git reads it, but loose objects
// are written here: that takes no process and no index, and no filter or
// attribute can come between a file and its copy.
type store struct {
	dir        string
	alternates []string // Git reads these object folders too, such as the user's own.
}

// share keeps a sweep from the store until release is called, and makes the store if need be.
func (s *store) share(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(s.dir), 0o700); err != nil {
		return nil, err
	}
	lock := s.lock()
	if _, err := lock.TryRLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	if st, _ := lstat(s.path("HEAD")); st.size == 0 {
		err = errors.Join(os.MkdirAll(s.path("objects"), 0o700), os.MkdirAll(s.path("refs"), 0o700),
			os.WriteFile(s.path("HEAD"), []byte("ref: "+heads+"none\n"), 0o600))
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() { lock.Close() }, nil
}

const lockPoll = 5 * time.Millisecond

func (s *store) lock() *flock.Flock { return flock.New(s.dir + ".lock") }

func (s *store) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

func (s *store) objectPath(id objectID) string {
	name := id.String()
	return s.path("objects", name[:2], name[2:])
}

// git runs on the store alone, with none of the user's settings.
func (s *store) git() git {
	g := reader(s.dir).with("--bare", "--git-dir=.", "-c", "core.attributesFile="+os.DevNull)
	alternates := make([]string, len(s.alternates))
	for i, alternate := range s.alternates {
		alternates[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(alternate) + `"`
	}
	g.env = append(g.env, "GIT_CONFIG_GLOBAL="+s.path("no-config"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+strings.Join(alternates, string(os.PathListSeparator)))
	return g
}

// has reports whether the store has its own copy. A power cut can leave an empty file.
func (s *store) has(id objectID) bool {
	st, err := lstat(s.objectPath(id))
	return err == nil && st.size > 0
}

var (
	buffers     = sync.Pool{New: func() any { return new([32 << 10]byte) }}
	compressors = sync.Pool{New: func() any {
		w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)
		return w
	}}
)

// encode writes an object to w and returns its name. It fails with io.EOF if
// the content is shorter than size.
func encode(w io.Writer, kind string, size int64, content io.Reader) (objectID, error) {
	buffer := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	hash := sha1.New()
	w = io.MultiWriter(hash, w)
	if _, err := fmt.Fprintf(w, "%s %d\x00", kind, size); err != nil {
		return objectID{}, err
	}
	n, err := io.CopyBuffer(w, io.LimitReader(content, size), buffer[:])
	if err == nil && n < size {
		err = io.EOF
	}
	return objectID(hash.Sum(nil)), err
}

func hashObject(kind string, content []byte) objectID {
	id, _ := encode(io.Discard, kind, int64(len(content)), bytes.NewReader(content)) // Neither side can fail.
	return id
}

// write stores an object, whole or not at all.
func (s *store) write(kind string, size int64, content io.Reader) (objectID, error) {
	temp, err := os.CreateTemp(s.path("objects"), "tmp_obj_")
	if err != nil {
		return objectID{}, err
	}
	compressor := compressors.Get().(*zlib.Writer)
	defer compressors.Put(compressor)
	buffered := bufio.NewWriter(temp)
	compressor.Reset(buffered)
	id, err := encode(compressor, kind, size, content)
	target := s.objectPath(id)
	err = errors.Join(err, compressor.Close(), buffered.Flush(), temp.Close())
	if err == nil {
		_ = os.Mkdir(filepath.Dir(target), 0o700) // The rename tells whether it is there.
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return id, err
}

// put stores an object unless it is there already.
func (s *store) put(kind string, content []byte) (objectID, error) {
	id := hashObject(kind, content)
	if s.has(id) {
		return id, nil
	}
	return s.write(kind, int64(len(content)), bytes.NewReader(content))
}

// sizes returns the size of each of the objects that the store has, or can borrow.
func (s *store) sizes(ctx context.Context, ids []objectID) (map[objectID]int64, error) {
	sizes := map[objectID]int64{}
	if len(ids) == 0 {
		return sizes, nil
	}
	out, err := s.git().withInput(lines(hexIDs(ids))).run(ctx, "cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer")
	for line := range strings.SplitSeq(out, "\n") {
		name, rest, _ := strings.Cut(line, " ")
		id, _ := parseID(name)
		if size, err := strconv.ParseInt(rest, 10, 64); err == nil {
			sizes[id] = size
		}
	}
	return sizes, err
}

func hexIDs(ids []objectID) []string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = id.String()
	}
	return texts
}

// copyBorrowed copies the borrowed content of files that have changed, so that an undo does
// not rely on the user's objects. Large files stay borrowed. What is gone already is
// reported by the undo that needs it.
func (s *store) copyBorrowed(ctx context.Context, files []file) error {
	var wanted []file
	var ids []objectID
	for _, f := range files {
		if !f.borrowed.zero() && f.stamp.size <= maxFileSize && !s.has(f.object) {
			wanted, ids = append(wanted, f), append(ids, f.borrowed)
		}
	}
	return s.read(ctx, hexIDs(ids), func(i int, size int64, content io.Reader) error {
		if content == nil {
			return nil
		}
		if wanted[i].borrowed == wanted[i].object {
			_, err := s.write("blob", size, content)
			return err
		}
		text, err := io.ReadAll(content)
		if err == nil {
			_, err = s.put("blob", withCRLF(text))
		}
		return err
	})
}

func withCRLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) }

// readAll returns the content of objects that have to be there.
func (s *store) readAll(ctx context.Context, names []string) ([]string, error) {
	texts := make([]string, len(names))
	return texts, s.read(ctx, names, func(i int, _ int64, content io.Reader) error {
		if content == nil {
			return i18n.CheckpointMissing.Err()
		}
		text, err := io.ReadAll(content)
		texts[i] = string(text)
		return err
	})
}

// read passes each named object to visit, in order and from one run of git.
// The content of one that is missing is nil.
func (s *store) read(ctx context.Context, names []string, visit func(i int, size int64, content io.Reader) error) error {
	if len(names) == 0 {
		return nil
	}
	r, w := io.Pipe()
	var running sync.WaitGroup
	defer running.Wait()
	defer r.Close()
	running.Go(func() {
		w.CloseWithError(s.git().withInput(lines(names)).stream(ctx, w, "cat-file", "--batch=%(objectsize)", "--buffer"))
	})
	out := bufio.NewReader(r)
	for i := range names {
		header, err := out.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil { // The header is "NAME missing".
			if err := visit(i, 0, nil); err != nil {
				return err
			}
			continue
		}
		content := &io.LimitedReader{R: out, N: size}
		if err := visit(i, size, content); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, out, content.N+1); err != nil {
			return err
		}
	}
	return nil
}
