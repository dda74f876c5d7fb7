package session

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/fspath"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
	"tasuki/internal/workspace"
)

// doLocally carries out the commands that need only the disk, and reports whether this is one.
func (w *Window) doLocally(ctx context.Context, command api.Command) (reply api.Reply, isLocal bool, err error) {
	switch c := command.(type) {
	case api.SetDraft:
		w.setDraft(c)
	case api.BeginEdit:
		reply.Path, err = w.draft.beginEdit(c.Text)
	case api.EndEdit:
		err = w.draft.endEdit()
	case api.Attach:
		w.needSession() // The session clears its folder away if nothing comes of it.
		reply.Path, err = w.folder.Attach(c.Name, c.Data)
	case api.ReadOlder:
		var page store.Page
		page, err = w.folder.Older(c.Before)
		reply.Page = page.Page
	case api.ReadLater:
		var page store.Page
		page, err = w.folder.Later(c.From)
		reply.Page = page.Page
	case api.ListMessages:
		reply.Page.Records, err = w.folder.Messages()
	case api.ListFiles:
		if c.Tracked {
			reply.Files = workspace.TrackedFiles(ctx, w.snapshot().State.Dir)
		} else {
			reply.Files, err = workspace.Files(ctx, w.snapshot().State.Dir)
		}
	case api.FindBranch:
		reply.Branch = workspace.Branch(ctx, w.snapshot().State.Dir)
	case api.Fork:
		if err = w.sync(ctx); err == nil {
			reply.Session, err = history.Fork(w.manager.Store, w.folder.ID, c.Through)
		}
	case api.Export:
		if err = w.sync(ctx); err == nil {
			reply.Path, reply.Skipped, err = w.export(c.Path)
		}
	default:
		return reply, false, nil
	}
	return reply, true, err
}

// setDraft warms the CLI at most once between two saves, and not after a failure, which would only repeat.
func (w *Window) setDraft(c api.SetDraft) {
	first, now := w.draft.set(c), w.snapshot()
	if !chat.Blank(c.Segments) {
		w.needSession() // The draft's session needs a journal.
	}
	if c.Warm && first && now.Access == api.Writing && (now.Hold == api.NothingToSend || now.Hold == api.HeldByUser) {
		crash.Go(func() { _, _ = w.forward(w.ctx, api.Warm{}) }) // The message itself reports a failure.
	}
}

// sync brings the journal up to date, if there is a session that can.
func (w *Window) sync(ctx context.Context) error {
	if w.snapshot().Access != api.Writing {
		return nil
	}
	_, err := w.Do(ctx, api.Sync{})
	return err
}

// export writes a new file, as JSON if its name says so. It replaces none. With no
// name it goes in the session's own folder, where no commit can take it along.
func (w *Window) export(path string) (written string, skipped int, err error) {
	path = fspath.ExpandOwnHome(path)
	if path == "" {
		path = w.folder.Path("export-" + time.Now().Format("20060102-150405") + ".md")
	}
	format := history.Markdown
	if strings.EqualFold(filepath.Ext(path), ".json") {
		format = history.JSON
	}
	if state := w.snapshot().State; state.Empty() {
		return "", 0, i18n.StoreNoMessages.Err(w.folder.ID)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", 0, exportFailure(path, err)
	}
	skipped, err = history.Export(file, w.folder, format)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", 0, errors.Join(exportFailure(path, err), os.Remove(path))
	}
	return path, skipped, nil
}

// exportFailure words the system's error for the file of an export. Any other error has words of its own.
func exportFailure(path string, err error) error {
	failure, isPathError := errors.AsType[*fs.PathError](err)
	info, statErr := os.Stat(path)
	switch {
	case !isPathError || failure.Path != path:
		return err
	case statErr == nil && info.IsDir():
		return i18n.StoreExportIsDir.Err(path)
	case errors.Is(err, fs.ErrExist):
		return i18n.StoreExportExists.Err(path)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return i18n.StoreExportNoDir.Err(filepath.Dir(path))
	case errors.Is(err, fs.ErrPermission):
		return i18n.StoreExportDenied.Err(path)
	default:
		return i18n.StoreNotSaved.Err(path, failure.Err)
	}
}

// MoveTarget returns the project that a session whose folder has gone would work in:
// its own if that is still there, and else the folder that this process is in, under the name that it has now.
func (g *Manager) MoveTarget(place chat.Place) string {
	if _, err := os.Stat(place.Project); err == nil {
		return place.Project
	}
	if _, err := os.Stat(g.Project); err == nil {
		return g.Project
	}
	here, _ := os.Getwd()
	return fspath.Real(here)
}
