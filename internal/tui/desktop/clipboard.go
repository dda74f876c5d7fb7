// Package desktop reaches what is around the terminal: the clipboard, the
// user's editor and shell, dropped files and notifications. A function that
// takes a context or reads a file blocks, and belongs in a command.
package desktop

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/shell"
)

// clipboardTimeout ends the wait for a clipboard whose owner does not answer.
const clipboardTimeout = 10 * time.Second

// A tool is a program that writes or reads the clipboard. A list of arguments is nil if it cannot do that job.
type tool struct {
	name  string
	copy  []string // With these arguments, it copies its input.
	paste []string // With these arguments, it prints the clipboard's text.
	image []string // With these arguments, it prints the clipboard's image as a PNG.
	hex   bool     // It prints the image in hexadecimal.
}

// tools lists the programs that suit this desktop, the best first.
func tools() []tool {
	var list []tool
	if runtime.GOOS == "darwin" {
		list = append(list,
			tool{name: "pbcopy", copy: []string{}},
			tool{name: "pbpaste", paste: []string{}},
			tool{name: "osascript", image: []string{"-e", "the clipboard as «class PNGf»"}, hex: true})
	}
	if runtime.GOOS == "windows" || os.Getenv("WSL_DISTRO_NAME") != "" {
		script := func(text string) []string { return []string{"-NoProfile", "-NonInteractive", "-Command", text} }
		list = append(list, tool{
			name: "powershell.exe", hex: true,
			copy:  script("Set-Clipboard -Value ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())"),
			paste: script("[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); [Console]::Write((Get-Clipboard -Raw))"),
			image: script("$png = [IO.MemoryStream]::new(); (Get-Clipboard -Format Image).Save($png, [Drawing.Imaging.ImageFormat]::Png); " +
				"[Console]::Write([BitConverter]::ToString($png.ToArray()).Replace('-', ''))"),
		})
	}
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		list = append(list,
			tool{name: "wl-copy", copy: []string{"--type", "text/plain"}},
			tool{name: "wl-paste", paste: []string{"--no-newline", "--type", "text"}, image: []string{"--no-newline", "--type", "image/png"}})
	}
	if os.Getenv("DISPLAY") != "" {
		list = append(list,
			tool{
				name: "xclip", copy: []string{"-selection", "clipboard"}, paste: []string{"-selection", "clipboard", "-out"},
				image: []string{"-selection", "clipboard", "-target", "image/png", "-out"},
			},
			tool{name: "xsel", copy: []string{"--clipboard", "--input"}, paste: []string{"--clipboard", "--output"}})
	}
	return list
}

func (t tool) command(ctx context.Context, arguments []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, t.name, arguments...)
	if t.name == "pbcopy" || t.name == "pbpaste" {
		cmd.Env = append(cmd.Environ(), "LC_ALL=en_US.UTF-8") // They take their encoding from the locale.
	}
	shell.Detach(cmd)
	return cmd
}

// ReadClipboard returns the image on the clipboard or, with none, its text as chat.Normalize leaves it.
func ReadClipboard(ctx context.Context) (image []byte, text string, err error) {
	image, imageErr := ClipboardImage(ctx)
	if imageErr == nil {
		return image, "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, clipboardTimeout)
	defer cancel()
	installed := false
	for _, t := range tools() {
		if t.paste == nil {
			continue
		}
		pasted, err := t.output(ctx, t.paste, chat.MaxPaste+1)
		installed = installed || !errors.Is(err, exec.ErrNotFound)
		switch {
		case isImageData(pasted): // xclip prints whatever it holds, here an image that ClipboardImage has refused.
			return nil, "", imageErr
		case len(pasted) > chat.MaxPaste:
			return nil, "", i18n.ScreenPasteTooLarge.Err(chat.MaxPaste >> 20)
		case err == nil && len(pasted) > 0:
			return nil, chat.Normalize(string(pasted)), nil
		}
	}
	if !installed {
		return nil, "", i18n.DesktopCannotPaste.Err(imageErr)
	}
	return nil, "", imageErr
}

// ClipboardImage returns the image on the clipboard, as a PNG.
func ClipboardImage(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, clipboardTimeout)
	defer cancel()
	var missing []string
	installed := false
	for _, t := range tools() {
		if t.image == nil {
			continue
		}
		image, err := t.readImage(ctx)
		switch {
		case errors.Is(err, exec.ErrNotFound):
			missing = append(missing, t.name)
		case len(image) > chat.MaxImage:
			return nil, i18n.DesktopImageTooLarge.Err(chat.MaxImage >> 20)
		case err == nil && isImageData(image):
			return image, nil
		default:
			installed = true
		}
	}
	switch {
	case installed:
		return nil, i18n.DesktopNoImage.Err()
	case len(missing) > 0:
		return nil, i18n.DesktopNeedsProgram.Err(missing[0])
	default:
		return nil, i18n.DesktopNoClipboard.Err()
	}
}

func (t tool) output(ctx context.Context, arguments []string, limit int) ([]byte, error) {
	out := shell.Capped{Limit: limit}
	cmd := t.command(ctx, arguments)
	cmd.Stdout = &out
	err := cmd.Run()
	return out.Kept.Bytes(), err
}

func (t tool) readImage(ctx context.Context) ([]byte, error) {
	out, err := t.output(ctx, t.image, 3*chat.MaxImage) // That is more than the largest image in hexadecimal.
	if err != nil || !t.hex {
		return out, err
	}
	digits := bytes.TrimPrefix(out, []byte("«data PNGf"))
	return hex.AppendDecode(nil, bytes.TrimRight(digits, "»\r\n"))
}
