package i18n

// What the adapter for Claude Code has to say.
var (
	ClaudeNoAnswer     = Text{"No answer to %s in 30 seconds.", "%s への応答が 30 秒間ありませんでした。"}
	ClaudeStopped      = Text{"A hook stopped the turn: %s", "フックがターンを停止しました: %s"}
	ClaudeNoTranscript = Text{"Claude Code has no session %s in this folder", "このフォルダーに Claude Code のセッション %s はありません"}
)
