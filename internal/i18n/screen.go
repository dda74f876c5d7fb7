package i18n

// The chat screen.
var (
	Placeholder        = Text{"Message %s…", "%s にメッセージ…"}
	Welcome            = Text{"One conversation, any agent.", "ひとつの会話を、どのエージェントとでも。"}
	WelcomeHints       = Text{"/agent hands it to another, / lists the commands, and @ names a file.", "/agent で引き継ぎ、/ でコマンド一覧、@ でファイルを指定できます。"}
	NoAgents           = Text{"No agent is installed. Install one of these:", "エージェントがインストールされていません。次のいずれかをインストールしてください:"}
	TryDemo            = Text{"Or try tasuki with no account: run make demo in its checkout.", "アカウントなしで試すには、tasuki のリポジトリで make demo を実行してください。"}
	Untrusted          = Text{"This folder is not trusted, so agents run with its own settings, hooks and servers off.", "このフォルダは信頼されていないため、フォルダ内の設定・フック・サーバーを無効にしてエージェントを実行します。"}
	UntrustedForOthers = Text{"The other agents run with the folder's settings, hooks and servers off.", "ほかのエージェントは、フォルダ内の設定・フック・サーバーを無効にして実行します。"}
	AgentChosen        = Text{"In use", "使用中"}
	AgentInstalled     = Text{"Installed", "導入済み"}
	RecentSessions     = Text{"Recent sessions", "最近のセッション"}
	Todos              = Text{"To do", "やること"}
	NewSession         = Text{"New session", "新しいセッション"}
	ResumeWith         = Text{"To resume: %s", "再開するには: %s"}

	HeaderUntrusted = Text{"untrusted", "未信頼"}
	HeaderTrustedBy = Text{"trusted by %s", "%s は信頼済み"}
	HeaderContext   = Text{"%s context", "コンテキスト %s"}

	NotSaved     = Text{"Not saved", "未保存"}
	OthersWait   = Plural{"%d other session waits (%s)", "%d other sessions wait (%s)", "ほかの %d 件が応答待ち (%s)"}
	AgentBack    = Text{"%s is back", "%s が使えるようになりました"}
	TasksRunning = Plural{"%d task (/tasks)", "%d tasks (/tasks)", "タスク %d 件 (/tasks)"}

	ActivityUnreadable = Text{"The history is safe, but cannot be read just now. Messages are held until it is back. %v", "履歴は失われていませんが、今は読み込めません。読み込めるまでメッセージは保留します。%v"}
	ActivityNotSaved   = Text{"Not saved yet; trying again. %v", "未保存です。保存を再試行しています。%v"}
	ActivityRetrying   = Text{"%s is retrying (%d) %s", "%s が再試行しています (%d 回目) %s"}
	ActivityFinding    = Text{"Looking for an agent to carry on…", "引き継ぐエージェントを探しています…"}
	ActivityWaiting    = Text{"%s goes on at %s.", "%s は %s に再開します。"}
	ActivityOpinion    = Text{"Asking %s for a second opinion…", "%s に意見を聞いています…"}
	ActivityShell      = Text{"Running your command…", "コマンドを実行しています…"}
	ActivityQueued     = Text{"queued", "送信待ち"}
	ActivityHeld       = Text{"held", "保留中"}

	ScreenDamaged       = Plural{"%d line of the history could not be read, and was skipped. The file is unchanged.", "%d lines of the history could not be read, and were skipped. The file is unchanged.", "履歴のうち %d 行を読み取れなかったため、読み飛ばしました。ファイルは変更していません。"}
	ScreenPressAgain    = Text{"Press it again to leave.", "もう一度押すと終了します。"}
	ScreenEmptyDraft    = Text{"Type a message first.", "メッセージを入力してください。"}
	ScreenNoSteer       = Text{"%s takes no message during a turn, so it is queued.", "%s は作業中のメッセージに対応していないため、送信待ちにしました。"}
	ScreenShellBusy     = Text{"Your last command is still running; %s stops it.", "前のコマンドがまだ実行中です。%s で停止できます。"}
	ScreenShellStopped  = Text{"The command was stopped.", "コマンドを停止しました。"}
	ScreenShellExit     = Text{"The command exited with status %d.", "コマンドは終了コード %d で終了しました。"}
	ScreenPasteTooLarge = Text{"The paste is over %d MB, and was left out. Save it to a file and name that instead.", "貼り付けが %d MB を超えたため、取り込みませんでした。ファイルに保存して、そのパスを伝えてください。"}
	ScreenEditorFailed  = Text{"The editor failed; the draft has what it had saved: %w", "エディタが失敗しました。保存済みの内容は下書きにあります: %w"}
	Copied              = Plural{"Copied %d character.", "Copied %d characters.", "%d 文字をコピーしました。"}
	NothingToCopy       = Text{"There is nothing to copy.", "コピーする内容がありません。"}
	Exported            = Text{"Exported to %s", "%s に書き出しました"}
	PassOpinion         = Text{"A second opinion from %s:\n", "%s の意見:\n"}
	NothingYet          = Text{"There are no messages yet.", "まだメッセージがありません。"}
)

// Hints, each of which follows the name of a key.
var (
	HintSend         = Text{"send", "送信"}
	HintQueue        = Text{"queue", "予約"}
	HintSteer        = Text{"send now", "今すぐ送る"}
	HintSendHeld     = Text{"send held", "保留分を送信"}
	HintGoOn         = Text{"go on", "続行"}
	HintResolve      = Text{"have it resolved", "解消を依頼"}
	HintInterrupt    = Text{"interrupt", "中断"}
	HintAnswer       = Text{"answer", "回答"}
	HintSwitch       = Text{"switch", "切り替え"}
	HintSignIn       = Text{"sign in", "ログイン"}
	HintKeys         = Text{"keys", "キー一覧"}
	HintMode         = Text{"mode", "モード"}
	HintNewline      = Text{"new line", "改行"}
	HintChip         = Text{"open chip", "貼り付けを開く"}
	HintEditQueue    = Text{"edit queue", "予約を編集"}
	HintPass         = Text{"pass it on", "意見を渡す"}
	HintOpen         = Text{"open", "開く"}
	HintBack         = Text{"back", "戻る"}
	HintCopy         = Text{"copy", "コピー"}
	HintChoose       = Text{"choose", "決定"}
	HintClose        = Text{"close", "閉じる"}
	HintLeave        = Text{"leave", "終了"}
	HintCancel       = Text{"cancel", "中止"}
	HintScroll       = Text{"scroll", "スクロール"}
	HintDeny         = Text{"deny", "拒否"}
	HintDecline      = Text{"decline", "回答しない"}
	HintToggle       = Text{"tick", "選択"}
	HintComplete     = Text{"complete", "補完"}
	HintPreview      = Text{"preview", "内容を見る"}
	HintSave         = Text{"save", "保存"}
	HintAsText       = Text{"as plain text", "テキストにする"}
	HintEdit         = Text{"edit", "編集"}
	HintRemove       = Text{"remove", "取り消す"}
	HintStop         = Text{"stop", "停止"}
	HintSendCode     = Text{"send code", "コードを送信"}
	HintCopyURL      = Text{"copy URL", "URL をコピー"}
	HintEarlier      = Text{"earlier", "前へ"}
	HintLater        = Text{"later", "次へ"}
	HintFolders      = Text{"this or all folders", "フォルダの範囲"}
	HintRename       = Text{"rename", "名前変更"}
	HintDelete       = Text{"delete", "削除"}
	HintLastTurn     = Text{"last turn", "直前のターン"}
	HintWholeSession = Text{"whole session", "セッション全体"}
)
