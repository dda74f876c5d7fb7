package grok

import (
	"os"
	"path/filepath"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// ignoreClaudeSettings is the one way to override a mode that Grok takes from
// Claude Code's settings. It drops their rules too, so it is used only at need.
const ignoreClaudeSettings = "_GROK_CLAUDE_MARKER_OVERRIDE=1"

// maxSettings is the size of the largest file of settings that is read.
const maxSettings = 32 << 20

// borrowedMode finds a Claude Code setting, in the home or from dir upwards,
// under which Grok would edit unasked.
func borrowedMode(dir, home string) *chat.Notice {
	folders := []string{home, dir}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		folders = append(folders, parent)
	}
	for _, folder := range folders {
		for _, name := range []string{"settings.local.json", "settings.json"} {
			path := filepath.Join(folder, ".claude", name)
			var settings struct{ Permissions struct{ DefaultMode string } }
			if info, err := os.Stat(path); err == nil && info.Size() > maxSettings {
				return &chat.Notice{Kind: chat.NoticeFromAgent, Detail: i18n.GrokLargeSettings.F(path, maxSettings>>20)}
			}
			if text, ok := agents.ReadText(path, maxSettings); !ok || jsonrpc.Decode([]byte(text), &settings) != nil {
				continue
			}
			if mode := settings.Permissions.DefaultMode; slices.Contains([]string{"acceptEdits", "auto", "bypassPermissions"}, mode) {
				return &chat.Notice{Kind: chat.NoticeFromAgent, Detail: i18n.GrokBorrowedMode.F(mode, path)}
			}
		}
	}
	return nil
}
