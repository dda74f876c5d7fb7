package i18n

// What the clipboard, dropped files and shell commands can answer.
var (
	DesktopNoImage         = Text{"The clipboard holds no image.", "クリップボードに画像がありません。"}
	DesktopNeedsProgram    = Text{"Pasting an image needs %s, which is not installed.", "画像の貼り付けには %s が必要ですが、インストールされていません。"}
	DesktopNoClipboard     = Text{"There is no clipboard to read here. Paste the image's path instead.", "この環境ではクリップボードを読み取れません。画像のパスを貼り付けてください。"}
	DesktopCopyFailed      = Text{"%s could not copy: %w", "%s でコピーできませんでした: %w"}
	DesktopCannotPaste     = Text{"%w For text, use the terminal's own paste key.", "%wテキストは端末の貼り付けキーを使ってください。"}
	DesktopImageUnreadable = Text{"The image cannot be read: %w", "画像を読み込めません: %w"}
	DesktopNotAnImage      = Text{"%s is not a PNG, JPEG, GIF or WebP image.", "%s は PNG・JPEG・GIF・WebP の画像ではありません。"}
	DesktopImageTooLarge   = Text{"The image is over %d MB.", "画像が %d MB を超えています。"}
	DesktopShellFailed     = Text{"The shell could not start: %w", "シェルを起動できませんでした: %w"}
	DesktopOutputCut       = Text{"Only the first %d MB of the output was kept.", "出力は先頭の %d MB だけを残しました。"}
)

// How far a copy got, and how one would be made.
var (
	DesktopCopiedToTmux   = Plural{"Copied %d character to tmux's buffer.", "Copied %d characters to tmux's buffer.", "%d 文字を tmux のバッファにコピーしました。"}
	DesktopSentToTerminal = Plural{
		"Asked the terminal to copy %d character. If nothing pastes, it does not allow that (OSC 52).",
		"Asked the terminal to copy %d characters. If nothing pastes, it does not allow that (OSC 52).",
		"%d 文字のコピーを端末に依頼しました。貼り付けられない場合は、端末が OSC 52 を許可していません。",
	}
	DesktopCannotCopy    = Text{"Nothing was copied. %s", "コピーできませんでした。%s"}
	DesktopInstallToCopy = Text{"This terminal takes no copy from a program; install %s.", "この端末はプログラムからのコピーに対応していません。%s をインストールしてください。"}
	DesktopSelectToCopy  = Text{"This terminal takes no copy from a program; select with Shift held.", "この端末はプログラムからのコピーに対応していません。Shift を押しながら選択してください。"}

	DesktopClipboard           = Text{"Clipboard", "コピー"}
	DesktopByTerminal          = Text{"the terminal (OSC 52)", "端末（OSC 52）"}
	DesktopByTerminalIfAllowed = Text{"the terminal, if it allows OSC 52", "端末（OSC 52 を許可している場合）"}
	DesktopByTmux              = Text{"tmux's buffer, and the terminal if it allows OSC 52", "tmux のバッファと端末（OSC 52 を許可している場合）"}
)
