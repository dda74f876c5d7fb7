package i18n

import "tasuki/internal/chat"

// Words that several dialogs share.
var (
	Cancel       = Text{"Cancel", "キャンセル"}
	TypeToSearch = Text{"type to search", "入力して検索"}
	NothingFound = Text{"Nothing found.", "見つかりません。"}
)

// Trust, approvals, questions and plans.
var (
	TrustTitle       = Text{"Trust this folder?", "このフォルダを信頼しますか？"}
	TrustBody        = Text{"Agents run a trusted folder's own hooks, servers and settings without asking.", "信頼すると、フォルダ内のフック・サーバー・設定をエージェントが確認なしで使います。"}
	TrustYes         = Text{"Trust this folder", "このフォルダを信頼する"}
	TrustNo          = Text{"Go on with its settings off", "フォルダの設定を無効にして続ける"}
	TrustNoForOthers = Text{"Go on with its settings off for the other agents", "ほかのエージェントでは設定を無効にして続ける"}
	TrustRevoke      = Text{"Stop trusting this folder", "このフォルダの信頼を取り消す"}

	WantsToRun      = Text{"%s wants to run a command", "%s: コマンド実行の確認"}
	WantsToEdit     = Text{"%s wants to change files", "%s: ファイル変更の確認"}
	WantsToUse      = Text{"%s wants to use %s", "%s: %s の使用の確認"}
	InFolder        = Text{"in %s", "場所: %s"}
	AllowOnce       = Text{"Allow once", "今回だけ許可"}
	AllowSession    = Text{"Allow for this session", "このセッション中は許可"}
	AllowProject    = Text{"Always allow in this project", "このプロジェクトで常に許可"}
	WouldGrant      = Text{"A lasting allow covers", "継続して許可する範囲"}
	GrantEdits      = Text{"edits in this folder", "フォルダ内の編集"}
	Deny            = Text{"Deny", "拒否"}
	DenyWithMessage = Text{"Deny with a message…", "理由を伝えて拒否…"}
	RequestGone     = Text{"The request was withdrawn, so nothing was sent.", "リクエストが取り下げられたため、送信していません。"}
	DenyTitle       = Text{"Tell %s what to do instead", "%s に代わりの指示を伝える"}

	QuestionTitle = Text{"%s asks", "%s からの質問"}
	QuestionDone  = Text{"Send these", "この内容で回答"}
	QuestionOther = Text{"Type an answer…", "回答を入力…"}

	PlanTitle        = Text{"%s's plan", "%s の計画"}
	PlanApprove      = Text{"Approve", "承認する"}
	PlanApproveEdits = Text{"Approve, and allow edits", "承認して編集も許可する"}
	PlanHand         = Text{"Approve for another agent…", "承認して別のエージェントに任せる…"}
	PlanHandTitle    = Text{"Who carries it out?", "どのエージェントに任せますか？"}
	PlanRevise       = Text{"Ask for changes…", "修正を求める…"}

	PermissionsTitle   = Text{"Permissions", "許可の一覧"}
	PermissionsNone    = Text{"There are no grants. An approval can give one.", "保存された許可はありません。承認の際に追加できます。"}
	PermissionsNote    = Text{"These grants hold for every agent. Choose one to revoke it.", "許可はすべてのエージェントに共通です。選ぶと取り消します。"}
	PermissionsDenied  = Text{"Denied to every agent by your rules", "ルールによりすべてのエージェントで拒否"}
	PermissionsOwnOnly = Text{"for %s only", "%s のみ"}
	GrantForSession    = Text{"this session", "このセッション"}
	GrantForProject    = Text{"this project", "このプロジェクト"}
)

// Agents, models and modes.
var (
	AgentsTitle     = Text{"Switch agent", "エージェントの切り替え"}
	AgentsNote      = Text{"The conversation goes to the new agent.", "会話は切り替え先に渡されます。"}
	AgentChecking   = Text{"…", "…"}
	AgentReady      = Text{"Ready", "利用可能"}
	AgentInUse      = Text{"in use", "使用中"}
	AgentMissing    = Text{"Not installed", "未インストール"}
	AgentSignIn     = Text{"%s to sign in", "%s でログイン"}
	ReviewerTitle   = Text{"Who reviews the changes?", "変更のレビューを頼む相手"}
	HandoffTitle    = Text{"Handoff to %s", "%s への引き継ぎ"}
	HandoffNone     = Text{"Nothing to hand over.", "引き継ぐ内容はありません。"}
	SwitchEndsTasks = Text{"Switching ends these background tasks:", "切り替えると、次のバックグラウンドタスクを終了します:"}
	SwitchYes       = Text{"End them and switch", "終了して切り替える"}

	OfferTitle      = Text{"%s is at its usage limit", "%s が利用上限に達しました"}
	OfferContinue   = Text{"Continue with %s", "%s で続ける"}
	OfferWait       = Text{"Wait, and go on at %s", "%s まで待って続ける"}
	OfferModelTitle = Text{"%s is at its usage limit for %s", "%s が %s の利用上限に達しました"}
	OfferModel      = Text{"Continue with %s on %s", "%s の %s で続ける"}
	OfferPaidTitle  = Text{"%s has begun paid usage", "%s の従量課金が始まりました"}
	OfferPay        = Text{"Stay with %s, and pay for it", "従量課金のまま %s で続ける"}

	LoginTitle       = Text{"Sign in to %s", "%s にログイン"}
	LoginField       = Text{"paste a code here if it asks for one", "コードを求められたらここに貼り付け"}
	LoginReplaces    = Text{"%s seems to be signed in. A new sign-in may end that login at once, even if you cancel it.", "%s はログイン済みのようです。ログインし直すと、途中で中止しても今のログインが解除されることがあります。"}
	LoginAgain       = Text{"Sign in again", "ログインし直す"}
	LoginDone        = Text{"Signed in to %s.", "%s にログインしました。"}
	LoginFailed      = Text{"Signing in to %s failed: %s", "%s にログインできませんでした: %s"}
	LoginUnsupported = Text{"tasuki cannot sign in to %s; use its own command", "%s には tasuki からログインできません。その CLI のコマンドを使ってください"}

	ModelTitle    = Text{"%s's model", "%s のモデル"}
	ModelUnlisted = Text{"%s does not list %q. /model shows what it offers.", "%s の一覧に %q はありません。/model で選べるモデルを確認できます。"}
	ModelNone     = Text{"%s has listed no models yet.", "%s からモデルの一覧をまだ受け取っていません。"}
	EffortTitle   = Text{"Reasoning effort", "推論の深さ"}
	EffortDefault = Text{"Default", "既定"}
	EffortNone    = Text{"%s has listed no efforts for this model.", "%s からこのモデルの思考の深さの一覧を受け取っていません。"}

	ModeTitle   = Text{"Mode", "モード"}
	ModeUnknown = Text{"there is no mode %q; choose ask, edits, plan or full", "モード %q はありません。ask、edits、plan、full から選んでください"}
	ModeNoPlan  = Text{"%s has no plan mode of its own; tasuki denies the edits that it asks for.", "%s には計画モードがないため、求められた編集を tasuki が拒否します。"}
	ModeHelp    = map[chat.Mode]Text{
		chat.ModeAsk:   {"ask before edits and commands", "編集とコマンドの前に確認する"},
		chat.ModeEdits: {"allow edits in this folder", "フォルダ内の編集は確認しない"},
		chat.ModePlan:  {"plan first, and change nothing", "変更せず、まず計画を立てる"},
		chat.ModeFull:  {"allow everything", "すべて確認なしで許可する"},
	}

	TasksTitle       = Text{"Background tasks", "バックグラウンドタスク"}
	TasksNone        = Text{"None is running.", "実行中のタスクはありません。"}
	TaskDetached     = Text{"detached · pid %d", "切り離し · pid %d"}
	TasksUnsupported = Text{"%s does not report background tasks.", "%s はバックグラウンドタスクを報告しません。"}

	UsageTitle   = Text{"Usage", "使用量"}
	UsageTokens  = Text{"Tokens: %d in, %d out", "トークン: 入力 %d、出力 %d"}
	UsageCost    = Text{"Cost, where reported: $%.2f", "費用 (報告された分): $%.2f"}
	UsageContext = Text{"context %d of %d", "コンテキスト %d / %d"}
	UsageQuota   = Text{"%d%% of quota", "利用枠 %d%%"}
)

// Sessions and the transcript.
var (
	SessionsHere       = Text{"Sessions in this folder", "このフォルダのセッション"}
	SessionsEverywhere = Text{"Sessions in all folders", "すべてのフォルダのセッション"}
	RenameTitle        = Text{"Rename the session", "セッションの名前を変更"}
	DeleteTitle        = Text{"Delete this session for good?", "このセッションを完全に削除しますか？"}
	DeleteUnmerged     = Text{"Its worktree goes too, with this work that is not merged:", "ワークツリーと、マージしていない次の作業も削除します:"}
	DeleteIgnored      = Text{"These files in its worktree go too. Git ignores them, so it has no copy:", "ワークツリー内の次のファイルも削除します。git の管理外のため、復元できません:"}
	DeleteYes          = Text{"Delete", "削除する"}
	ForkTitle          = Text{"Fork after which message?", "どのメッセージから分岐しますか？"}
	ImportTitle        = Text{"Import a CLI's own session", "各 CLI のセッションを取り込む"}
	ImportLooking      = Text{"Looking…", "探しています…"}
	ImportAgain        = Text{"imported", "取り込み済み"}
	Importing          = Text{"Importing…", "取り込んでいます…"}

	QuitTitle        = Text{"Leave tasuki?", "tasuki を終了しますか？"}
	QuitBody         = Text{"This work is still running:", "次の作業が実行中です:"}
	QuitLeaveRunning = Text{"Leave it running", "実行したまま終了する"}
	QuitStop         = Text{"Stop and leave", "止めて終了する"}
	HintStay         = Text{"stay", "戻る"}
	StillRunning     = Text{"Still running:", "実行中:"}
	StillDetached    = Text{"Detached, and left running: %s (pid %d)", "切り離されたまま実行中: %s (pid %d)"}
	ReturnWith       = Text{"To return: %s", "戻るには: %s"}
	StopWith         = Text{"To stop it: %s", "止めるには: %s"}

	UnsavedTitle     = Text{"Not saved", "保存できていません"}
	UnsavedBody      = Text{"Leaving now would lose this of “%s”: %s.", "このまま終了すると、「%s」の次の内容が失われます: %s。"}
	UnsavedMessages  = Plural{"%d message", "%d messages", "メッセージ %d 件"}
	UnsavedReplies   = Plural{"%d reply", "%d replies", "返答 %d 件"}
	UnsavedCalls     = Plural{"%d tool call", "%d tool calls", "ツール呼び出し %d 件"}
	UnsavedDraft     = Text{"the draft", "下書き"}
	UnsavedState     = Text{"its latest settings and status", "最新の設定と状態"}
	UnsavedElsewhere = Text{"Write it elsewhere, and leave", "別の場所に書き出して終了する"}
	UnsavedAbandon   = Text{"Lose it, and leave", "破棄して終了する"}
	UnsavedKept      = Text{"What could not be saved is in %s. The next open takes it back in.", "保存できなかった内容は %s にあります。次に開くときに取り込まれます。"}
	UnsavedLost      = Text{"The end of “%s” was not saved.", "「%s」の最後の部分は保存されていません。"}

	MoveTitle   = Text{"This session's folder is no longer there", "このセッションのフォルダが見つかりません"}
	MoveHere    = Text{"Move the session to %s", "セッションを %s に移す"}
	MoveRenamed = Text{"Follow the folder to its new name", "名前が変わったフォルダに移す"}
	MoveRemake  = Text{"Make its worktree again from %s", "%s からワークツリーを作り直す"}
	MoveLater   = Text{"Not now", "今はしない"}

	InputsTitle   = Text{"Earlier input", "入力履歴"}
	QueueTitle    = Text{"Waiting messages", "送信待ちのメッセージ"}
	QueueEmpty    = Text{"No message is waiting.", "送信待ちのメッセージはありません。"}
	FindTitle     = Text{"Find in the conversation", "会話内を検索"}
	FindSearching = Text{"Searching…", "検索しています…"}
	FindNoMore    = Text{"No more matches.", "これ以上見つかりません。"}
	CopyTitle     = Text{"Copy", "コピー"}
	CopyCode      = Text{"code", "コード"}

	HelpTitle    = Text{"Help", "ヘルプ"}
	HelpCommands = Text{"Commands", "コマンド"}
	HelpShell    = Text{"Run it in your shell, and put its output in the draft", "シェルで実行し、出力を下書きに入れる"}
	HelpFile     = Text{"Name a file of the project", "プロジェクト内のファイルを指定する"}
)
