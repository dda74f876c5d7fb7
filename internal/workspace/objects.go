package workspace

import (
	"bufio"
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
)

// An objectID is git's name for some content.
type objectID [sha1.Size]byte

func (id objectID) String() string { return hex.EncodeToString(id[:]) }

func parseID(text string) (objectID, bool) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != sha1.Size {
		return objectID{}, false
	}
	return objectID(raw), true
}

// Modes of an entry in a git tree.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeTree       = "40000"
)

// A store is the private git directory. Git reads it, but loose objects are
// written here: that takes no process, no index and no lock that a crash could
// leave behind, and no filter or attribute can come between a file and its copy.
type store string

// create makes the directory, with the object folder of the user's repository
// to borrow from, if there is one.
func (s store) create(lender string) error {
	err := errors.Join(os.MkdirAll(s.path("objects", "info"), 0o700), os.MkdirAll(s.path("refs"), 0o700))
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(s.path("HEAD"), []byte("ref: "+heads+"none\n"), 0o600),
		os.WriteFile(s.path("objects", "info", "alternates"), []byte(lender+"\n"), 0o600))
}

func (s store) path(names ...string) string { return filepath.Join(string(s), filepath.Join(names...)) }

func (s store) objectPath(id string) string { return s.path("objects", id[:2], id[2:]) }

// git runs on the store alone, with none of the user's settings.
func (s store) git() git {
	g := reader(string(s)).with("--bare", "--git-dir=.", "-c", "core.attributesFile="+os.DevNull)
	g.env = append(g.env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	return g
}

// has reports whether the store has its own copy. A power cut can leave an empty file.
func (s store) has(id string) bool {
	if _, ok := parseID(id); !ok {
		return false
	}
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

// write stores an object, whole or not at all.
func (s store) write(kind string, size int64, content io.Reader) (objectID, error) {
	temp, err := os.CreateTemp(s.path("objects"), "tmp_obj_")
	if err != nil {
		return objectID{}, err
	}
	compressor := compressors.Get().(*zlib.Writer)
	defer compressors.Put(compressor)
	buffered := bufio.NewWriter(temp)
	compressor.Reset(buffered)
	id, err := encode(compressor, kind, size, content)
	target := s.objectPath(id.String())
	if err = errors.Join(err, compressor.Close(), buffered.Flush(), temp.Close()); err == nil {
		_ = os.Mkdir(filepath.Dir(target), 0o700) // the rename tells whether it is there
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return id, err
}

// put stores an object unless it is there already.
func (s store) put(kind, content string) (objectID, error) {
	id, _ := encode(io.Discard, kind, int64(len(content)), strings.NewReader(content))
	if s.has(id.String()) {
		return id, nil
	}
	return s.write(kind, int64(len(content)), strings.NewReader(content))
}

// putTree stores the folder of some sorted files, whose paths agree in their first bytes.
func (s store) putTree(files []file, prefix int) (objectID, error) {
	var tree strings.Builder
	for len(files) > 0 {
		name, _, isFolder := strings.Cut(files[0].path[prefix:], "/")
		mode, id, n := files[0].mode(), files[0].object, 1
		if isFolder {
			folder := files[0].path[:prefix+len(name)+1]
			for n < len(files) && strings.HasPrefix(files[n].path, folder) {
				n++
			}
			var err error
			if id, err = s.putTree(files[:n], len(folder)); err != nil {
				return id, err
			}
			mode = modeTree
		}
		tree.WriteString(treeEntry(mode, name, id))
		files = files[n:]
	}
	return s.put("tree", tree.String())
}

func treeEntry(mode, name string, id objectID) string {
	return mode + " " + name + "\x00" + string(id[:])
}

// read passes each named object to visit, in order and from one run of git.
// The content of one that is missing is nil.
func (s store) read(ctx context.Context, names []string, visit func(i int, size int64, content io.Reader) error) error {
	if len(names) == 0 {
		return nil
	}
	r, w := io.Pipe()
	var running sync.WaitGroup
	defer running.Wait()
	defer r.Close()
	running.Go(func() {
		w.CloseWithError(s.git().fed(strings.Join(names, "\n")+"\n").stream(ctx, w, "cat-file", "--batch=%(objectsize)", "--buffer"))
	})
	out := bufio.NewReader(r)
	for i := range names {
		header, err := out.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil {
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
