package codex

import (
	"cmp"
	"context"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

// list asks a server for every page, until each returns false.
func list[T any](ctx context.Context, spec process.Spec, method string, params listParams, each func(T) bool) error {
	return process.InEmptyFolder(spec, func(spec process.Spec) error {
		return consult(ctx, spec, func(s *jsonrpc.Conn) error {
			for {
				var entries page[T]
				if err := s.Call(ctx, method, params, &entries); err != nil {
					return err
				}
				for _, entry := range entries.Data {
					if !each(entry) {
						return nil
					}
				}
				params.Cursor = entries.NextCursor
				if params.Cursor == "" {
					return nil
				}
			}
		})
	})
}

func (a *agent) Sessions(ctx context.Context, dir string) (sessions []agents.NativeSession, err error) {
	type stored struct {
		ID, Name, Preview, Cwd string
		UpdatedAt              int64
	}
	// Left to itself, Codex hides one-shot sessions and those of other providers.
	params := listParams{
		Cwd: spellings(dir), SortKey: "updated_at", Limit: 100,
		Sources: []string{"cli", "vscode", "exec", "appServer"}, Providers: []string{},
	}
	err = list(ctx, a.spec, "thread/list", params, func(s stored) bool {
		title := chat.TitleOf(cmp.Or(s.Name, s.Preview))
		sessions = append(sessions, agents.NativeSession{ID: s.ID, Dir: s.Cwd, Title: title, Updated: agents.UnixTime(s.UpdatedAt)})
		return true
	})
	return sessions, err
}
