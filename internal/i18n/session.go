package i18n

// What a session says when it cannot do something.
var (
	SessionUnknownAgent      = Text{"there is no agent %q; choose one of: %s", "エージェント %q はありません。次から選んでください: %s"}
	SessionTooLarge          = Text{"the message has %d characters, and %s takes at most %d; shorten it or choose another agent", "メッセージは %d 文字ですが、%s の上限は %d 文字です。短くするか、別のエージェントを選んでください"}
	SessionNoImages          = Text{"%s takes no images; remove the image or choose another agent", "%s は画像に対応していません。画像を外すか、別のエージェントを選んでください"}
	SessionBusy              = Text{"the agent is working; wait for it, or interrupt it first", "エージェントが作業中です。終わるのを待つか、先に中断してください"}
	SessionNoCompact         = Text{"%s cannot compact its context on request", "%s はコンテキストの手動圧縮に対応していません"}
	SessionNothingToCompact  = Text{"%s has nothing to compact yet", "%s には、まだ圧縮する内容がありません"}
	SessionNotLoaded         = Text{"the history has not been read yet", "履歴をまだ読み込めていません"}
	SessionOutboxDamaged     = Text{"the saved draft and queue were damaged; the file is kept in the session's folder", "保存済みの下書きと送信待ちが破損していました。ファイルはセッションのフォルダに残しています"}
	SessionNoAgentForOpinion = Text{"no other agent is ready to give a second opinion", "意見を聞けるエージェントがほかにいません"}
	SessionNotReadOnly       = Text{"%s cannot be kept from changing files, so it gives no second opinions", "%s は読み取り専用で実行できないため、意見を聞けません"}
	SessionOpinionPending    = Text{"%s is still working on the last question", "%s は前の質問に回答中です"}
	SessionNothingToReview   = Text{"there are no changes to review; add a question", "レビューする変更がありません。質問を添えてください"}
	HandoffMasked            = Text{"secrets masked: %d", "伏せた秘密情報: %d 件"}
	SessionNoRecord          = Text{"the record that agents look earlier work up in could not be written: %v", "エージェントが過去の作業を調べるための記録を書き込めませんでした: %v"}
	SessionNoCheckpoint      = Text{"this turn's changes to files cannot be undone: %w", "このターンのファイル変更は元に戻せません: %w"}
	SessionNothingToRedo     = Text{"there is no undo to take back", "やり直せる操作がありません"}
	SessionPlanStale         = Text{"the conversation has moved on; try again", "会話が先に進みました。もう一度実行してください"}
	SessionWorktreeUntrusted = Text{"a worktree needs a trusted folder; add --trust, or trust it in /permissions", "ワークツリーの作成にはフォルダの信頼が必要です。--trust を付けるか、/permissions で信頼してください"}
	SessionTrustUnanswered   = Text{"no agent starts until you have said whether to trust this folder", "このフォルダを信頼するかどうかを選ぶまで、エージェントは起動しません"}
	SessionNoRoomForOpinion  = Text{"the question leaves %s no room for the conversation; shorten it", "質問が長く、%s に会話を渡せません。質問を短くしてください"}
	SessionUnknownCommand    = Text{"the session does not know the command %s", "セッションはコマンド %s を知りません"}
	SessionFolderGone        = Text{"the session's folder %s is no longer there", "セッションのフォルダ %s が見つかりません"}
	SessionClosed            = Text{"the session ended before it answered; try again", "応答の前にセッションが終了しました。もう一度実行してください"}
	SessionScriptHolds       = Text{"tasuki run holds this session, so it can only be watched until that ends", "tasuki run がこのセッションを使用中です。終わるまでは表示のみできます"}
	SessionHostLost          = Text{"the session's process ended unexpectedly, so a new one carries on; nothing that was sent is lost", "セッションのプロセスが予期せず終了したため、新しいプロセスで続けます。送信済みの内容は失われていません"}
	SessionNoHost            = Text{"this session's work will stop when the window closes, since it could not get a process of its own: %w", "専用のプロセスを起動できなかったため、ウィンドウを閉じるとこのセッションの作業は止まります: %w"}
	SessionSavedElsewhere    = Text{"%w\nwhat could not be saved is in %s, and the next open of the session takes it back in", "%w\n保存できなかった内容は %s にあります。次にセッションを開くと取り込まれます"}
	SessionNothingChosen     = Text{"no file is ticked", "ファイルが選ばれていません"}
	SessionUnseenWork        = Text{"nothing was deleted, since the worktree has more work than was listed: %s", "一覧にない作業がワークツリーにあるため、削除していません: %s"}
	SessionNoWorktree        = Text{"this session has no worktree; start one with --worktree or /new worktree", "このセッションにはワークツリーがありません。--worktree か /new worktree で作成できます"}
)
