package i18n

import "tasuki/internal/chat"

// Diffs.
var (
	DiffTurn        = Text{"Changes in the last turn", "直前のターンの変更"}
	DiffSession     = Text{"Changes in this session", "このセッションの変更"}
	DiffUncommitted = Text{"Uncommitted changes", "未コミットの変更"}
	DiffBranch      = Text{"Changes on this branch", "このブランチの変更"}
	DiffAgainst     = Text{"against %s", "%s との比較"}
	DiffBinary      = Text{"binary, or too large to compare", "バイナリ、または比較するには大きすぎます"}
	NoChanges       = Text{"No change was found. Ignored folders, and anything outside this one, are not checked.", "変更は見つかりませんでした。git が無視するフォルダと、このフォルダの外は確認していません。"}
	FolderShared    = Text{"Another session worked in this folder at the same time, and their changes cannot be told apart.", "別のセッションも同時にこのフォルダで作業していたため、どちらの変更か区別できません。"}
	TurnUnchecked   = Text{"A turn has no checkpoint, so what it changed is not known.", "チェックポイントのないターンがあり、その変更内容は分かりません。"}
	TurnUnfinished  = Text{"A turn has no closing checkpoint, so nobody is credited with what changed after its last finished call.", "終了時のチェックポイントがないターンがあります。最後に完了した呼び出しより後の変更は、誰のものか分かりません。"}
	AndMore         = Text{"%s and %d more", "%s ほか %d 件"}
	FileCount       = Plural{"%d file", "%d files", "%d ファイル"}

	Omissions = map[chat.OmitReason]Text{
		chat.OmitIgnored:      {"Changed, and left out since git ignores them: %s", "変更されましたが、git が無視するため対象外: %s"},
		chat.OmitLarge:        {"Changed, and left out for being over 10 MB: %s", "変更されましたが、10 MB を超えるため対象外: %s"},
		chat.OmitUnreadable:   {"Left out, since they cannot be read as files: %s", "ファイルとして読み取れないため対象外: %s"},
		chat.OmitOutside:      {"Edited outside what checkpoints cover: %s", "チェックポイントの範囲外で編集されました: %s"},
		chat.OmitNoRepository: {"Not under git, so not checked: %s", "git の管理外のため対象外: %s"},
		chat.OmitBlocked:      {"Not put back, since another file is in the way: %s", "別のファイルがあるため戻せません: %s"},
		chat.OmitLost:         {"Not put back, since the earlier content is gone: %s", "以前の内容が残っていないため戻せません: %s"},
	}
)

// Undo and redo.
var (
	UndoTitle        = Text{"Undo from this message on", "このメッセージ以降を元に戻す"}
	UndoPickTitle    = Text{"Go back to before which message?", "どのメッセージの前に戻りますか？"}
	UndoBoth         = Text{"Undo files and conversation", "ファイルと会話を戻す"}
	UndoFiles        = Text{"Undo the files only", "ファイルだけ戻す"}
	UndoConversation = Text{"Undo the conversation only", "会話だけ戻す"}
	UndoChoose       = Text{"Choose files…", "ファイルを選ぶ…"}
	UndoChooseTitle  = Text{"Which files?", "どのファイルを戻しますか？"}
	UndoEarlier      = Text{"Go back further…", "さらに前に戻る…"}
	UndoLeftAlone    = Text{"Left alone unless you tick them:", "選ばない限りそのままにします:"}
	UndoNoRepository = Text{"This folder is not in a git repository, so files cannot be undone.", "git リポジトリの外のため、ファイルは元に戻せません。"}
	UndoNoFiles      = Text{"Files cannot be undone: %v", "ファイルは元に戻せません: %v"}
	UndoDone         = Text{"Undone. /redo takes it back.", "元に戻しました。/redo で取り消せます。"}
	UndoDoneDraft    = Text{"Undone. To take it back: %s, then /redo.", "元に戻しました。取り消すには %s のあと /redo です。"}
	HintToggleAll    = Text{"all or none", "すべて"}
	HintDone         = Text{"done", "完了"}

	RedoTitle        = Text{"Take an undo back", "「元に戻す」を取り消す"}
	RedoPickTitle    = Text{"Take back which one?", "どれを取り消しますか？"}
	RedoYes          = Text{"Redo", "やり直す"}
	RedoFiles        = Text{"Bring the files back", "ファイルを取り戻す"}
	RedoWithMessages = Text{"Bring the messages back too", "メッセージも取り戻す"}
	RedoOther        = Text{"Another one…", "ほかの操作を選ぶ…"}

	UndoActions = map[chat.UndoAction]Text{
		chat.UndoRestore:  {"restore", "戻す"},
		chat.UndoDelete:   {"delete", "削除"},
		chat.UndoRecreate: {"recreate", "復元"},
	}
	Cautions = map[chat.Caution]Text{
		chat.CautionNotTheAgents: {"not by an agent", "エージェント以外の変更"},
		chat.CautionEditedSince:  {"also edited since", "その後も編集あり"},
		chat.CautionOnlyCopy:     {"may be the only copy", "唯一のコピーかもしれません"},
	}
	GitEvents = map[chat.GitEvent]Text{
		chat.GitCommitted: {"A commit was made in the turn, and it stays.", "このターンで作られたコミットは残ります。"},
		chat.GitSwitched:  {"The branch was switched in the turn, and an undo does not switch it back.", "このターンでブランチが切り替えられました。元のブランチには戻しません。"},
		chat.GitReset:     {"There was a git reset in the turn, which an undo does not take back.", "このターンで git reset が行われました。これは取り消しません。"},
		chat.GitRebased:   {"There was a rebase in the turn, which an undo does not take back.", "このターンでリベースが行われました。これは取り消しません。"},
		chat.GitMerged:    {"Commits were merged, pulled or picked in the turn, and they stay.", "このターンでマージなどにより取り込まれたコミットは残ります。"},
		chat.GitStashed:   {"The stash was changed in the turn, and an undo does not change it back.", "このターンで stash が変更されました。stash は元に戻しません。"},
	}
)

// Merging a worktree.
var (
	MergeInto          = Text{"Merge into %s…", "%s にマージする…"}
	NothingToMerge     = Text{"There is nothing to merge.", "マージする変更はありません。"}
	MergeCommits       = Text{"Commits:", "コミット:"}
	MergeUncommitted   = Text{"To be committed first:", "先にコミットするファイル:"}
	MergeOnlyInCommits = Text{"Also in those commits, though not in the result:", "結果には残りませんが、コミットには含まれるファイル:"}
	MergeCopies        = Text{"These came from worktree_copy, and one of the commits holds them:", "worktree_copy でコピーしたファイルがコミットに含まれています:"}
	HintMerge          = Text{"commit and merge", "コミットしてマージ"}
	Merging            = Text{"Merging…", "マージしています…"}
	MergeRefused       = Text{"Nothing was merged", "マージしていません"}
)
