package i18n

// What the adapter for ACP agents has to say.
var (
	ACPNoAnswer       = Text{"It gave no answer in %d seconds.", "%d 秒待っても応答がありませんでした。"}
	ACPWrongVersion   = Text{"It speaks version %d of ACP, and tasuki speaks version %d.", "ACP のバージョンが一致しません（エージェントは %d、tasuki は %d）。"}
	ACPNoSession      = Text{"It gave its session no id.", "エージェントがセッション ID を返しませんでした。"}
	ACPSettingRefused = Text{"It did not accept %q (see /model or --model): %s", "%q を設定できませんでした (/model か --model で変更できます): %s"}
	ACPRefusal        = Text{"The model refused to go on.", "モデルが続行を拒否しました。"}
	ACPTurnLimit      = Text{"It reached its limit for one turn (%s).", "1 ターンの上限に達しました（%s）。"}
	ACPNoReadOnly     = Text{"ACP has no way to run an agent read-only.", "ACP には、エージェントを読み取り専用で動かす方法がありません。"}
	ACPNeedsTrust     = Text{
		"ACP has no way to turn a project's own settings off, so this agent runs only in a trusted folder. Start with --trust.",
		"ACP ではプロジェクト側の設定を無効にできないため、このエージェントは信頼済みのフォルダーでのみ動きます。--trust を付けて起動してください。",
	}
	ACPOwnLogin = Text{"sign in with %s itself, in another terminal", "別のターミナルで %s を起動してログインしてください"}
)

// GrokBorrowedMode says why Grok runs without the settings that it usually shares with Claude Code.
var GrokBorrowedMode = Text{
	"It would take the mode %s from %s and edit unasked, so it runs without Claude Code's settings, their allow and deny rules included.",
	"モード %s (%s) を引き継ぐと確認なしで編集してしまうため、Claude Code の設定 (許可・拒否ルールを含む) を使わずに実行します。",
}

// GrokLargeSettings is GrokBorrowedMode for a file that could hide any mode.
var GrokLargeSettings = Text{
	"%s is over %d MB, too large to check, so it runs without Claude Code's settings, their allow and deny rules included.",
	"%s は %d MB を超えており確認できないため、Claude Code の設定 (許可・拒否ルールを含む) を使わずに実行します。",
}
