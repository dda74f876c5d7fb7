package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

// Paths says where a session's checkpoints look, and where they are kept.
type Paths struct {
	Dir     string   // the folder that the session works in
	DataDir string   // tasuki's own, which is never checkpointed
	Skipped []string // other folders that count as ignored, such as the CLIs' own
	Store   string   // the content of files, shared by the project's sessions
	Session string   // the session's folder, which gets the log
}

// What checkpoints keep in a session's folder.
const (
	logFile     = "checkpoints.jsonl"
	pendingFile = "undo.json"   // an undo that is under way
	oldStore    = "checkpoints" // the session's own store, in format 1
)

// Checkpoints records what happens to the files below one folder during a
// session's turns, and who did it. It never touches the user's repository. It is
// for one goroutine at a time.
type Checkpoints struct {
	paths    Paths
	folder   *folder // nil until it is first used
	log      log
	last     *snapshot
	turn     *openTurn // nil between turns, and in a turn whose first checkpoint failed
	noneOpen bool      // The log is known to have no turn that was left open.
}

// NewCheckpoints does no I/O.
func NewCheckpoints(paths Paths) *Checkpoints {
	return &Checkpoints{paths: paths, log: log{path: filepath.Join(paths.Session, logFile)}, last: &snapshot{}}
}

// withStore runs work with the store locked against a sweep. It returns ErrNoRepository for a folder that has no checkpoints and can have none.
func (c *Checkpoints) withStore(ctx context.Context, work func() error) error {
	if c.folder == nil {
		skipped := []string{fspath.Real(c.paths.DataDir)}
		for _, path := range c.paths.Skipped {
			skipped = append(skipped, fspath.Real(path))
		}
		c.folder = &folder{
			scanner: scanner{dir: fspath.Real(c.paths.Dir), withIgnored: true, skipped: skipped},
			dataDir: skipped[0], store: &store{dir: c.paths.Store}, queried: map[string]bool{},
		}
	}
	if !c.folder.covered() && !exists(c.log.path) && !exists(filepath.Join(c.paths.Session, oldStore)) {
		return ErrNoRepository
	}
	release, err := c.folder.store.share(ctx)
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// isCovered reports whether the folder has been used, and can have checkpoints.
func (c *Checkpoints) isCovered() bool { return c.folder != nil && c.folder.covered() }

// Warm reads the folder ahead of the first turn, since later checkpoints read only what has changed. It stores nothing.
func (c *Checkpoints) Warm(ctx context.Context) {
	_ = c.withStore(ctx, func() error { // The turn's own checkpoint reports a failure.
		now, err := c.folder.snapshot(ctx, c.last)
		if err == nil {
			c.last = now
		}
		return err
	})
}

// A Turn is the work of one agent on one prompt.
type Turn struct {
	Ref     int64 // the journal record that began it
	Message int64 // the journal record that began its exchange
	Agent   string
}

// An openTurn is a turn that has had its first checkpoint, and not yet its last.
type openTurn struct {
	ref       int64
	opened    entry
	windows   map[string]*window  // The windows of the calls that are running, by the calls' ids.
	ended     []*window           // The windows that have ended since git last listed the folder.
	positions map[string]position // Where each repository stood when it was last compared.
	steps     []entry             // The turn's entries that changed a file.
}

// OpenTurn takes a turn's first checkpoint.
func (c *Checkpoints) OpenTurn(ctx context.Context, turn Turn) error {
	c.turn = nil
	opened := entry{Ref: turn.Ref, Kind: turnOpened, Time: time.Now(), Agent: turn.Agent, Message: turn.Message, Dir: logPath(c.paths.Dir)}
	err := c.withStore(ctx, func() error {
		if err := c.closeLate(ctx); err != nil {
			return err
		}
		c.last.followed = nil
		now, err := c.folder.snapshot(ctx, c.last)
		if err != nil {
			return err
		}
		if err := c.folder.save(ctx, now.files); err != nil {
			return err
		}
		opened.Manifest, err = c.folder.store.putManifest(now.files)
		if err != nil {
			return err
		}
		now.followed, c.last = map[string]bool{}, now
		c.turn = &openTurn{ref: turn.Ref, opened: opened, windows: map[string]*window{}, positions: c.folder.readPositions(ctx, now.repositories)}
		c.noneOpen = false
		return c.log.add(opened)
	})
	neverCovered := errors.Is(err, ErrNoRepository) && !exists(c.log.path)
	if err != nil && !neverCovered && c.turn == nil {
		opened.Failure = err.Error()
		_ = c.log.add(opened) // If this fails too, the entry is written with the next one.
	}
	return checkpointError(err)
}

func checkpointError(err error) error {
	if err == nil || errors.Is(err, ErrNoRepository) {
		return err
	}
	return i18n.CheckpointFailed.Err(err)
}

// A Call is a foreground command, or an edit tool, that may change files.
type Call struct {
	ID    string
	Paths []string // An edit names its paths, and a command has none.
	// Began is when the call was seen to be running. It is zero for one that is
	// held until StartCall returns, which is what makes attribution exact.
	Began time.Time
}

// noticeLag is how long a call that was not held may have run before it was seen.
const noticeLag = 250 * time.Millisecond

// StartCall records what others have changed so far. From then on, until EndCall, changes are the call's.
func (c *Checkpoints) StartCall(ctx context.Context, call Call) error {
	if c.turn == nil {
		return nil
	}
	w, held := &window{}, call.Began.IsZero()
	if len(call.Paths) > 0 {
		w.paths = c.inFolder(call.Paths)
	}
	if earlier := c.turn.windows[call.ID]; earlier != nil && w.paths != nil {
		w.paths = sortedSet(slices.Concat(earlier.paths, w.paths))
	}
	if !held {
		if w.paths == nil { // An edit needs no start: any change at a path that it names is its own.
			w.from = call.Began.Add(-noticeLag)
		}
		c.turn.windows[call.ID] = w
	}
	err := c.withStore(ctx, func() error {
		switch {
		case w.paths != nil:
			return c.checkPaths(ctx, w.paths)
		case held:
			return c.checkKnownFiles(ctx)
		default:
			return nil
		}
	})
	if held {
		w.from = time.Now()
		c.turn.windows[call.ID] = w
	}
	return checkpointError(err)
}

// inFolder makes paths relative to the folder. A path that checkpoints must not cover is returned absolute.
func (c *Checkpoints) inFolder(paths []string) []string {
	known := make([]string, len(paths))
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.folder.dir, path)
		}
		known[i] = fspath.Real(path)
		rel, inside := fspath.Relative(c.folder.dir, known[i])
		private := fspath.Within(c.folder.dataDir, known[i]) && !fspath.Within(c.folder.dataDir, c.folder.dir)
		if inside && !private && !slices.Contains(strings.Split(rel, "/"), ".git") {
			known[i] = rel
		}
	}
	return known
}

func (c *Checkpoints) endWindow(id string, at time.Time) *window {
	if c.turn == nil || c.turn.windows[id] == nil {
		return nil
	}
	w := c.turn.windows[id]
	delete(c.turn.windows, id)
	w.to, c.turn.ended = at, append(c.turn.ended, w)
	return w
}

// EndCall records what a call has changed. One that has not succeeded, or that
// now waits for the user, may still have changed something.
func (c *Checkpoints) EndCall(ctx context.Context, id string, at time.Time, succeeded bool) error {
	w := c.endWindow(id, at)
	if w == nil {
		return nil
	}
	return checkpointError(c.withStore(ctx, func() error {
		if w.paths == nil {
			return c.checkAll(ctx, turnStep)
		}
		if err := c.checkPaths(ctx, w.paths); err != nil || !succeeded {
			return err
		}
		return c.noteOutside(w.paths)
	}))
}

// maxCounted is the most files that a turn may change and still have its lines counted. The next turn waits for the count.
const maxCounted = 500

// A Closed turn is what its agent did to the files.
type Closed struct {
	chat.Changed
	Edited    []string // the paths that its edit tools changed
	ByCommand []string // the paths that its commands changed, other than by deleting them
}

// CloseTurn takes a turn's last checkpoint. Calls that were still running ended at the given time.
func (c *Checkpoints) CloseTurn(ctx context.Context, at time.Time) (closed Closed, err error) {
	if c.turn == nil {
		return closed, nil
	}
	for id := range c.turn.windows {
		c.endWindow(id, at)
	}
	err = c.withStore(ctx, func() error { return c.checkAll(ctx, turnClosed) })
	turn := History{c, c.turn.steps}
	c.turn, c.noneOpen = nil, err == nil
	return turn.summary(ctx), checkpointError(err)
}
