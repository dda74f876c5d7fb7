package i18n

// What each slash command does.
var (
	CommandAgent           = Text{"Hand the conversation to another agent", "会話を別のエージェントに引き継ぐ"}
	CommandAsk             = Text{"Get a second opinion, or a review of the changes", "別のエージェントに意見やレビューを求める"}
	CommandHandoff         = Text{"Show exactly what an agent would be handed", "引き継ぐ内容をそのまま表示する"}
	CommandModel           = Text{"Choose the model and its reasoning effort", "モデルと推論の深さを選ぶ"}
	CommandMode            = Text{"Choose what agents may do without asking", "確認なしで許可する範囲を選ぶ"}
	CommandPermissions     = Text{"List your rules, and revoke grants and trust", "ルールを確認し、許可と信頼を取り消す"}
	CommandLogin           = Text{"Sign in to an agent", "エージェントにログインする"}
	CommandSessions        = Text{"Find, open, rename or delete a session", "セッションの検索・再開・名前変更・削除"}
	CommandNew             = Text{"Start a new session", "新しいセッションを始める"}
	CommandWorktree        = Text{"Start one with its own branch and folder", "専用のブランチとフォルダで始める"}
	CommandRename          = Text{"Give the session a title", "セッションに名前を付ける"}
	CommandFork            = Text{"Branch the session from its latest message", "最新のメッセージから分岐する"}
	CommandForkChoose      = Text{"Branch it from an earlier message", "メッセージを選んで分岐する"}
	CommandCompact         = Text{"Have the agent compact its own context", "エージェントのコンテキストを圧縮する"}
	CommandDiff            = Text{"Review what the last turn changed", "直前のターンの変更をレビューする"}
	CommandDiffSession     = Text{"Review what the whole session changed", "セッション全体の変更をレビューする"}
	CommandDiffUncommitted = Text{"Review what is not committed", "未コミットの変更をレビューする"}
	CommandDiffBranch      = Text{"Review the branch against its base", "ブランチを元のブランチと比べてレビューする"}
	CommandCommit          = Text{"Commit the files that you tick", "選んだファイルをコミットする"}
	CommandPull            = Text{"Commit, push and open a pull request", "コミットとプッシュをして、プルリクエストを作る"}
	CommandPullFeedback    = Text{"Put its failing logs and comments in the draft", "失敗ログとコメントを下書きに入れる"}
	CommandPullOpen        = Text{"Show it in the browser", "プルリクエストをブラウザで開く"}
	CommandSideQuestion    = Text{"Ask the agent in use, outside the conversation", "会話とは別に、今のエージェントに質問する"}
	CommandReview          = Text{"Have the agent in use, or another, review the changes", "今のエージェントか別のエージェントに変更をレビューさせる"}
	CommandInit            = Text{"Have the agent write the project's AGENTS.md", "プロジェクトの AGENTS.md をエージェントに書かせる"}
	CommandMemory          = Text{"Edit the project's instructions in $EDITOR", "プロジェクトの指示ファイルを $EDITOR で編集する"}
	CommandConfig          = Text{"Edit tasuki's settings in $EDITOR", "tasuki の設定を $EDITOR で編集する"}
	CommandVim             = Text{"Turn vim keys on or off", "vim のキー操作を切り替える"}
	CommandUndo            = Text{"Take back turns: files, conversation or both", "ファイルや会話を元に戻す"}
	CommandRedo            = Text{"Take an undo back", "元に戻した操作をやり直す"}
	CommandMerge           = Text{"Merge the worktree into the branch it came from", "ワークツリーを元のブランチにマージする"}
	CommandCopy            = Text{"Copy the last reply", "直前の返答をコピーする"}
	CommandCopyChoose      = Text{"Copy a chosen message or code block", "メッセージやコードを選んでコピーする"}
	CommandFind            = Text{"Search the conversation", "会話内を検索する"}
	CommandTasks           = Text{"List and stop background tasks", "バックグラウンドタスクを確認・停止する"}
	CommandUsage           = Text{"Show tokens, cost, context and quota", "トークン・費用・利用枠を表示する"}
	CommandExport          = Text{"Write the conversation to a .md or .json file", "会話を .md か .json に書き出す"}
	CommandImport          = Text{"Bring in a CLI's own session", "各 CLI のセッションを取り込む"}
	CommandSteer           = Text{"Send a message into the running turn", "作業中のターンに今すぐ送る"}
	CommandQueue           = Text{"Edit or remove waiting messages", "送信待ちのメッセージを編集・取り消しする"}
	CommandEditor          = Text{"Write the message in $EDITOR", "メッセージを $EDITOR で書く"}
	CommandExpand          = Text{"Open the paste that the draft ends in, or else open or fold all cards", "下書きの末尾の貼り付けを開く。なければ全カードを開閉する"}
	CommandBrowse          = Text{"Move into the transcript", "会話の閲覧に移る"}
	CommandHelp            = Text{"List the commands and keys", "コマンドとキーの一覧を表示する"}
	CommandExit            = Text{"Leave", "終了する"}
	CommandOwn             = Text{"%s's own commands and skills", "%s 独自のコマンドとスキル"}
	CommandMistyped        = Text{"Did you mean /%s? To send it as a message, press %s again.", "/%s の打ち間違いではありませんか？ メッセージとして送るには、もう一度 %s を押してください。"}
	CommandUnknown         = Text{"There is no command /%s; /help lists them. To send it as a message, press %s again.", "/%s というコマンドはありません (一覧は /help)。メッセージとして送るには、もう一度 %s を押してください。"}
	CommandOnlyNative      = Text{"/%s belongs to a CLI's own client, which /native opens. To send it as a message, press %s again.", "/%s は各 CLI のクライアントのコマンドで、/native で開けます。メッセージとして送るには、もう一度 %s を押してください。"}
	CommandInNative        = Text{"In the CLI's own client; see /native", "各 CLI のクライアントのコマンドです。/native を参照"}
	CommandExtra           = Text{"the command does not take %q; see /help", "このコマンドに %q は指定できません。/help を参照してください"}
)

// What each key does.
var (
	KeysChat       = Text{"In the chat", "チャット"}
	KeysTranscript = Text{"In the transcript", "会話の閲覧中"}
	KeysDialog     = Text{"In a dialog or menu", "ダイアログとメニュー"}
	KeysReview     = Text{"In /diff", "/diff の画面"}
	KeysText       = Text{"In text", "文字の編集"}
	KeysAnywhere   = Text{"Anywhere", "共通"}

	KeySend            = Text{"Send, or queue during a turn; on an empty draft, send what is held or go on", "送信 (作業中は予約)。下書きが空なら保留分の送信や続行"}
	KeySteer           = Text{"Send into the running turn", "作業中のターンに今すぐ送る"}
	KeyInterrupt       = Text{"Interrupt the turn and hold the queue; twice when idle, on an empty draft: /undo", "ターンを中断し、予約を保留する。待機中で下書きが空なら 2 回で /undo"}
	KeyAnswer          = Text{"Move to the request that is waiting", "応答待ちの確認に移る"}
	KeyUp              = Text{"Row up, or recall earlier input", "上の行へ、または入力履歴をさかのぼる"}
	KeyDown            = Text{"Row down, or recall later input", "下の行へ、または入力履歴を進む"}
	KeySearchInput     = Text{"Search earlier input", "入力履歴を検索する"}
	KeyEditor          = Text{"Edit the draft, or the plan that waits, in $EDITOR", "下書き、または承認待ちの計画を $EDITOR で編集する"}
	KeyChip            = Text{"Open the chip at the cursor; with none, open or fold all cards", "カーソル位置の貼り付けを開く。なければ全カードを開閉する"}
	KeyPasteImage      = Text{"Paste the image or the text on the clipboard", "クリップボードの画像やテキストを貼り付ける"}
	KeyQueue           = Text{"Edit or remove waiting messages", "送信待ちのメッセージを編集・取り消しする"}
	KeyBrowse          = Text{"Move into the transcript", "会話の閲覧に移る"}
	KeyPreviousMessage = Text{"Jump to the previous message", "前のメッセージへ移る"}
	KeyNextMessage     = Text{"Jump to the next message", "次のメッセージへ移る"}
	KeyFind            = Text{"Search the conversation (empty draft)", "会話内を検索する (下書きが空のとき)"}
	KeyTop             = Text{"Go to the start of the conversation (empty draft)", "会話の先頭へ (下書きが空のとき)"}
	KeyBottom          = Text{"Go to its end (empty draft)", "会話の末尾へ (下書きが空のとき)"}
	KeyQuit            = Text{"Twice: leave (empty draft)", "2 回で終了する (下書きが空のとき)"}
	KeyPass            = Text{"Pass a second opinion to the main agent", "意見を担当のエージェントに渡す"}
	KeyFeedback        = Text{"Put the pull request's failing logs and comments in the draft", "プルリクエストの失敗ログとコメントを下書きに入れる"}
	KeyShowKeys        = Text{"Show the keys (empty draft)", "キーの一覧を表示する (下書きが空のとき)"}

	KeyPreviousBlock = Text{"Previous block", "前の項目へ"}
	KeyNextBlock     = Text{"Next block", "次の項目へ"}
	KeyExpand        = Text{"Open or fold a card, reasoning or chips", "カード・思考・貼り付けを開閉する"}
	KeyCopy          = Text{"Copy the block as its source", "項目を元のテキストでコピーする"}
	KeyLeave         = Text{"Back to the draft", "下書きに戻る"}

	KeyAccept   = Text{"Choose", "決定する"}
	KeyClose    = Text{"Close; at a request, deny", "閉じる。確認では拒否する"}
	KeyPrevious = Text{"Previous row", "前の行へ"}
	KeyNext     = Text{"Next row", "次の行へ"}
	KeyComplete = Text{"Complete, or the dialog's second action", "補完、またはそのダイアログの第 2 の操作"}
	KeyToggle   = Text{"Tick one of several choices", "複数選択の項目を選ぶ"}
	KeyPreview  = Text{"In /agent: show the handoff", "/agent で引き継ぐ内容を見る"}
	KeyLogin    = Text{"In /agent: sign in", "/agent でログインする"}
	KeyRename   = Text{"In /sessions: rename", "/sessions で名前を変更する"}
	KeyDelete   = Text{"Delete a session or a waiting message", "セッションや送信待ちのメッセージを削除する"}
	KeyUnchip   = Text{"Turn an open chip into plain text", "開いた貼り付けを通常のテキストにする"}
	KeyWrite    = Text{"In /commit, /merge and /pr: have the agent draft the text", "/commit、/merge、/pr で文面をエージェントに書かせる"}

	KeyPreviousLine  = Text{"Previous line", "前の行へ"}
	KeyNextLine      = Text{"Next line", "次の行へ"}
	KeyPreviousHunk  = Text{"Previous hunk", "前の変更箇所へ"}
	KeyNextHunk      = Text{"Next hunk", "次の変更箇所へ"}
	KeyPreviousFile  = Text{"Previous file", "前のファイルへ"}
	KeyNextFile      = Text{"Next file", "次のファイルへ"}
	KeyFirstLine     = Text{"Go to the start", "先頭へ"}
	KeyLastLine      = Text{"Go to the end", "末尾へ"}
	KeyListFiles     = Text{"Pick a file by its name", "ファイルを名前で選ぶ"}
	KeySearch        = Text{"Search the changes", "変更内容を検索する"}
	KeyNextMatch     = Text{"Next match", "次の一致へ"}
	KeyPreviousMatch = Text{"Previous match", "前の一致へ"}
	KeySelectLines   = Text{"Start a range of lines, or drop it", "行の範囲選択を始める、またはやめる"}
	KeyComment       = Text{"Comment on the line, the range or the file, or edit that comment", "行・範囲・ファイルにコメントする、またはそれを編集する"}
	KeyCopyLines     = Text{"Copy the code of the line or the range", "行や範囲のコードをコピーする"}
	KeyRevertHunk    = Text{"Take back the hunk", "この変更箇所を元に戻す"}
	KeyRevertFile    = Text{"Take back the file", "このファイルを元に戻す"}
	KeyNextScope     = Text{"Next scope: turn, session, uncommitted, branch", "範囲の切り替え: ターン、セッション、未コミット、ブランチ"}
	KeyReviewKeys    = Text{"Show these keys", "このキー一覧を表示する"}

	KeyNewline      = Text{"New line", "改行する"}
	KeyLeft         = Text{"Character left", "1 文字左へ"}
	KeyRight        = Text{"Character right", "1 文字右へ"}
	KeyWordLeft     = Text{"Word left", "1 語左へ"}
	KeyWordRight    = Text{"Word right", "1 語右へ"}
	KeyLineStart    = Text{"Start of the line", "行頭へ"}
	KeyLineEnd      = Text{"End of the line", "行末へ"}
	KeyTextStart    = Text{"Start of the text", "文頭へ"}
	KeyTextEnd      = Text{"End of the text", "文末へ"}
	KeyBackspace    = Text{"Delete the character or chip before", "前の文字や貼り付けを削除する"}
	KeyDeleteChar   = Text{"Delete the one after", "次の文字や貼り付けを削除する"}
	KeyCutWordLeft  = Text{"Cut the word before", "前の語を切り取る"}
	KeyCutWordRight = Text{"Cut the word after", "次の語を切り取る"}
	KeyCutToStart   = Text{"Cut to the start of the line", "行頭まで切り取る"}
	KeyCutToEnd     = Text{"Cut to the end of the line", "行末まで切り取る"}
	KeyYank         = Text{"Put back what was cut", "切り取った内容を貼り付ける"}
	KeyUndo         = Text{"Undo an edit", "編集を元に戻す"}
	KeyRedo         = Text{"Redo an edit", "編集をやり直す"}

	KeyCancel     = Text{"Interrupt; else clear the draft; else, twice, leave", "中断。なければ下書きを消去。空なら 2 回で終了"}
	KeyWaiting    = Text{"Go to a session that waits, or the next open one", "応答待ちのセッション、または次のセッションへ移る"}
	KeyPageUp     = Text{"Scroll up a page", "1 画面上へ"}
	KeyPageDown   = Text{"Scroll down a page", "1 画面下へ"}
	KeyScrollUp   = Text{"Scroll up a row", "1 行上へ"}
	KeyScrollDown = Text{"Scroll down a row", "1 行下へ"}
	KeyMode       = Text{"Cycle ask, edits and plan", "ask、edits、plan を順に切り替える"}
	KeyRedraw     = Text{"Draw the screen anew", "画面を描き直す"}
	KeySuspend    = Text{"Suspend tasuki", "tasuki を一時停止する"}
)
