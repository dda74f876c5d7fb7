package codex

import (
	"cmp"
	"context"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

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
	err = a.outsideProject(ctx, func(conn *jsonrpc.Conn) error {
		for {
			var threads page[stored]
			if err := conn.Call(ctx, "thread/list", params, &threads); err != nil {
				return err
			}
			for _, t := range threads.Data {
				title := chat.TitleOf(cmp.Or(t.Name, t.Preview))
				sessions = append(sessions, agents.NativeSession{ID: t.ID, Dir: t.Cwd, Title: title, Updated: agents.UnixTime(t.UpdatedAt)})
			}
			if threads.NextCursor == "" {
				return nil
			}
			params.Cursor = threads.NextCursor
		}
	})
	return sessions, err
}
