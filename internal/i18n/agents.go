package i18n

// What any adapter can have to say.
var (
	AgentImageUnreadable = Text{"cannot read the image: %w", "画像を読み込めません: %w"}
	AgentImageRefused    = Text{"%s is not a PNG, JPEG, GIF or WebP image of at most 20 MB", "%s は 20 MB 以下の PNG・JPEG・GIF・WebP 画像ではありません"}
)
