package i18n

// What the clipboard, dropped files and shell commands can answer.
var (
	DesktopNoImage         = Text{"The clipboard holds no image.", "クリップボードに画像がありません。"}
	DesktopNeedsProgram    = Text{"Pasting an image needs %s, which is not installed.", "画像の貼り付けには %s が必要ですが、インストールされていません。"}
	DesktopNoClipboard     = Text{"There is no clipboard to read here. Paste the image's path instead.", "この環境ではクリップボードを読み取れません。画像のパスを貼り付けてください。"}
	DesktopCopyFailed      = Text{"%s could not copy: %w", "%s でコピーできませんでした: %w"}
	DesktopImageUnreadable = Text{"The image cannot be read: %w", "画像を読み込めません: %w"}
	DesktopNotAnImage      = Text{"%s is not a PNG, JPEG, GIF or WebP image.", "%s は PNG・JPEG・GIF・WebP の画像ではありません。"}
	DesktopImageTooLarge   = Text{"The image is over %d MB.", "画像が %d MB を超えています。"}
	DesktopShellFailed     = Text{"The shell could not start: %w", "シェルを起動できませんでした: %w"}
	DesktopOutputCut       = Text{"Only the first %d MB of the output was kept.", "出力は先頭の %d MB だけを残しました。"}
)
