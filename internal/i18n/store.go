package i18n

// Errors of the store and of work on stored sessions.
var (
	StoreNoSession    = Text{"there is no such session", "該当するセッションがありません"}
	StoreUnknownID    = Text{"%w: %q (tasuki sessions lists them)", "%w: %q (一覧は tasuki sessions で確認できます)"}
	StoreAmbiguous    = Text{"%q is the start of %d session ids, such as %s and %s; give more of it", "%q で始まるセッション ID が %d 件あります (%s、%s など)。もう少し長く指定してください"}
	StoreInUse        = Text{"the session is in use in another window, or still at work", "このセッションは別のウィンドウで使用中か、まだ作業中です"}
	StoreNewer        = Text{"a newer tasuki wrote this session, so it is read-only here; update tasuki to carry on", "このセッションは新しい版の tasuki で保存されているため、読み取り専用です。続けるには tasuki を更新してください"}
	StoreUnreadable   = Text{"%s cannot be read just now, and is left as it is: %v", "%s を読み込めません (ファイルは変更していません): %v"}
	StoreDamaged      = Text{"%s is damaged: %v", "%s が破損しています: %v"}
	StoreNotAFile     = Text{"it is not a regular file", "通常のファイルではありません"}
	StoreNotSaved     = Text{"could not save %s: %w", "%s を保存できませんでした: %w"}
	StoreNotLocked    = Text{"could not lock %s: %w", "%s をロックできませんでした: %w"}
	StoreNotDeleted   = Text{"could not delete %s: %w", "%s を削除できませんでした: %w"}
	StoreBusy         = Text{"another window has held it for too long", "別のウィンドウが使用したままです"}
	StoreLongQuery    = Text{"a search takes at most %d words", "検索できるのは %d 語までです"}
	StoreForkInside   = Text{"the fork %q still works in this session's worktree; delete it first", "フォーク %q がこのセッションのワークツリーを使っています。先にそちらを削除してください"}
	StoreNoMessages   = Text{"session %s has no messages", "セッション %s にはメッセージがありません"}
	StoreNoSuchBlock  = Text{"session %s has no message %d to fork from", "セッション %s に分岐元のメッセージ %d がありません"}
	StoreNoSuchRecord = Text{"session %s has no message %d", "セッション %s にメッセージ %d がありません"}
	StoreBadFormat    = Text{"%q is not an export format; use md or json", "%q という出力形式はありません。md か json を指定してください"}
	StoreExportExists = Text{"%s already exists, and is left as it is; give another name", "%s はすでに存在するため、上書きしません。別の名前を指定してください"}
	StoreExportIsDir  = Text{"%s is a folder; give a file's name", "%s はフォルダです。ファイル名を指定してください"}
	StoreExportNoDir  = Text{"there is no folder %s to write into", "書き出し先のフォルダ %s がありません"}
	StoreExportDenied = Text{"you have no permission to write %s", "%s に書き込む権限がありません"}
	StoreBlankTitle   = Text{"a title cannot be blank", "タイトルを空にはできません"}
	StoreImportFailed = Text{"could not read %s's sessions: %w", "%s のセッションを読み込めませんでした: %w"}
	StoreImportUnsure = Text{"session %s cannot be read just now, so an import might double it", "セッション %s を読み込めないため、重複を避けて取り込みを中止しました"}
	StoreImportEmpty  = Text{"it has no messages to import", "取り込めるメッセージがありません"}
	StoreNowhereElse  = Text{"there is no private folder to write it to", "書き出せる非公開のフォルダがありません"}
	StoreNotPrivate   = Text{"%s cannot be made private", "%s を非公開にできません"}
	StoreNotSeen      = Text{"the saved draft and queue have not been read yet", "保存済みの下書きと送信待ちメッセージをまだ読み込めていません"}
)
