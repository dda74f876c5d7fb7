package i18n

import (
	"fmt"

	"tasuki/internal/chat"
)

var toolKinds = map[chat.ToolKind]Text{
	chat.ToolRun:    {"Run", "実行"},
	chat.ToolRead:   {"Read", "読込"},
	chat.ToolEdit:   {"Edit", "編集"},
	chat.ToolSearch: {"Find", "検索"},
	chat.ToolFetch:  {"Fetch", "取得"},
	chat.ToolAgent:  {"Agent", "委任"},
	chat.ToolOther:  {"Tool", "操作"},
}

// TranscriptTool is the word on a tool call's card.
func TranscriptTool(tool *chat.Tool) string {
	if text, known := toolKinds[tool.Kind]; known && (tool.Kind != chat.ToolOther || tool.Name == "") {
		return text.String()
	}
	return tool.Name
}

// What the transcript says around messages and tool calls.
var (
	TranscriptNewBelow    = Text{"↓ New below", "↓ 新着あり"}
	TranscriptThinking    = Text{"Thinking", "思考"}
	TranscriptInterrupted = Text{"interrupted", "中断"}
	TranscriptDenied      = Text{"denied", "拒否"}
	TranscriptBackground  = Text{"in background", "バックグラウンド"}
	TranscriptExit        = Text{"exit %d", "終了コード %d"}
	TranscriptNoOutput    = Text{"No output", "出力なし"}
	TranscriptMoreFiles   = Plural{"and %d more file", "and %d more files", "ほか %d 件"}
	TranscriptMoreLines   = Plural{"%d more line", "%d more lines", "ほか %d 行"}
	TranscriptRead        = Plural{"Read %d file", "Read %d files", "%d ファイルを読込"}
	TranscriptSearched    = Plural{"Searched %d time", "Searched %d times", "%d 回検索"}
	TranscriptAndSearched = Plural{"searched %d time", "searched %d times", "%d 回検索"}
	TranscriptFiles       = Plural{"%d file", "%d files", "%d ファイル"}
	TranscriptTook        = Text{"Took %s", "所要時間 %s"}
	TranscriptNoNewline   = Text{"No newline at the end of the file", "ファイル末尾に改行なし"}
	TranscriptStartCut    = Text{"… the start of the reply is left out", "… 返信の前半は省略"}
	TranscriptSteer       = Text{"mid-turn", "実行中に送信"}
	TranscriptOpinion     = Text{"second opinion", "セカンドオピニオン"}
	TranscriptSwitch      = Text{"%s from here", "ここから %s"}

	TranscriptYouDenied    = Text{"You denied: %s", "拒否しました: %s"}
	TranscriptYouAllowed   = Text{"You allowed: %s", "許可しました: %s"}
	TranscriptNoAnswer     = Text{"Not answered", "回答なし"}
	TranscriptSecret       = Text{"Answered in secret", "回答は非表示"}
	TranscriptPlan         = Text{"Plan", "計画"}
	TranscriptPlanApproved = Text{"You approved the plan", "計画を承認しました"}
	TranscriptPlanRejected = Text{"You rejected the plan", "計画を却下しました"}
)

var (
	handoffMessages = Plural{"%d message", "%d messages", "メッセージ %d 件"}
	handoffCalls    = Plural{"%d call", "%d calls", "呼び出し %d 件"}
	handoffImages   = Plural{"%d image", "%d images", "画像 %d 件"}
	handoffInRecord = Text{"%d more only in the record", "ほか %d 件は記録のみ"}
	handoffOrMore   = Text{"%d or more only in the record", "ほか %d 件以上は記録のみ"}
	handoffMasked   = Plural{"%d secret masked", "%d secrets masked", "秘密情報 %d 件を伏せ字に"}
	listComma       = Text{"%s, %s", "%s、%s"}
	listAnd         = Text{"%s and %s", "%s、%s"}
)

// HandoffSize words what a handoff holds, as in "6 messages and 14 calls, 41 KB".
func HandoffSize(h chat.HandoffSize) string {
	text := handoffMessages.F(h.Messages)
	switch {
	case h.Calls > 0 && h.Images > 0:
		text = listAnd.F(listComma.F(text, handoffCalls.F(h.Calls)), handoffImages.F(h.Images))
	case h.Calls > 0:
		text = listAnd.F(text, handoffCalls.F(h.Calls))
	case h.Images > 0:
		text = listAnd.F(text, handoffImages.F(h.Images))
	}
	text = listComma.F(text, kilobytes(h.Bytes))
	if h.Uncounted {
		text += " · " + handoffOrMore.F(h.InRecord)
	} else if h.InRecord > 0 {
		text += " · " + handoffInRecord.F(h.InRecord)
	}
	return text + Masked(h)
}

// Masked is " · 2 secrets masked", to follow what else is said of a handoff. It is empty if none were.
func Masked(h chat.HandoffSize) string {
	if h.Masked == 0 {
		return ""
	}
	return " · " + handoffMasked.F(h.Masked)
}

func kilobytes(bytes int) string {
	size := max(float64(bytes)/1000, 0.1)
	if size >= 10 {
		return fmt.Sprintf("%.0f KB", size)
	}
	return fmt.Sprintf("%.1f KB", size)
}
