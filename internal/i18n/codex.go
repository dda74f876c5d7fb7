package i18n

// What the Codex adapter has to say.
var (
	CodexReview        = Text{"Review the uncommitted changes, or what you describe", "未コミットの変更、または指定した内容をレビューする"}
	CodexNoCommand     = Text{"there is no command or skill named /%s", "/%s というコマンドやスキルはありません"}
	CodexModeForbidden = Text{
		"Your organisation's policy (requirements.toml) forbids mode %s, so it works as in %s.",
		"組織のポリシー (requirements.toml) で %s モードが禁止されているため、%s モードとして動作します。",
	}
	CodexNoReadOnly = Text{
		"Your organisation's policy (requirements.toml) allows only its own permission profiles, so it cannot be held to reading.",
		"組織のポリシー (requirements.toml) で権限プロファイルが限定されているため、読み取り専用では動かせません。",
	}
	CodexGateFailed   = Text{"tasuki's hook failed, so the turn was stopped: %s", "tasuki のフックが失敗したため、ターンを停止しました: %s"}
	CodexSteerBlocked = Text{"It ended the turn because a hook blocked a message: %s", "フックがメッセージを拒否したため、ターンを終了しました: %s"}
)
