package i18n

// Help on the command line.
var (
	CLIRoot       = Text{"One conversation that Claude Code, Codex and Grok take turns to carry.", "Claude Code・Codex・Grok がひとつの会話をつなぐ、ターミナル用チャットクライアントです。"}
	CLIRun        = Text{"Run one turn without the screen, and print the reply", "画面を開かずに 1 ターン実行し、返答を出力する"}
	CLISessions   = Text{"List or search this folder's sessions", "このフォルダのセッションを一覧・検索する"}
	CLIExport     = Text{"Print a session as Markdown or JSON", "セッションを Markdown か JSON で出力する"}
	CLIImport     = Text{"List or bring in the CLIs' own sessions of this folder", "このフォルダにある各 CLI のセッションを一覧・取り込みする"}
	CLIDoctor     = Text{"Check the agents, the store and the terminal", "エージェント・保存先・端末の状態を診断する"}
	CLICompletion = Text{"Print the completion script for a shell", "シェルの補完スクリプトを出力する"}

	CLIHelpUsage    = Text{"Usage:", "使い方:"}
	CLIHelpExamples = Text{"Examples:", "例:"}
	CLIHelpCommands = Text{"Commands:", "コマンド:"}
	CLIHelpFlags    = Text{"Flags:", "オプション:"}

	CLIRootExamples = Text{`  tasuki                           open a new chat
  tasuki --continue --agent codex  hand this folder's latest session to Codex
  tasuki --worktree "fix the bug"  work on a branch and in a folder of its own
  tasuki import --all              bring in the CLIs' own sessions`, `  tasuki                           新しいチャットを開く
  tasuki --continue --agent codex  このフォルダの最新のセッションを Codex に引き継ぐ
  tasuki --worktree "バグを直して" 専用のブランチとフォルダで作業する
  tasuki import --all              各 CLI のセッションを取り込む`}
	CLIRunExamples = Text{`  go test ./... 2>&1 | tasuki run "Why does this fail?"
  tasuki run --continue --agent grok --mode edits "Fix it"`, `  go test ./... 2>&1 | tasuki run "なぜ失敗しますか？"
  tasuki run --continue --agent grok --mode edits "直してください"`}

	FlagAgent      = Text{"the agent, by `NAME`; for a stored session, a switch", "エージェントの名前 `NAME`。保存済みのセッションでは切り替え"}
	FlagModel      = Text{"the agent's `MODEL`", "エージェントのモデル `MODEL`"}
	FlagMode       = Text{"the `MODE`: ask, edits, plan or full", "モード `MODE`: ask、edits、plan、full"}
	FlagContinue   = Text{"open this folder's latest session", "このフォルダの最新のセッションを開く"}
	FlagResume     = Text{"open a session, by the start of its `ID`; a chat with no id lists them", "`ID` (先頭の数文字でも可) を指定してセッションを開く。チャットで省略すると一覧を表示"}
	FlagTrust      = Text{"trust this folder from now on", "今後このフォルダを信頼する"}
	FlagWorktree   = Text{"give the session its own branch and folder; --worktree=NAME names the branch", "専用のブランチとフォルダで始める。--worktree=NAME でブランチ名を指定"}
	FlagEvents     = Text{"print events as JSON Lines", "イベントを JSON Lines で出力する"}
	FlagJSON       = Text{"print a JSON array", "JSON の配列で出力する"}
	FlagAllFolders = Text{"those of every folder", "すべてのフォルダを対象にする"}
	FlagFormat     = Text{"the `FORMAT`: md (the default) or json", "形式 `FORMAT`: md (既定) か json"}
	FlagImportAll  = Text{"bring in all of them", "すべて取り込む"}
	FlagDebug      = Text{"write debug.log in the data folder", "データフォルダに debug.log を書き出す"}
	FlagHelp       = Text{"show this help", "このヘルプを表示する"}
	FlagVersion    = Text{"show the version", "バージョンを表示する"}
)

// What the command line reports.
var (
	CLIUsage             = Text{"usage: %s", "使い方: %s"}
	CLIUnknownFlag       = Text{"there is no flag %q; see %s --help, and put -- before a prompt that starts with -", "オプション %q はありません。%s --help を参照してください (- で始まるプロンプトは -- の後に書きます)"}
	CLINearFlag          = Text{"there is no flag %q (the nearest is --%s); see %s --help", "オプション %q はありません (近いのは --%s)。%s --help を参照してください"}
	CLIMistyped          = Text{"%q is no command; did you mean tasuki %s? To send it as a message, put -- before it", "%q というコマンドはありません。tasuki %s のことですか? メッセージとして送るには、前に -- を付けてください"}
	CLINoCommand         = Text{"there is no command %q; tasuki --help lists them", "コマンド %q はありません。一覧は tasuki --help で確認できます"}
	CLIFlagNeedsValue    = Text{"--%s needs a value; see %s --help", "--%s には値が必要です。%s --help を参照してください"}
	CLIFlagTakesNoValue  = Text{"--%s takes no value; see %s --help", "--%s に値は指定できません。%s --help を参照してください"}
	CLIOneSession        = Text{"give only one of --continue, --resume and --worktree", "--continue、--resume、--worktree は同時に指定できません"}
	CLINoFolder          = Text{"the current folder cannot be read; change to one that exists: %w", "現在のフォルダを読み取れません。存在するフォルダに移動してください: %w"}
	CLINoTerminal        = Text{"the chat needs a terminal; in a pipe or a script, use tasuki run PROMPT", "チャットには端末が必要です。パイプやスクリプトでは tasuki run PROMPT を使ってください"}
	CLIEmptyPrompt       = Text{"the prompt is empty; give one, as in tasuki run \"Explain main.go\"", "プロンプトが空です。例: tasuki run \"main.go を説明して\""}
	CLINothingToContinue = Text{"this folder has no session to continue; leave out --continue, or see tasuki sessions --all", "このフォルダには再開できるセッションがありません。--continue を外すか、tasuki sessions --all で探してください"}
	CLIStdinUnreadable   = Text{"standard input cannot be read: %w", "標準入力を読み取れません: %w"}
	CLIStdinTooLarge     = Text{"standard input is over %d MB; name the file in the prompt instead", "標準入力が %d MB を超えています。ファイルのパスをプロンプトで伝えてください"}
	CLIStdinBinary       = Text{"standard input is not text: it holds a NUL byte; name the file in the prompt instead", "標準入力に NUL バイトがあり、テキストではありません。ファイルのパスをプロンプトで伝えてください"}
	CLIStdinNotUTF8      = Text{"standard input is not UTF-8 text; convert it first, with iconv for example", "標準入力が UTF-8 のテキストではありません。iconv などで変換してください"}
	CLIUntrusted         = Text{"this folder is not trusted, so its own agent settings are off; --trust turns them on", "このフォルダは信頼されていないため、フォルダ内のエージェント設定は無効です。--trust で有効になります"}
	CLINotSent           = Text{"the message was not sent, and is held in the session", "メッセージは送信されず、セッションに保留されています"}
	CLIDenied            = Text{"denied, with nobody to ask (see --mode): %s", "確認できないため拒否しました (--mode を参照): %s"}
	CLIDeclined          = Text{"declined a question, with nobody to ask: %s", "確認できないため質問に回答しませんでした: %s"}
	CLILimitReached      = Text{"%s has reached its usage limit", "%s が利用上限に達しました"}
	CLISwitched          = Text{"%s; %s carries on from here", "%s。ここから %s が引き継ぎます"}
	CLILimit             = Text{"%s; wait, or hand over with --continue --agent NAME", "%s。解除を待つか、--continue --agent NAME で引き継いでください"}
	CLINotInstalled      = Text{"%s is not installed; %s, or choose another with --agent", "%s がインストールされていません。%s。--agent で別のエージェントも選べます"}
	CLILoggedOut         = Text{"%s is not signed in; %s", "%s にログインしていません。%s"}
	CLIOverflow          = Text{"%s's context is full; send something shorter, or start a new session", "%s のコンテキストが上限を超えました。メッセージを短くするか、新しいセッションを始めてください"}
	CLIInterrupted       = Text{"interrupted; to carry on, use --resume %s", "中断しました。--resume %s で再開できます"}
	CLIInUse             = Text{"%w; close it there first, or use tasuki wait or tasuki stop", "%w。先にそちらを閉じるか、tasuki wait か tasuki stop を使ってください"}
	CLIWorktree          = Text{"the work is on the branch %s, in %s; to merge it, open tasuki --resume %s and type /merge", "作業はブランチ %s (%s) にあります。マージするには tasuki --resume %s を開いて /merge を実行してください"}
	CLIPromptNotUTF8     = Text{"the prompt is not UTF-8 text; check the terminal's encoding", "プロンプトが UTF-8 のテキストではありません。端末の文字コードを確認してください"}
	CLIRetried           = Text{"the stream broke, and the reply starts again", "通信が途切れたため、返答を最初から出力します"}
	CLINoSessions        = Text{"no session found; --all looks in every folder", "セッションが見つかりません。--all ですべてのフォルダを探します"}
	CLINoImport          = Text{"%s's own sessions cannot be imported", "%s のセッションは取り込めません"}
	CLINoSuchNative      = Text{"no session to import has an id that starts with %q; tasuki import lists those of this folder", "ID が %q で始まる取り込み対象はありません。このフォルダの一覧は tasuki import で確認できます"}
	CLINothingToImport   = Text{"nothing to import: no CLI has a session of its own in this folder", "このフォルダには、各 CLI から取り込めるセッションがありません"}
	CLIHowToImport       = Text{"bring them in with tasuki import --all, or one with tasuki import AGENT ID", "すべて取り込むには tasuki import --all、1 件だけなら tasuki import AGENT ID を実行してください"}
	CLIImported          = Plural{"%d new turn: %s", "%d new turns: %s", "%d ターンを追加: %s"}
	CLIDebugLog          = Text{"logging to %s", "ログの出力先: %s"}
)

// The findings of tasuki doctor.
var (
	DoctorAgents        = Text{"Agents", "全体"}
	DoctorSettings      = Text{"Settings", "設定"}
	DoctorStore         = Text{"Store", "保存先"}
	DoctorTerminal      = Text{"Terminal", "端末"}
	DoctorNoneReady     = Text{"none is ready", "利用できるエージェントがありません"}
	DoctorTested        = Text{"(tested with %s)", "(動作確認済み: %s)"}
	DoctorUntested      = Text{"if it misbehaves: %s", "動作がおかしい場合: %s"}
	DoctorInstall       = Text{"install it with %s", "%s でインストールしてください"}
	DoctorLogin         = Text{"open tasuki and type /login %s", "tasuki を開いて /login %s を実行してください"}
	DoctorCheckCommand  = Text{"check that %q runs by itself, and its command in the settings", "%q が単体で動くか、設定の command が正しいかを確認してください"}
	DoctorNoSettings    = Text{"(none, so the defaults hold)", "(ファイルがないため既定値を使用)"}
	DoctorNotifyCommand = Text{"install it, or correct notify_command in the settings", "インストールするか、設定の notify_command を修正してください"}
	DoctorNotify        = Text{"Notify", "通知"}
	DoctorCannotRun     = Text{"%q is not a program that can be run", "%q は実行できるプログラムではありません"}
	DoctorGit           = Text{"install git 2.38 or later for /diff, /undo and worktrees", "/diff、/undo、ワークツリーには git 2.38 以降をインストールしてください"}
	DoctorSessions      = Plural{"%d session in %s", "%d sessions in %s", "セッション %d 件 (%s)"}
	DoctorStoreFix      = Text{"free some space, make %s writable, or set TASUKI_HOME", "空き容量を確保するか、%s を書き込み可能にするか、TASUKI_HOME を設定してください"}
	DoctorUnreadable    = Text{"session %s cannot be read", "セッション %s を読み込めません"}
	DoctorUnreadableFix = Text{"check the permissions in %s, and keep it out of virus scanning and sync", "%s の権限を確認し、ウイルス検査や同期の対象から外してください"}
	DoctorOpenFolder    = Text{"other users can list the data folder", "データフォルダをほかのユーザーも参照できます"}
	DoctorTmux          = Text{"for %s, add to ~/.tmux.conf: %s", "%sには ~/.tmux.conf に追加してください: %s"}
	DoctorClipboard     = Text{"copying over SSH", "SSH 越しのコピー"}
	DoctorExtendedKeys  = Text{"Shift+Enter", "Shift+Enter での改行"}
	DoctorFocus         = Text{"notifications", "通知"}
)
