package i18n

// What the adapter for ACP agents has to say.
var (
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
	ACPWillNotAsk = Text{
		"It would act without asking (%s stays %s). Take that out of its flags or settings, or use mode full.",
		"確認なしで動作する設定のままです (%s が %s)。フラグまたは設定から外すか、full モードを使ってください。",
	}
	ACPOwnLogin = Text{"sign in with %s itself, in another terminal", "別のターミナルで %s を起動してログインしてください"}
)

// What the adapter for Grok has to say of a project's own settings.
var (
	GrokTrustsItself = Text{
		"You have trusted this repository in Grok itself, so its settings, hooks and servers are on (%s). /hooks-untrust in Grok's own client turns them off.",
		"このリポジトリは Grok 側で信頼されているため、設定・フック・サーバーが有効です (%s)。無効にするには Grok のクライアントで /hooks-untrust を実行してください。",
	}
	GrokRootUntrusted = Text{
		"It trusts a whole repository or none of it, and %s is above the folder that you have trusted. So the project's settings and instructions are off until you trust %s.",
		"Grok の信頼はリポジトリ単位で、%s は信頼したフォルダーより上にあります。%s を信頼するまで、プロジェクトの設定と指示ファイルは無効です。",
	}
)
