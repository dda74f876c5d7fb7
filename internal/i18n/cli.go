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
	FlagResume     = Text{"open the session whose id starts with `ID`", "ID が `ID` で始まるセッションを開く"}
	FlagTrust      = Text{"trust this folder from now on", "今後このフォルダを信頼する"}
	FlagWorktree   = Text{"give the session its own branch and folder", "専用のブランチとフォルダで始める"}
	FlagEvents     = Text{"print events as JSON Lines", "イベントを JSON Lines で出力する"}
	FlagJSON       = Text{"print a JSON array", "JSON の配列で出力する"}
	FlagAllFolders = Text{"those of every folder", "すべてのフォルダを対象にする"}
	FlagFormat     = Text{"the `FORMAT`: md or json", "形式 `FORMAT`: md か json"}
	FlagImportAll  = Text{"bring in all of them", "すべて取り込む"}
	FlagDebug      = Text{"write debug.log in the data folder", "データフォルダに debug.log を書き出す"}
	FlagHelp       = Text{"show this help", "このヘルプを表示する"}
	FlagVersion    = Text{"show the version", "バージョンを表示する"}
)

// What the command line reports.
var (
	CLIUsage             = Text{"usage: %s", "使い方: %s"}
	CLIUnknownFlag       = Text{"there is no flag %q (the nearest is --%s); see %s --help", "オプション %q はありません (近いのは --%s)。%s --help を参照してください"}
	CLIFlagNeedsValue    = Text{"--%s needs a value; see %s --help", "--%s には値が必要です。%s --help を参照してください"}
	CLIBadFlag           = Text{"%w; see %s --help", "%w。%s --help を参照してください"}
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
	CLISwitched          = Text{"%s carries on from here", "ここから %s が引き継ぎます"}
	CLIRetried           = Text{"the stream broke, and the reply starts again", "通信が途切れたため、返答を最初から出力します"}
	CLINoSessions        = Text{"no session found; --all looks in every folder", "セッションが見つかりません。--all ですべてのフォルダを探します"}
	CLINoImport          = Text{"%s's own sessions cannot be imported", "%s のセッションは取り込めません"}
	CLINoSuchNative      = Text{"%d of this folder's sessions have an id that starts with %q; tasuki import lists them", "ID が %[2]q で始まるセッションは、このフォルダに %[1]d 件あります。一覧は tasuki import で確認できます"}
	CLIImportable        = Plural{"%d session to import, with --all or AGENT ID", "%d sessions to import, with --all or AGENT ID", "取り込めるセッションは %d 件です。--all か AGENT ID を指定してください"}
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
	DoctorLogin         = Text{"open tasuki and type /login %s", "tasuki を開いて /login %s を実行してください"}
	DoctorCheckCommand  = Text{"check that %q runs by itself, and its command in the settings", "%q が単体で動くか、設定の command が正しいかを確認してください"}
	DoctorNoSettings    = Text{"(none, so the defaults hold)", "(ファイルがないため既定値を使用)"}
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
