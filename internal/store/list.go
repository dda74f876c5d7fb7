package store

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// statsPerWorker spreads a long list over the cores, as nearly all its cost is in the kernel.
const statsPerWorker = 256

// A listing is what is known of a session without opening a file.
type listing struct {
	id      string
	updated time.Time
	size    int64
}

// ids returns the sessions of a project, or of all for "", in no order.
func (s *Store) ids(project string) ([]string, error) {
	var names []string
	path := filepath.Join(s.dir, sessionsFolder)
	err := s.disk.retry(func() (err error) {
		names, err = readNames(path)
		if errors.Is(err, fs.ErrNotExist) && absent(path) {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, &UnreadableError{path, err}
	}
	return s.inProject(slices.DeleteFunc(names, func(name string) bool { return !isID(name) }), project)
}

// readNames is os.ReadDir without the cost of sorting.
func readNames(path string) ([]string, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdirnames(0)
}

// inProject keeps the sessions of a project, or all of them for "".
func (s *Store) inProject(ids []string, project string) ([]string, error) {
	if project == "" || len(ids) == 0 {
		return ids, nil
	}
	moved, err := loadShared[map[string]string](s, movedFile)
	suffix := projectSuffix(project)
	return slices.DeleteFunc(ids, func(id string) bool { return cmp.Or(moved[id], id[idPart:]) != suffix }), err
}

// listings returns the sessions of a project, newest first.
func (s *Store) listings(project string) ([]listing, error) {
	ids, err := s.ids(project)
	return s.newestFirst(ids), err
}

func (s *Store) newestFirst(ids []string) []listing {
	listings := make([]listing, len(ids))
	var workers sync.WaitGroup
	for start := 0; start < len(ids); start += statsPerWorker {
		workers.Go(func() {
			for i := start; i < min(start+statsPerWorker, len(ids)); i++ {
				listings[i] = s.Session(ids[i]).listing()
			}
		})
	}
	workers.Wait()
	slices.SortFunc(listings, func(a, b listing) int { return cmp.Or(b.updated.Compare(a.updated), cmp.Compare(a.id, b.id)) })
	return listings
}

func (f *Folder) listing() listing {
	if info, err := os.Lstat(f.Path(journalFile)); err == nil {
		return listing{f.ID, info.ModTime(), info.Size()}
	}
	if info, err := os.Lstat(f.Path("")); err == nil {
		return listing{id: f.ID, updated: info.ModTime()}
	}
	return listing{id: f.ID, updated: time.Now()} // It may be the latest, and must not be passed over.
}

// Updated returns the time that the session is listed by.
func (f *Folder) Updated() time.Time { return f.listing().updated }

// Summary returns the session's row.
func (f *Folder) Summary() chat.Summary {
	summary, _ := f.store.summarize(f.listing(), "")
	return summary
}

// Resolve returns the one session whose id begins with prefix. An unknown one wraps ErrNoSession.
func (s *Store) Resolve(prefix string) (string, error) {
	ids, err := s.ids("")
	if err != nil {
		return "", err
	}
	start := strings.ToLower(prefix)
	ids = slices.DeleteFunc(ids, func(id string) bool { return start == "" || !strings.HasPrefix(id, start) })
	slices.Sort(ids)
	switch len(ids) {
	case 0:
		return "", i18n.StoreUnknownID.Err(ErrNoSession, prefix)
	case 1:
		return ids[0], nil
	default:
		return "", i18n.StoreAmbiguous.Err(prefix, len(ids), ids[0], ids[1])
	}
}

// List yields the sessions of a project, or of all for "", newest first. It reads
// each one only when its turn comes, and leaves out those that hold nothing.
func (s *Store) List(project string) (iter.Seq[chat.Summary], error) {
	listings, err := s.listings(project)
	return s.summaries(listings, project), err
}

func (s *Store) summaries(listings []listing, project string) iter.Seq[chat.Summary] {
	return func(yield func(chat.Summary) bool) {
		for _, l := range listings {
			if summary, listed := s.summarize(l, project); listed && !yield(summary) {
				return
			}
		}
	}
}

func (s *Store) summarize(l listing, project string) (summary chat.Summary, listed bool) {
	f := s.Session(l.id)
	state, err := f.State()
	summary = chat.Summary{
		ID: l.id, Title: f.title(&state), Agent: state.Agent, Status: cmp.Or(state.Status, chat.StatusIdle),
		Dir: cmp.Or(state.Project, project), Updated: l.updated, Todos: state.Todos, Natives: state.Natives, Branch: state.Branch, Pull: state.Pull,
	}
	summary.Live = f.Live()
	switch {
	case IsUnreadable(err):
		summary.Status = chat.StatusUnreadable
	case state.Empty() && (f.holdsNothing() || absent(f.Path(""))): // An empty session may be being removed just now.
		return summary, false
	case summary.Live != nil:
		summary.Status = summary.Live.Status
	case state.Status.Working() && !f.InUse():
		summary.Status = chat.StatusInterrupted
	}
	return summary, true
}

// title names a session that has no message after what waits to be sent.
func (f *Folder) title(state *chat.State) string {
	if state.Title != "" {
		return state.Title
	}
	if waiting, _ := f.unsent(); len(waiting) > 0 {
		return chat.Title(waiting[0])
	}
	return state.Branch
}
