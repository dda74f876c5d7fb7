package grok

import (
	"os"
	"path/filepath"
	"slices"

	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// borrowedMode finds a Claude Code setting under which Grok edits unasked, and
// which nothing that tasuki can send overrides. Of the folders, the first with a mode counts.
func borrowedMode(folders ...string) *chat.Notice {
	for _, folder := range folders {
		for _, name := range []string{"settings.local.json", "settings.json"} {
			path := filepath.Join(folder, ".claude", name)
			var settings struct{ Permissions struct{ DefaultMode string } }
			data, err := os.ReadFile(path)
			if err != nil || jsonrpc.Decode(data, &settings) != nil || settings.Permissions.DefaultMode == "" {
				continue
			}
			if mode := settings.Permissions.DefaultMode; slices.Contains([]string{"acceptEdits", "auto", "bypassPermissions"}, mode) {
				return &chat.Notice{Kind: chat.NoticeFromAgent, Detail: i18n.GrokBorrowedMode.F(mode, path)}
			}
			return nil
		}
	}
	return nil
}
