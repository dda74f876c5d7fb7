package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tasuki/internal/i18n"
)

// Limits on untracked files. Tracked ones have none.
const (
	maxUntrackedSize  = 10 << 20 // a larger file is left out and named
	maxUntrackedFiles = 50_000   // with more, there is no checkpoint
	maxUntrackedTotal = 1 << 30
)

// Checkpoints records the files below one folder, byte for byte, without
// touching the user's repository. It is safe for concurrent use.
//
// A checkpoint is a git tree of two entries: "files", and "notes" on what was
// left out. The first one does not copy a file that equals its committed
// version. That version is copied by the checkpoint that sees the file change,
// so an undo relies on the user's objects only until the end of the turn.
type Checkpoints struct {
	store store
	dir   string

	mu   sync.Mutex
	last *snapshot // nil until the first checkpoint of this process
}

// A snapshot is a checkpoint that was just taken.
type snapshot struct {
	id    string
	files []file
	notes notes
	began time.Time
}

// A Turn is the work of one agent between two checkpoints. Lists of turns go from oldest to newest.
type Turn struct{ Agent, Before, After string }

// NewCheckpoints returns the checkpoints of dir that are kept in privateGitDir. It does no I/O.
func NewCheckpoints(privateGitDir, dir string) *Checkpoints {
	return &Checkpoints{store: store(privateGitDir), dir: dir}
}

// Take records the folder as it is now. Equal folders get equal ids. The first
// call reads every file, and later ones only those that have changed.
func (c *Checkpoints) Take(ctx context.Context) (id string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, err := c.take(ctx)
	if err != nil {
		return "", err
	}
	return now.id, nil
}

func (c *Checkpoints) take(ctx context.Context) (*snapshot, error) {
	if !belowGit(c.dir) {
		return nil, ErrNoRepository
	}
	now := &snapshot{began: time.Now(), notes: notes{}}
	var (
		group     errgroup.Group
		committed map[objectID]bool
	)
	if c.last == nil {
		group.Go(func() (err error) {
			committed, err = c.open(ctx)
			return err
		})
	}
	found, err := scan(ctx, c.dir, true)
	if openErr := group.Wait(); openErr != nil {
		err = openErr
	}
	if err == nil {
		err = c.record(ctx, now, found, committed)
	}
	switch {
	case errors.Is(err, ErrNoRepository):
		return nil, err
	case err != nil:
		return nil, i18n.CheckpointFailed.Err(err)
	}
	c.last = now
	return now, nil
}

// belowGit spares a folder that cannot be in a repository the cost of asking git.
func belowGit(dir string) bool {
	for dir = RealPath(dir); ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); !errors.Is(err, fs.ErrNotExist) {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

// open makes the store, and returns the content that it can borrow.
func (c *Checkpoints) open(ctx context.Context) (map[objectID]bool, error) {
	user := reader(c.dir)
	out, err := user.run(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return nil, err
	}
	// With no commit yet this fails, and everything is copied.
	records, _ := user.records(ctx, "ls-tree", "-r", "-z", "HEAD")
	format, lender, _ := strings.Cut(out, "\n")
	if format != "sha1" || strings.Contains(lender, "\n") {
		return nil, c.store.create("")
	}
	committed := make(map[objectID]bool, len(records))
	for _, record := range records {
		entry, _, _ := strings.Cut(record, "\t")
		if id, ok := parseID(entry[strings.LastIndexByte(entry, ' ')+1:]); ok {
			committed[id] = true
		}
	}
	return committed, c.store.create(lender)
}

// record stores what was found, and fills in the snapshot.
func (c *Checkpoints) record(ctx context.Context, now *snapshot, found listing, committed map[objectID]bool) error {
	for _, path := range found.omitted {
		now.notes[path] = noteOmitted
	}
	files, err := withinLimits(found.files, now.notes)
	if err != nil {
		return err
	}
	if err := inParallel(ctx, files, func(f *file) error { return c.capture(f, committed) }); err != nil {
		return err
	}
	now.files = slices.DeleteFunc(files, func(f file) bool {
		switch {
		case f.object == objectID{}:
			now.notes[f.path] = noteOmitted
			return true
		case f.stamp.mode&(fs.ModeSymlink|0o077) == 0:
			now.notes[f.path] = notePrivate
		}
		return false
	})
	if err := c.keepReplaced(ctx, now); err != nil {
		return err
	}
	tree, treeErr := c.store.putTree(now.files, 0)
	notes, notesErr := c.store.put("blob", now.notes.encode())
	root, err := c.store.put("tree", treeEntry(modeTree, "files", tree)+treeEntry(modeFile, "notes", notes))
	now.id = root.String()
	return errors.Join(treeErr, notesErr, err)
}

func withinLimits(files []file, left notes) ([]file, error) {
	var count, total int64
	files = slices.DeleteFunc(files, func(f file) bool {
		switch {
		case f.tracked:
		case f.stamp.size > maxUntrackedSize:
			left[f.path] = noteLarge
			return true
		default:
			count, total = count+1, total+f.stamp.size
		}
		return false
	})
	if count > maxUntrackedFiles || total > maxUntrackedTotal {
		return nil, i18n.CheckpointTooMuch.Err(maxUntrackedFiles, maxUntrackedTotal>>20)
	}
	return files, nil
}

// capture names a file's content, and stores it if need be. A file that cannot
// be read, or that shrinks meanwhile, is left without a name.
func (c *Checkpoints) capture(f *file, committed map[objectID]bool) error {
	old, known := c.last.find(f.path)
	if known && old.stamp == f.stamp && f.stamp.settled(c.last.began) {
		f.object, f.borrowed = old.object, old.borrowed
		return nil
	}
	content, size, err := openContent(filepath.Join(c.dir, f.path), f.stamp)
	if err != nil {
		return nil
	}
	defer content.Close()
	id, err := encode(io.Discard, "blob", size, content)
	switch {
	case err != nil:
		return nil
	case committed[id], old.borrowed && old.object == id:
		f.borrowed = true
	case !c.store.has(id.String()):
		if id, err = c.store.write("blob", size, io.NewSectionReader(content, 0, size)); errors.Is(err, io.EOF) {
			return nil
		}
	}
	f.object = id
	return err
}

// keepReplaced copies the borrowed content of files that have changed. What is
// gone already is reported by the undo that needs it.
func (c *Checkpoints) keepReplaced(ctx context.Context, now *snapshot) error {
	if c.last == nil {
		return nil
	}
	var replaced []string
	for _, old := range c.last.files {
		if f, _ := now.find(old.path); old.borrowed && f.state() != old.state() {
			replaced = append(replaced, old.object.String())
		}
	}
	return c.store.read(ctx, replaced, func(_ int, size int64, content io.Reader) (err error) {
		if content != nil {
			_, err = c.store.write("blob", size, content)
		}
		return err
	})
}

func (s *snapshot) find(path string) (file, bool) {
	if s == nil {
		return file{}, false
	}
	i, ok := slices.BinarySearchFunc(s.files, file{path: path}, byPath)
	if !ok {
		return file{}, false
	}
	return s.files[i], true
}
