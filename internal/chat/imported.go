package chat

// What an import reports of a CLI's own session.
const (
	NoticeUnread   NoticeKind = "unread"  // Detail is how many of its records could not be read here
	NoticeRewound  NoticeKind = "rewound" // a turn that it does not resume is left out here
	NoticeSideTurn NoticeKind = "aside"   // the opinion that follows is a turn from a second terminal, which it does not resume
)
