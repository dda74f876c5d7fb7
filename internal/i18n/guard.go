package i18n

import "tasuki/internal/chat"

// What a grant covers.
var (
	GuardGrantRead = Text{"reading in %s", "%s 内の読み取り"}
	GuardGrantHost = Text{"reaching %s", "%s への接続"}
)

// What an approval, /permissions and the end of a turn say of the guards.
var (
	GuardLeavesSandbox = Text{"Once allowed, it can run outside the sandbox.", "許可すると、サンドボックスの外で実行できるようになります。"}
	GuardUnreadable    = Text{"%s is damaged or over 32 MB, so its rules do not hold.", "%s は壊れているか 32 MB を超えているため、ルールは適用されません。"}
	GuardTrustedBy     = Text{"%s trusts this folder itself, and still runs its hooks and servers.", "%s はこのフォルダを独自に信頼しているため、フックとサーバーを実行します。"}
)

// Why words the reason for which a request asks, or returns "" if it has none. The
// result still has to be cleaned of control characters.
func Why(reason chat.Reason) string {
	var lead Text
	switch reason.Kind {
	case chat.ReasonRule:
		lead = Text{"One of your rules asks about this", "ルールにより確認が必要です"}
	case chat.ReasonHook:
		lead = Text{"One of your hooks asks about this", "フックにより確認が必要です"}
	case chat.ReasonSafety:
		lead = Text{"The agent's own safety check asks about this", "エージェントの安全チェックにより確認が必要です"}
	case chat.ReasonManaged:
		lead = Text{"Your organisation's policy asks about this", "組織のポリシーにより確認が必要です"}
	case chat.ReasonCredentials:
		lead = Text{"It names a place for credentials", "認証情報の保存場所を指しています"}
	case chat.ReasonDataFolder:
		lead = Text{"It names tasuki's own data", "tasuki 自身のデータを指しています"}
	case chat.ReasonMovesSession:
		lead = Text{"It moves the agent to another folder, where /diff and /undo do not follow", "エージェントを別のフォルダへ移動します。/diff と /undo の対象外になります"}
	case chat.ReasonRunsLater:
		lead = Text{"It changes a file that can run later", "後で実行される可能性のあるファイルを変更します"}
	case chat.ReasonOutside:
		lead = Text{"It names a path outside this folder", "このフォルダの外のパスを指しています"}
	case chat.ReasonDestructive:
		lead = Text{"No grant covers this form, which may force, delete or write elsewhere", "強制・削除・別の場所への書き込みのおそれがあるため、常時許可の対象外です"}
	default:
		return ""
	}
	if reason.Detail == "" {
		return lead.String()
	}
	return lead.String() + ": " + reason.Detail
}
