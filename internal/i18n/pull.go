package i18n

// What a review, a commit and a pull request say.
var (
	ReviewStale       = Text{"the file has changed since the diff was made; open /diff again", "差分の表示後にファイルが変更されました。/diff を開き直してください"}
	ReviewEditedSince = Text{"those lines of %s have been edited since, so nothing was taken back", "%s の該当箇所はその後編集されているため、元に戻していません"}
	ReviewNotKept     = Text{"%s is too large or no ordinary file, so it could not be brought back, and is left alone", "%s は大きすぎるか通常のファイルではなく、取り消せなくなるため変更しません"}

	CommitNoFiles   = Text{"no file is ticked", "ファイルが選ばれていません"}
	CommitNothing   = Text{"there is nothing to commit", "コミットする変更はありません"}
	CommitSecret    = Text{"these look like secrets: %s. Use /commit and /pr to choose", "秘密情報と思われます: %s。/commit と /pr で内容を選んでください"}
	CommitMessages  = Text{"a commit's message", "コミットメッセージ"}
	CommitUntrusted = Text{"this runs the repository's hooks, so trust the folder first, in /permissions", "リポジトリのフックを実行するため、先に /permissions でこのフォルダを信頼してください"}

	BranchBadName = Text{"%q cannot name a branch", "%q はブランチ名に使えません"}
	BranchExists  = Text{"the branch %s already exists", "ブランチ %s はすでに存在します"}
	BranchNoBase  = Text{"no other branch is known that this one came from; see /diff uncommitted or /diff session", "比較できる元のブランチが見つかりません。/diff uncommitted か /diff session を使ってください"}

	PullOfFork       = Text{"#%d comes from %s's fork, which is not your remote; push to it with git push", "#%d は %s のフォークからのもので、手元のリモートとは異なります。git push でプッシュしてください"}
	PullNoBase       = Text{"%s has no branch to merge into yet; push your default branch first", "%s にはまだマージ先のブランチがありません。先に既定のブランチをプッシュしてください"}
	CommitWholeMerge = Text{"a merge is committed whole, so tick these too: %s", "マージは一度にコミットする必要があります。次のファイルも選択してください: %s"}
	PullNoRemote     = Text{"the repository has no remote; add one with git remote add origin URL, or gh repo create", "リモートがありません。git remote add origin URL か gh repo create で追加してください"}
	PullOnDefault    = Text{"%s is the base itself; give the work a branch of its own", "%s はマージ先そのものです。別のブランチを作ってください"}
	PullNoTitle      = Text{"a pull request needs a title", "プルリクエストにはタイトルが必要です"}
	PullNothing      = Text{"the branch has no commit that %s lacks", "%s にないコミットがありません"}
	PullOver         = Text{"pull request #%d is merged or closed; /pr opens another", "プルリクエスト #%d はマージ済みかクローズ済みです。/pr で新しく作成できます"}
	PullNone         = Text{"this session has no pull request; /pr opens one", "このセッションにプルリクエストはありません。/pr で作成できます"}
	PullNoComment    = Text{"no check has failed, and nobody has commented", "失敗したチェックもコメントもありません"}
	PushBehind       = Text{
		"the push was rejected, since the remote has commits that you lack; run git pull --rebase %s %s, and then /pr again",
		"リモートに未取得のコミットがあるためプッシュできません。git pull --rebase %s %s のあと、もう一度 /pr を実行してください",
	}

	GHMissing   = Text{"gh is not installed; get it from cli.github.com, and run gh auth login", "gh がインストールされていません。cli.github.com から入手し、gh auth login を実行してください"}
	GHLoggedOut = Text{"gh is not signed in; run gh auth login", "gh にログインしていません。gh auth login を実行してください"}
	GHFailed    = Text{"gh failed: %s", "gh が失敗しました: %s"}
)
