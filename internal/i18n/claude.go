package i18n

// What the adapter for Claude Code has to say.
var (
	ClaudeFellBack = Text{"%s answers instead: %s", "代わりに %s が応答します: %s"}
	ClaudeStopped  = Text{"A hook stopped the turn: %s", "フックがターンを停止しました: %s"}
)
