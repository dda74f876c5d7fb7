package i18n

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"tasuki/internal/chat"
)

var statuses = map[chat.Status]Text{
	chat.StatusIdle:        {"Idle", "待機中"},
	chat.StatusRunning:     {"Running", "実行中"},
	chat.StatusPermission:  {"Permission", "許可待ち"},
	chat.StatusQuestion:    {"Question", "回答待ち"},
	chat.StatusCompleted:   {"Completed", "完了"},
	chat.StatusInterrupted: {"Interrupted", "中断"},
	chat.StatusRateLimited: {"Rate limited", "利用上限"},
	chat.StatusLoginNeeded: {"Login needed", "要ログイン"},
	chat.StatusFailed:      {"Failed", "失敗"},
	chat.StatusConflict:    {"Conflict", "競合"},
	chat.StatusWaiting:     {"Waiting", "解除待ち"},
	chat.StatusUnreadable:  {"Unreadable", "読込不可"},
}

var step = Text{"Step %d/%d", "手順 %d/%d"}

// Status words a badge. A running session with open to-do items shows its step.
func Status(status chat.Status, todos []chat.Todo) string {
	done := 0
	for _, todo := range todos {
		if todo.State == chat.TodoDone {
			done++
		}
	}
	if status == chat.StatusRunning && done < len(todos) {
		return step.F(done+1, len(todos))
	}
	return statuses[status].String()
}

// In a notice, {agent} stands for the title of the agent, and {effort} for its Effort.
var notices = map[chat.NoticeKind]Text{
	chat.NoticeNotInstalled:  {"{agent} is not installed. Install it, or choose another agent.", "{agent} がインストールされていません。インストールするか、別のエージェントを選んでください。"},
	chat.NoticeLaunchFailed:  {"{agent} could not start. Run tasuki doctor, or choose another agent.", "{agent} を起動できませんでした。tasuki doctor で確認するか、別のエージェントを選んでください。"},
	chat.NoticeLoggedOut:     {"{agent} is not signed in. Sign in with /login.", "{agent} にログインしていません。/login でログインしてください。"},
	chat.NoticeUsageLimit:    {"{agent} has reached its usage limit. Wait, or choose another agent.", "{agent} が利用上限に達しました。解除を待つか、別のエージェントを選んでください。"},
	chat.NoticePaidUsage:     {"{agent} has used up its plan's quota, and paid usage has begun. /agent switches.", "{agent} がプランの利用枠を使い切り、従量課金が始まりました。/agent で切り替えられます。"},
	chat.NoticeServerError:   {"{agent}'s server failed. Try again, or choose another agent.", "{agent} のサーバーでエラーが発生しました。再試行するか、別のエージェントを選んでください。"},
	chat.NoticeOffline:       {"{agent} cannot reach its server. Check the connection and try again.", "{agent} がサーバーに接続できません。ネットワークを確認して再試行してください。"},
	chat.NoticeOverflow:      {"{agent}'s context is full. Use /compact, or send something shorter.", "{agent} のコンテキストが上限を超えました。/compact で圧縮するか、メッセージを短くしてください。"},
	chat.NoticeCrashed:       {"{agent} stopped unexpectedly. The next message resumes it.", "{agent} が予期せず終了しました。次のメッセージで再開します。"},
	chat.NoticeLineTooLong:   {"{agent} sent a line of over 256 MB and was stopped. The next message resumes it.", "{agent} の出力が 1 行 256 MB を超えたため停止しました。次のメッセージで再開します。"},
	chat.NoticeBlocked:       {"A hook of {agent} blocked the message, so it went nowhere.", "{agent} のフックがメッセージを止めたため、送信されませんでした。"},
	chat.NoticeUnknownEffort: {"{agent}'s model has no effort named {effort}. It has:", "{agent} のモデルに {effort} という思考の深さはありません。選べるのは:"},
	chat.NoticeTurnFailed:    {"{agent} could not finish. Try again, or choose another agent.", "{agent} は処理を完了できませんでした。再試行するか、別のエージェントを選んでください。"},
	chat.NoticeInterrupted:   {"Interrupted.", "中断しました。"},
	chat.NoticeCompacted:     {"{agent} compacted its context. The history here is still whole.", "{agent} がコンテキストを圧縮しました。この履歴はすべて残っています。"},
	chat.NoticeSessionLost:   {"{agent} no longer has its own session, so a new one gets the whole conversation.", "{agent} 側のセッションが見つからないため、新しいセッションに会話全体を引き継ぎます。"},
	chat.NoticeSessionGaps:   {"{agent}'s own session has lost some turns, so it gets the whole conversation again.", "{agent} 側のセッションに欠けがあるため、会話全体をもう一度引き継ぎます。"},
	chat.NoticeNoRewind:      {"{agent} cannot go back in its own session, so a new one gets a handoff.", "{agent} 側のセッションを巻き戻せないため、新しいセッションに会話を引き継ぎます。"},
	chat.NoticeRunsLater:     {"A command made files that can run later:", "後で実行される可能性のあるファイルをコマンドが作成しました:"},
	chat.NoticeNoRoom:        {"The message left no room for the handoff. {agent} gets it with the next one.", "メッセージが長く、引き継ぎを添えられませんでした。次のメッセージで {agent} に渡します。"},
	chat.NoticeFromAgent:     {"{agent}:", "{agent}:"},
	chat.NoticeForked:        {"Forked from session", "分岐元のセッション:"},
	chat.NoticeUndone:        {"Files were restored to an earlier state:", "ファイルを以前の状態に戻しました:"},
	chat.NoticeFolderGone:    {"The session's folder is no longer there:", "セッションのフォルダが見つかりません:"},
	chat.NoticeUndoFinished:  {"An undo that was cut short has now been finished. /redo takes it back.", "途中で止まっていた「元に戻す」を完了しました。/redo で取り消せます。"},
	chat.NoticeMoved:         {"The session now works in", "セッションの作業フォルダ:"},
	chat.NoticeDamaged:       {"Damaged lines of the history were skipped, and stay in the file:", "履歴の破損した行を読み飛ばしました (ファイルには残っています)。行数:"},
	chat.NoticeTasksEnded:    {"With no window open, these background tasks were ended:", "ウィンドウが開かれていなかったため、次のバックグラウンドタスクを終了しました:"},
	chat.NoticeCommitted:     {"Committed", "コミットしました:"},
	chat.NoticePushed:        {"Pushed to", "プッシュしました:"},
	chat.NoticePullOpened:    {"Opened", "プルリクエストを作成しました:"},
	chat.NoticeNoAutoPull:    {"auto_pr has stopped:", "auto_pr を中止しました:"},
	chat.NoticeSetupFailed:   {"The worktree's set-up command did not succeed. The session can be used all the same.", "ワークツリーのセットアップコマンドが成功しませんでした。セッションはそのまま使えます。"},
	chat.NoticeMerged:        {"Merged into", "マージ先:"},
	chat.NoticeConflict:      {"The merge has conflicts, and your checkout is unchanged. They are in:", "マージで競合が発生しました。手元の作業ツリーは変更していません。対象:"},
	chat.NoticeUnread:        {"Damaged records in {agent}'s own session, which are left out:", "{agent} のセッションで破損していたため取り込めなかったレコードの数:"},
	chat.NoticeRewound:       {"A turn that was rewound in {agent} is left out here.", "{agent} で巻き戻されたターンは取り込んでいません。"},
	chat.NoticeSideTurn: {
		"This turn was taken in a second terminal. {agent} does not resume it, so only its words are kept, and no agent is told of them.",
		"次のターンは別のターミナルで行われたものです。{agent} は再開時にこれを含めないため、発言だけを残し、エージェントには渡しません。",
	},
}

var modelLimit = Text{
	"%s has reached its usage limit for %s. Choose another model or agent, or wait.",
	"%s が %s の利用上限に達しました。別のモデルかエージェントを選ぶか、解除を待ってください。",
}

var hunkUndone = Text{"One hunk was taken back in", "変更箇所を 1 つ元に戻しました:"}

// PaidUsage stands for a quota that is used up, while more use is charged for.
var PaidUsage = Text{"paid usage", "従量課金中"}

// Resets says when a usage limit ends.
var Resets = Text{"resets %s", "%s に解除"}

// Notice words a notice about an agent on one line.
func Notice(agent string, n *chat.Notice) string {
	line := string(n.Kind)
	if text, known := notices[n.Kind]; known {
		line = strings.NewReplacer("{agent}", chat.AgentTitle(agent), "{effort}", strconv.Quote(n.Effort)).Replace(text.String())
	}
	if n.Hunk {
		line = hunkUndone.String()
	}
	if n.Model != "" {
		line = modelLimit.F(chat.AgentTitle(agent), n.Model)
	}
	if !n.Resets.IsZero() {
		line += " (" + Resets.F(Clock(n.Resets)) + ")"
	}
	last, _ := utf8.DecodeLastRuneInString(line)
	if n.Detail != "" && strings.ContainsRune(".。)", last) {
		line += " —" // A dash sets the CLI's own words off from a whole sentence.
	}
	return strings.Join(append([]string{line}, strings.Fields(n.Detail)...), " ")
}
