package i18n

// What the command line reports of an import.
var (
	ImportUnreadCount = Plural{"%d record is damaged, and is left out", "%d records are damaged, and are left out", "破損したレコード %d 件は取り込んでいません"}
	ImportBranchCount = Plural{
		"%d turn is on another branch, which %s does not resume; the session marks its place",
		"%d turns are on other branches, which %s does not resume; the session marks their places",
		"%d ターンは %s が再開しない別の分岐にあります。セッション内にその位置を示しています",
	}
)
