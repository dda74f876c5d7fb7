package i18n

// Features that people know from the vendors' own clients: the list of keys, Esc twice, shell lines, /btw, vim keys, editing a plan, /config, /memory and /init.
var (
	KeysTitle         = Text{"Keys", "キー一覧"}
	ScreenAgainToUndo = Text{"Press it again for /undo.", "もう一度押すと /undo を開きます。"}
	ShellAbove        = Plural{"%d more line in the chip", "%d more lines in the chip", "ほか %d 行は貼り付けの中"}
	SideQuestionEmpty = Text{"write the question after the command", "コマンドのあとに質問を書いてください"}

	VimOn     = Text{"Vim keys are on. To keep them, set vim = true in /config.", "vim のキー操作を有効にしました。常に使うには /config で vim = true にしてください。"}
	VimOff    = Text{"Vim keys are off.", "vim のキー操作を無効にしました。"}
	VimInsert = Text{"INSERT", "挿入"}
	VimNormal = Text{"NORMAL", "ノーマル"}
	VimVisual = Text{"VISUAL", "ビジュアル"}
	VimLines  = Text{"VISUAL LINE", "ビジュアル 行"}

	PlanEdited   = Text{"%s's plan, as you edited it", "%s の計画 (編集済み)"}
	PlanSendBack = Text{"Send it back, to plan further", "この内容で計画を続けさせる"}
	PlanCarryOut = Text{"I have edited the plan, and approve this version. Carry it out.\n\n%s", "計画を編集しました。この内容で承認します。実行してください。\n\n%s"}
	PlanGoOnFrom = Text{"I have edited the plan. Go on planning from this version.\n\n%s", "計画を編集しました。この内容をもとに計画を続けてください。\n\n%s"}

	EditorFailed       = Text{"the editor failed: %w", "エディタが失敗しました: %w"}
	SettingsEdited     = Text{"The settings apply from tasuki's next start.", "設定は tasuki の次の起動から有効になります。"}
	InstructionsTitle  = Text{"Which instructions?", "どの指示ファイルを編集しますか？"}
	InstructionsNote   = Text{"An agent reads its instructions when it next starts.", "指示は、エージェントの次の起動時に読み込まれます。"}
	InstructionsPrompt = Text{
		"Study this project, and write %s for the coding agents that will work on it, or improve the one that is there. Keep it short: how to build, test and lint, how the code is laid out, and the conventions that the code does not make plain.",
		"このプロジェクトを調べて、ここで作業するコーディングエージェント向けの %s を書いてください。すでにあれば改善してください。ビルド・テスト・lint の方法、コードの構成、コードからは読み取れない規約を、簡潔にまとめてください。",
	}
)
