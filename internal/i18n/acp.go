package i18n

// What the adapter for ACP agents has to say.
var (
	ACPNoAnswer       = Text{"It gave no answer in %d seconds.", "%d 秒待っても応答がありませんでした。"}
	ACPWrongVersion   = Text{"It speaks version %d of ACP, and tasuki speaks version %d.", "ACP のバージョンが一致しません（エージェントは %d、tasuki は %d）。"}
	ACPNoSession      = Text{"It gave its session no id.", "エージェントがセッション ID を返しませんでした。"}
	ACPSettingRefused = Text{"It did not accept %q: %s", "%q を設定できませんでした: %s"}
	ACPRefusal        = Text{"The model refused to go on.", "モデルが続行を拒否しました。"}
	ACPTurnLimit      = Text{"It reached its limit for one turn (%s).", "1 ターンの上限に達しました（%s）。"}
	ACPNoReadOnly     = Text{"ACP has no way to run an agent read-only.", "ACP には、エージェントを読み取り専用で動かす方法がありません。"}
	ACPNeedsTrust     = Text{
		"ACP has no way to turn a project's own settings off, so this agent runs only in a trusted folder. Start with --trust.",
		"ACP ではプロジェクト側の設定を無効にできないため、このエージェントは信頼済みのフォルダーでのみ動きます。--trust を付けて起動してください。",
	}
	ACPOwnLogin = Text{"sign in with %s itself, in another terminal", "別のターミナルで %s を起動してログインしてください"}
)

// GrokBorrowedMode warns that Grok will not ask as tasuki's mode says.
var GrokBorrowedMode = Text{
	"It follows defaultMode %q in %s, so it may act without asking, whatever the mode here.",
	"%[2]s の defaultMode %[1]q に従うため、ここでのモードにかかわらず、確認なしで操作することがあります。",
}
