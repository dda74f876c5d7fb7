package i18n

// What a session's host, and the commands for it, say.
var (
	HostOtherVersion = Text{
		"another version of tasuki (%s) runs this session, so it can only be read here until that ends; tasuki stop ends its work",
		"別の版の tasuki (%s) がこのセッションを実行中のため、終わるまでは表示のみできます。tasuki stop で作業を止められます",
	}
	HostSilent = Text{"the process that holds session %s does not answer", "セッション %s のプロセスが応答しません"}

	CLIStop        = Text{"End the work of a session, or of all", "セッションの作業を止める"}
	CLIWait        = Text{"Wait for a session to finish, and print its reply", "セッションの完了を待ち、返答を表示する"}
	FlagStopAll    = Text{"every session that is at work, in any folder", "すべてのフォルダの、作業中の全セッション"}
	FlagDetach     = Text{"print the session's id and return, while the turn goes on", "セッション ID を表示して戻り、ターンは続ける"}
	FlagHere       = Text{"move the session to this folder", "セッションをこのフォルダに移す"}
	CLIStopped     = Text{"stopped %s", "%s を止めました"}
	CLINotAtWork   = Text{"nothing was at work", "作業中のセッションはありませんでした"}
	CLIWaitsForYou = Text{"the session waits for an answer: tasuki --resume %s", "セッションは回答を待っています: tasuki --resume %s"}
	CLINoTurn      = Text{"session %s has had no turn", "セッション %s にはまだターンがありません"}
	CLIHereNeedsID = Text{"--here moves a stored session; name it with --resume ID", "--here は保存済みのセッションを移します。--resume ID で指定してください"}
	CLIAsPrompt    = Text{"%w\nto send these words as a prompt, put -- in front of them", "%w\nプロンプトとして送るには、前に -- を付けてください"}
	CLIFolderGone  = Text{
		"the session's folder %s is no longer there; add --here to move the session to this folder, or to make its worktree again",
		"セッションのフォルダ %s が見つかりません。--here を付けると、セッションをこのフォルダに移すか、ワークツリーを作り直します",
	}
	CLIDetachedLeft = Text{"still running, detached from its command: %s (pid %d)", "コマンドから切り離されて実行中です: %s (pid %d)"}

	DoctorSizes      = Text{"%s of sessions, %s of checkpoints, %s of worktrees", "セッション %s、チェックポイント %s、ワークツリー %s"}
	DoctorFolderGone = Plural{"%d session works in %s, which is no longer there", "%d sessions work in %s, which is no longer there", "%d 件のセッションのフォルダ %s が見つかりません"}
	DoctorMoveFix    = Text{"from the folder's new place: tasuki --resume %s", "移動先のフォルダで実行してください: tasuki --resume %s"}
)
