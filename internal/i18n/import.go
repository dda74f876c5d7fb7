package i18n

// The notices of an import, for chat.NoticeUnread, chat.NoticeRewound and chat.NoticeSideTurn.
var (
	ImportUnread  = Text{"Damaged records in {agent}'s own session, which are left out:", "{agent} のセッションで破損していたため取り込めなかったレコードの数:"}
	ImportRewound = Text{"A turn that was rewound in {agent} is left out here.", "{agent} で巻き戻されたターンは取り込んでいません。"}
	ImportAside   = Text{
		"This turn was taken in a second terminal. {agent} does not resume it, so only its words are kept, and no agent is told of them.",
		"次のターンは別のターミナルで行われたものです。{agent} は再開時にこれを含めないため、発言だけを残し、エージェントには渡しません。",
	}
)

// What the command line reports of one.
var (
	ImportUnreadCount = Plural{"%d record is damaged, and is left out", "%d records are damaged, and are left out", "破損したレコード %d 件は取り込んでいません"}
	ImportBranchCount = Plural{
		"%d turn is on another branch, which %s does not resume; the session marks its place",
		"%d turns are on other branches, which %s does not resume; the session marks their places",
		"%d ターンは %s が再開しない別の分岐にあります。セッション内にその位置を示しています",
	}
)
