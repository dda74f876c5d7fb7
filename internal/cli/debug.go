package cli

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// startDebugLog appends to a log in the data folder. Nothing logs an environment value.
func (p *program) startDebugLog() error {
	path := filepath.Join(p.manager.Store.Dir(), "debug.log")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: withoutDetail})))
	slog.Debug("start", "version", p.version(), "system", runtime.GOOS+"/"+runtime.GOARCH, "pid", os.Getpid())
	warn(i18n.CLIDebugLog.F(path))
	return nil
}

// withoutDetail keeps a CLI's own words out of the log, since they may quote a key.
func withoutDetail(_ []string, a slog.Attr) slog.Attr {
	err, _ := a.Value.Any().(error)
	if notice, is := errors.AsType[*chat.Notice](err); is {
		return slog.String(a.Key, string(notice.Kind))
	}
	return a
}
