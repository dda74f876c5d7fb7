package i18n

import (
	"fmt"
	"slices"
	"strings"

	"tasuki/internal/chat"
)

// The question about sharing the user's kit, and the commands that set an agent up: /status, /mcp, /add-dir, /effort, /plan and /native.
var (
	ShareTitle = Text{"Share your set-up with %s?", "設定を %s にも渡しますか?"}
	ShareBody  = Text{
		"These were written for another agent. Sharing shows them to this one's vendor too. The answer holds for every agent and folder, and /status changes it.",
		"以下は他のエージェント向けに書かれたものです。共有すると、このエージェントの提供元にも送られます。回答はすべてのエージェントとフォルダに適用され、/status で変更できます。",
	}
	ShareYes          = Text{"Share instructions, skills and commands", "指示・スキル・コマンドを共有する"}
	ShareNo           = Text{"Keep each agent to its own", "エージェントごとに分けたままにする"}
	HintShareNo       = Text{"do not share", "共有しない"}
	ShareOn           = Text{"Instructions, skills and commands are shared.", "指示・スキル・コマンドは共有されています。"}
	ShareOff          = Text{"Instructions, skills and commands are not shared.", "指示・スキル・コマンドは共有されていません。"}
	ShareBySetting    = Text{"share_kit in config.toml decides this.", "config.toml の share_kit で決まっています。"}
	CommandNotOffered = Text{"%s has listed no command /%s.", "%s のコマンドの一覧に /%s はありません。"}
	ShareNeeded       = Text{"/%s was written for %s, and your set-up is not shared. /status or share_kit changes that.", "/%s は %s 向けのもので、設定は共有されていません。/status か share_kit で変更できます。"}
	SetupPostponed    = Text{"%s gets the change once its background tasks have ended.", "変更は %s のバックグラウンドタスクの終了後に反映されます。"}

	leftBehind = Text{"Stays behind: %s", "引き継がれないもの: %s"}
	KitOwn     = Text{"own", "固有"}
	KitGiven   = Text{"given", "共有"}
	KitLeft    = Text{"-", "なし"}
	KitNone    = Text{"No instructions, skills, commands or servers were found.", "指示・スキル・コマンド・サーバーは見つかりませんでした。"}
	DoctorKit  = Text{"Kit", "設定一式"}

	CommandStatus = Text{"Show the session, and what each agent has of your set-up", "セッションの状態と、各エージェントに渡る設定を表示"}
	StatusTitle   = Text{"Status", "状態"}
	StatusSession = Text{"Session", "セッション"}
	StatusFolder  = Text{"Folder", "フォルダ"}
	StatusAgent   = Text{"Agent", "エージェント"}
	StatusClose   = Text{"Close", "閉じる"}
	StatusMode    = Text{"Mode", "モード"}

	CommandServers   = Text{"List each agent's MCP servers, and share one", "各エージェントの MCP サーバーを一覧・共有"}
	ServersTitle     = Text{"MCP servers", "MCP サーバー"}
	ServersNone      = Text{"No agent has an MCP server here.", "MCP サーバーを持つエージェントはありません。"}
	ServersNote      = Text{"Sharing gives the other agents the definition, with any secret in it.", "共有すると、秘密情報を含む定義が他のエージェントにも渡されます。"}
	ServerShared     = Text{"shared", "共有中"}
	ServerFrom       = Text{"from %s", "%s から"}
	ServerCannot     = Text{"%s is in no settings file that tasuki reads, so it cannot be shared.", "%s は tasuki が読む設定ファイルにないため、共有できません。"}
	ServerStarting   = Text{"Starting", "起動中"}
	ServerReady      = Text{"Ready", "利用可"}
	ServerFailed     = Text{"Failed", "失敗"}
	ServerNeedsLogin = Text{"Login needed", "要ログイン"}
	ServerOff        = Text{"Off", "無効"}
	ServerUnknown    = Text{"Not known", "不明"}
	HintShare        = Text{"share or stop", "共有/解除"}

	CommandAddDir     = Text{"Give every agent another folder to work in", "すべてのエージェントに作業フォルダを追加"}
	FlagAddDir        = Text{"another `FOLDER` to work in; repeat it for more", "追加の作業フォルダ (`FOLDER`)。複数指定可"}
	FoldersTitle      = Text{"Other folders", "追加の作業フォルダ"}
	FoldersNone       = Text{"There is none. /add-dir FOLDER adds one.", "ありません。/add-dir FOLDER で追加できます。"}
	FolderAdded       = Text{"From the next turn on, every agent can work in %s too.", "次のターンから、%s もすべてのエージェントの作業フォルダになります。"}
	FolderMissing     = Text{"there is no folder %s", "フォルダ %s がありません"}
	FoldersFull       = Text{"a session takes at most %d other folders", "追加できるフォルダは %d 個までです"}
	RevertOtherFolder = Text{"in another folder, only a turn's changes can be taken back; use /diff session", "追加のフォルダでは、ターンによる変更だけを取り消せます。/diff session を使ってください"}
	HintTakeOff       = Text{"take off", "外す"}

	CommandEffort = Text{"Choose how hard the model thinks", "モデルの思考の深さを選択"}
	CommandPlan   = Text{"Go into plan mode, and send the message if there is one", "plan モードにして、メッセージがあれば送信"}
	FlagEffort    = Text{"how hard the model thinks, as a `LEVEL` that the agent knows", "モデルの思考の深さ (エージェントが受け付ける `LEVEL`)"}
	QuotaNone     = Text{"no quota reported", "利用枠の情報なし"}

	CommandNative = Text{"Open the agent's own client on this session", "このセッションをエージェント自身のクライアントで開く"}
	NativeTitle   = Text{"%s's own client", "%s 自身のクライアント"}
	NativeWarning = Text{
		"tasuki's gate is off there: only %s's own rules hold, and the other agents' set-up does not go along. Leave it to come back, and its turns will be in this history.",
		"そこでは tasuki のゲートは働かず、%s 自身のルールだけが適用されます。他のエージェントの設定も渡されません。終了するとここに戻り、やり取りは履歴に取り込まれます。",
	}
	NativeHandoff  = Text{"%s first takes one turn, to read what it has missed.", "先に %s が 1 ターン使って、これまでの内容を読み込みます。"}
	NativeTasks    = Text{"These background tasks end first:", "次のバックグラウンドタスクは先に終了します:"}
	NativeOpen     = Text{"Open it", "開く"}
	NativeWaiting  = Text{"%s is reading the handoff…", "%s が引き継ぎを読んでいます…"}
	NativeNone     = Text{"%s has no client that tasuki can open.", "%s には tasuki から開けるクライアントがありません。"}
	NativeBehind   = Text{"%s lacks part of the conversation. Run /native again to hand it over.", "%s は会話の一部を持っていません。もう一度 /native を実行すると引き継ぎます。"}
	NativeImported = Text{"Turns taken in %s's own client: %d", "%s 自身のクライアントでのターン数: %d"}
	NativeFailed   = Text{"%s's own client failed (%v). Run %s by itself to see why.", "%s 自身のクライアントが失敗しました (%v)。%s を単独で実行すると原因を確認できます。"}
)

var kitKinds = map[chat.KitKind]Text{
	chat.KitInstructions: {"instructions", "指示"},
	chat.KitSkill:        {"skills", "スキル"},
	chat.KitCommand:      {"commands", "コマンド"},
	chat.KitServer:       {"MCP servers", "MCP サーバー"},
	chat.KitHook:         {"hooks", "フック"},
	chat.KitSubAgent:     {"sub-agents", "サブエージェント"},
	chat.KitPlugin:       {"plugins", "プラグイン"},
}

// KitKind words a kind of piece, in the plural.
func KitKind(kind chat.KitKind) string { return kitKinds[kind].String() }

// KitGroups words the items, as "hooks (Stop, PreToolUse)" for each kind. It names at most so many of a kind, and counts the rest.
func KitGroups(items []chat.KitItem, most int) (groups []string) {
	for _, kind := range chat.KitKinds {
		var names []string
		for _, item := range items {
			if item.Kind == kind && !slices.Contains(names, item.Name) {
				names = append(names, item.Name)
			}
		}
		if len(names) > most {
			names = append(names[:most], fmt.Sprintf("+%d", len(names)-most))
		}
		if len(names) > 0 {
			groups = append(groups, KitKind(kind)+" ("+strings.Join(names, ", ")+")")
		}
	}
	return groups
}

// LeftBehind says in one line what of the user's kit an agent does not get, or is empty.
func LeftBehind(items []chat.KitItem) string {
	if len(items) == 0 {
		return ""
	}
	return leftBehind.F(strings.Join(KitGroups(items, 2), ", "))
}
