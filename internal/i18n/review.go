package i18n

import "tasuki/internal/chat"

// The review screen.
var (
	ReviewCreated   = Text{"new", "新規"}
	ReviewDeleted   = Text{"deleted", "削除"}
	ReviewComparing = Text{"comparing…", "比較中…"}
	ReviewFiles     = Text{"Go to a file", "ファイルへ移動"}
	ReviewSearch    = Text{"Search the changes", "変更内容を検索"}
	ReviewWait      = Text{"This file is still being compared.", "このファイルはまだ比較中です。"}
	ReviewComments  = Plural{"%d comment", "%d comments", "コメント %d 件"}
	CommentTitle    = Text{"Comment on %s", "%s へのコメント"}
	CommentField    = Text{"what should change?", "直してほしい内容"}
	CommentsInDraft = Plural{"%d comment is in the draft, as one chip.", "%d comments are in the draft, as one chip.", "コメント %d 件を下書きにまとめました。"}

	RevertHunkTitle = Text{"Take back this hunk?", "この変更箇所を元に戻しますか？"}
	RevertFileTitle = Text{"Take back this file?", "このファイルを元に戻しますか？"}
	RevertYes       = Text{"Take it back", "元に戻す"}
	RevertDelete    = Text{"Take it back, which deletes the file", "元に戻す (ファイルを削除します)"}
	RevertDone      = Text{"Taken back, and the agent will be told. /redo brings it back.", "元に戻しました。エージェントにも伝えます。/redo で取り消せます。"}

	HintComment     = Text{"comment", "コメント"}
	HintSelect      = Text{"range", "範囲"}
	HintHunk        = Text{"hunk", "次の変更"}
	HintFile        = Text{"file", "次のファイル"}
	HintSearch      = Text{"search", "検索"}
	HintTakeBack    = Text{"take back", "元に戻す"}
	HintUncommitted = Text{"uncommitted", "未コミット"}
	HintBranch      = Text{"branch", "ブランチ"}
)

// The steps of a commit and a pull request.
var (
	CommitTitle      = Text{"Commit message", "コミットメッセージ"}
	CommitFilesTitle = Text{"Which files?", "どのファイルをコミットしますか？"}
	CommitTicked     = Text{"%d of %s", "%[2]s中 %[1]d 件"}
	CommitField      = Text{"what changed, and why", "変更の内容と理由"}
	Committing       = Text{"Committing…", "コミットしています…"}
	CommitRefused    = Text{"Nothing was committed", "コミットしていません"}
	Concerns         = map[chat.Concern]Text{
		chat.ConcernSecret:   {"looks like a secret", "秘密情報のようです"},
		chat.ConcernConflict: {"has conflict markers", "競合マーカーがあります"},
		chat.ConcernStaged:   {"staged by you", "あなたがステージ済み"},
	}

	StepWriting = Text{"%s is writing…", "%s が書いています…"}
	StepStopped = Text{"Stopped.", "中止しました。"}
	StepAgain   = Text{"Edit, and try again", "編集してやり直す"}
	StepToDraft = Text{"Put this in the draft, for an agent", "エージェントに渡すため、下書きに入れる"}

	PullTitle       = Text{"Pull request", "プルリクエスト"}
	PullLooking     = Text{"Looking at the branch and its remote…", "ブランチとリモートを確認しています…"}
	PullPushing     = Text{"Pushing…", "プッシュしています…"}
	PullReading     = Text{"Reading the checks and the comments…", "チェックとコメントを読み込んでいます…"}
	PullRefused     = Text{"The pull request has stopped", "プルリクエストを中断しました"}
	PullBranchTitle = Text{"Branch", "ブランチ"}
	PullBaseTitle   = Text{"Base", "マージ先"}
	PullBranchOffer = Text{"A pull request needs a branch of its own, and you are on %s. Name one for this work:", "プルリクエストには専用のブランチが必要ですが、今は %s にいます。新しいブランチの名前を入力してください:"}
	PullBranching   = Text{"Making the branch…", "ブランチを作成しています…"}
	PullField       = Text{"a title, and below it the body", "タイトルと、その下に本文"}
	PullAsDraft     = Text{"Open it as a draft", "ドラフトとして作成する"}
	PullCommits     = Plural{"%d commit goes to %s:", "%d commits go to %s:", "コミット %d 件を %s にプッシュします:"}
	PullSecrets     = Text{"These look like secrets, and would be published: %s", "秘密情報と思われる内容が公開されます: %s"}
	PullPushAnyway  = Text{"Push them all the same", "それでもプッシュする"}
	PullPushTo      = Text{"Push to #%d", "#%d にプッシュする"}
	PullUpToDate    = Text{"#%d has every commit already.", "#%d にはすべてのコミットがプッシュ済みです。"}

	PullStates = map[chat.PullState]Text{
		chat.PullDraft:         {"draft", "ドラフト"},
		chat.PullOpen:          {"open", "オープン"},
		chat.PullChecksRunning: {"checks running", "チェック中"},
		chat.PullChecksFailed:  {"checks failed", "チェック失敗"},
		chat.PullMerged:        {"merged", "マージ済み"},
		chat.PullClosed:        {"closed", "クローズ"},
	}
	ActivitySetup = Text{"Setting the worktree up…", "ワークツリーをセットアップしています…"}
	MarkWorktree  = Text{"worktree", "ワークツリー"}
	MarkUnmerged  = Text{"unmerged", "未マージ"}
	LinkCopied    = Text{"No browser could be opened, so the address is on the clipboard.", "ブラウザを開けなかったため、URL をクリップボードにコピーしました。"}

	HintCommit     = Text{"commit", "コミット"}
	HintFiles      = Text{"files", "ファイル"}
	HintWrite      = Text{"draft it", "書かせる"}
	HintOpenPull   = Text{"push and open", "作成"}
	HintPullFields = Text{"branch, base", "ブランチなど"}
	HintMakeBranch = Text{"make it", "作成"}
	HintFailedLog  = Text{"failed log", "失敗ログ"}
	HintComments   = Text{"PR comments", "PR のコメント"}
)
