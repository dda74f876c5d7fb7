package i18n

// What any adapter can have to say.
var (
	AgentOldest          = Text{"too old: tasuki needs %s or later", "古すぎます (%s 以降が必要です)"}
	AgentTooOld          = Text{"Version %s is too old: tasuki needs %s or later. Upgrade it with: %s", "バージョン %s は古すぎます。tasuki には %s 以降が必要です。更新するには: %s"}
	AgentNoAnswer        = Text{"It gave no answer in %d seconds.", "%d 秒待っても応答がありませんでした。"}
	AgentImageUnreadable = Text{"cannot read the image: %w", "画像を読み込めません: %w"}
	AgentImageRefused    = Text{"%s is not a PNG, JPEG, GIF or WebP image of at most %d MB", "%s は %d MB 以下の PNG・JPEG・GIF・WebP 画像ではありません"}
	AgentBatchFile       = Text{
		"%s is a batch file, and cmd.exe would read a part of its arguments as commands. Name the program itself as its command in the settings.",
		"%s はバッチファイルのため、引数の一部が cmd.exe のコマンドとして解釈されてしまいます。設定の command にはプログラム本体を指定してください。",
	}
	AgentUngated = Text{
		"It ran a command without tasuki's hook, which its own settings or flags have turned off. Only what it asks about is checked.",
		"エージェント側の設定またはフラグで tasuki のフックが無効になっており、コマンドが検査なしで実行されました。検査できるのはエージェントが確認を求めた操作だけです。",
	}
	AgentRootUntrusted = Text{
		"%s is above the folder that you have trusted, so it is off. Start tasuki in %s and trust that folder to turn it on.",
		"%s は信頼したフォルダーより上にあるため無効です。有効にするには、%s で tasuki を起動してそのフォルダーを信頼してください。",
	}
)
