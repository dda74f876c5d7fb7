package i18n

// Errors of the store and of work on stored sessions.
var (
	StoreNoSession  = Text{"there is no such session", "該当するセッションがありません"}
	StoreUnknownID  = Text{"%w: %q (tasuki sessions lists them)", "%w: %q (一覧は tasuki sessions で確認できます)"}
	StoreAmbiguous  = Text{"%q is the start of %d session ids, such as %s and %s; give more of it", "%q で始まるセッション ID が %d 件あります (%s、%s など)。もう少し長く指定してください"}
	StoreInUse      = Text{"the session is in use in another window", "このセッションは別のウィンドウで使用中です"}
	StoreNewer      = Text{"a newer tasuki wrote this session, so it is read-only here; update tasuki to carry on", "このセッションは新しい版の tasuki で保存されているため、読み取り専用です。続けるには tasuki を更新してください"}
	StoreReplaced   = Text{"the session's journal was replaced by a shorter one", "セッションの履歴ファイルが短いものに置き換えられました"}
	StoreUnreadable = Text{"%s cannot be read just now, and is left as it is: %v", "%s を読み込めません (ファイルは変更していません): %v"}
	StoreDamaged    = Text{"%s is damaged: %v", "%s が破損しています: %v"}
	StoreNotAFile   = Text{"it is not a regular file", "通常のファイルではありません"}
	StoreNotSaved   = Text{"could not save %s: %w", "%s を保存できませんでした: %w"}
	StoreNotLocked  = Text{"could not lock %s: %w", "%s をロックできませんでした: %w"}
	StoreNotDeleted = Text{"could not delete %s: %w", "%s を削除できませんでした: %w"}
	StoreBusy       = Text{"another window has held it for too long", "別のウィンドウが使用したままです"}
	StoreNotSeen    = Text{"the saved draft and queue have not been read yet", "保存済みの下書きと送信待ちメッセージをまだ読み込めていません"}
)
