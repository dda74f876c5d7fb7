package i18n

// Errors of git, checkpoints and worktrees.
var (
	GitMissing      = Text{"git is not installed, or not on PATH", "git がインストールされていないか、PATH にありません"}
	GitFailed       = Text{"git %s failed: %s", "git %s に失敗しました: %s"}
	GitNoRepository = Text{"this folder is not part of a git repository", "このフォルダーは git リポジトリの管理下にありません"}

	CheckpointFailed  = Text{"cannot save a checkpoint: %w", "チェックポイントを保存できません: %w"}
	CheckpointMissing = Text{"the checkpoint of that turn is missing", "そのターンのチェックポイントが見つかりません"}
	CheckpointTooMuch = Text{
		"more than %d untracked files, or %d MB of them; add those that are generated to .gitignore",
		"未追跡のファイルが %d 個または合計 %d MB を超えています。生成されたファイルは .gitignore に追加してください",
	}
	CheckpointContentLost = Text{
		"the earlier content of %s was removed from the git repository",
		"%s の以前の内容が git リポジトリから削除されています",
	}
	CheckpointPathChanged = Text{
		"%s changed after the undo was listed, so no file was touched; try again",
		"一覧の表示後に %s が変更されたため、ファイルは変更していません。もう一度実行してください",
	}
	CheckpointRestoreFailed = Text{"cannot restore %s: %w", "%s を復元できません: %w"}

	UndoInTheWay = Text{
		"%s is in the way of %s, so no file was touched; tick both, or neither",
		"%s があるため %s を戻せません。ファイルは変更していません。両方を選ぶか、両方を外してください",
	}
	UndoRolledBack = Text{"nothing was undone: %w", "何も元に戻していません: %w"}
	UndoHalfDone   = Text{
		"the undo stopped halfway, and is finished when the session is next opened: %w",
		"元に戻す処理が途中で止まりました。次にセッションを開いたときに続きを行います: %w",
	}
	UndoStillPending = Text{"an earlier undo is unfinished; reopen the session to finish it", "前回の「元に戻す」が終わっていません。セッションを開き直すと完了します"}

	WorktreeNoCommit = Text{
		"a worktree needs a commit to start from, and %s has none yet",
		"ワークツリーには起点となるコミットが必要ですが、%s にはまだコミットがありません",
	}
	WorktreeDetached = Text{
		"HEAD is detached, so a worktree would have no branch to merge into; check out a branch first",
		"HEAD がブランチを指していないため、ワークツリーのマージ先がありません。先にブランチをチェックアウトしてください",
	}
	WorktreeExists     = Text{"cannot make a worktree: %s already exists", "%s がすでに存在するため、ワークツリーを作成できません"}
	WorktreeBadPattern = Text{
		"%q is not a pattern of files inside the project",
		"%q はプロジェクト内のファイルを指すパターンではありません",
	}
	WorktreeCopyFailed = Text{"cannot copy %s into the worktree: %w", "%s をワークツリーにコピーできません: %w"}
	WorktreeGone       = Text{"the worktree %s no longer exists", "ワークツリー %s はもう存在しません"}
	WorktreeBaseGone   = Text{"the branch %s, to merge into, no longer exists", "マージ先のブランチ %s はもう存在しません"}
	WorktreeOffBranch  = Text{
		"the worktree is not on its branch; check out %s there first",
		"ワークツリーが別のブランチに切り替わっています。先にワークツリーで %s をチェックアウトしてください",
	}
	WorktreeBranchGone  = Text{"the branch %s is not in %s, so its worktree cannot be made again", "ブランチ %s が %s にないため、ワークツリーを作り直せません"}
	WorktreeMarked      = Text{"nothing was merged, since these files hold conflict markers: %s", "次のファイルにコンフリクトマーカーが残っているため、マージしていません: %s"}
	WorktreeChanged     = Text{"the worktree changed after it was listed, so nothing was merged; try again", "一覧の表示後にワークツリーが変更されたため、マージしていません。もう一度実行してください"}
	WorktreeNoMessage   = Text{"a commit needs a message", "コミットメッセージを入力してください"}
	WorktreeOldGit      = Text{"merging needs git 2.38 or later", "マージには git 2.38 以降が必要です"}
	WorktreeNotAdvanced = Text{
		"%s was left as it was, and the work is safe on %s: %w",
		"%s は変更していません。作業内容は %s に残っています: %w",
	}
)
