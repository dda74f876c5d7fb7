package i18n

// What the adapter for Claude Code has to say.
var (
	ClaudeStopped      = Text{"A hook stopped the turn: %s", "フックがターンを停止しました: %s"}
	ClaudeNoTranscript = Text{"Claude Code has no session %s in this folder", "このフォルダーに Claude Code のセッション %s はありません"}
)
