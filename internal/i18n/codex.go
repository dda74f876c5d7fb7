package i18n

// What the Codex adapter has to say.
var (
	CodexReview       = Text{"Review the uncommitted changes, or what you describe", "未コミットの変更、または指定した内容をレビューする"}
	CodexNoCommand    = Text{"there is no command or skill named /%s", "/%s というコマンドやスキルはありません"}
	CodexGateFailed   = Text{"tasuki's hook failed, so the turn was stopped: %s", "tasuki のフックが失敗したため、ターンを停止しました: %s"}
	CodexSteerBlocked = Text{"It ended the turn because a hook blocked a message: %s", "フックがメッセージを拒否したため、ターンを終了しました: %s"}
)
