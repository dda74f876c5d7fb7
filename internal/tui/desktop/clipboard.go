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
	"strings"
	"time"

	"tasuki/internal/i18n"
)

// clipboardTimeout ends the wait for a clipboard whose owner does not answer.
const clipboardTimeout = 10 * time.Second

// A tool is a program that writes the clipboard's text or reads its image.
type tool struct {
	name  string
	copy  []string // its arguments, where the text is its input
	image []string // its arguments, where a PNG is its output
	hex   bool     // that output is in hexadecimal
}

// tools lists the programs that suit this desktop, the best first.
func tools() []tool {
	var list []tool
	if runtime.GOOS == "darwin" {
		list = append(list,
			tool{name: "pbcopy", copy: []string{}},
			tool{name: "osascript", image: []string{"-e", "the clipboard as «class PNGf»"}, hex: true})
	}
	if runtime.GOOS == "windows" || os.Getenv("WSL_DISTRO_NAME") != "" {
		script := func(text string) []string { return []string{"-NoProfile", "-NonInteractive", "-Command", text} }
		list = append(list, tool{
			name: "powershell.exe", hex: true,
			copy: script("Set-Clipboard -Value ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())"),
			image: script("$png = [IO.MemoryStream]::new(); (Get-Clipboard -Format Image).Save($png, [Drawing.Imaging.ImageFormat]::Png); " +
				"[Console]::Write([BitConverter]::ToString($png.ToArray()).Replace('-', ''))"),
		})
	}
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		list = append(list,
			tool{name: "wl-copy", copy: []string{"--type", "text/plain"}},
			tool{name: "wl-paste", image: []string{"--no-newline", "--type", "image/png"}})
	}
	if os.Getenv("DISPLAY") != "" {
		list = append(list,
			tool{name: "xclip", copy: []string{"-selection", "clipboard"}, image: []string{"-selection", "clipboard", "-target", "image/png", "-out"}},
			tool{name: "xsel", copy: []string{"--clipboard", "--input"}})
	}
	return list
}

// Copy puts text on the desktop's clipboard and, inside tmux, in its buffer. It
// fails only if every program that it found did. Finding none is no error:
// over SSH, the clipboard is the terminal's to write.
func Copy(ctx context.Context, text string) error {
	ctx, cancel := context.WithTimeout(ctx, clipboardTimeout)
	defer cancel()
	var failure error
	copyWith := func(t tool) bool {
		// Its output stays unread, since it leaves a child behind to serve the text.
		cmd := exec.CommandContext(ctx, t.name, t.copy...)
		cmd.Stdin = strings.NewReader(text)
		if t.name == "pbcopy" {
			cmd.Env = append(cmd.Environ(), "LC_ALL=en_US.UTF-8") // it reads its input by the locale
		}
		detach(cmd)
		err := cmd.Run()
		if err != nil && !errors.Is(err, exec.ErrNotFound) {
			failure = i18n.DesktopCopyFailed.Err(t.name, err)
		}
		return err == nil
	}
	inTmux := os.Getenv("TMUX") != "" && copyWith(tool{name: "tmux", copy: []string{"load-buffer", "-w", "-"}})
	for _, t := range tools() {
		if t.copy != nil && copyWith(t) {
			return nil
		}
	}
	if inTmux {
		return nil
	}
	return failure
}

// ClipboardImage returns the image on the clipboard, as a PNG.
func ClipboardImage(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, clipboardTimeout)
	defer cancel()
	var missing []string
	found := false
	for _, t := range tools() {
		if t.image == nil {
			continue
		}
		image, err := t.readImage(ctx)
		switch {
		case errors.Is(err, exec.ErrNotFound):
			missing = append(missing, t.name)
		case len(image) > MaxImage:
			return nil, i18n.DesktopImageTooLarge.Err(MaxImage >> 20)
		case err == nil && ImageExt(image) != "":
			return image, nil
		default:
			found = true
		}
	}
	switch {
	case found:
		return nil, i18n.DesktopNoImage.Err()
	case len(missing) > 0:
		return nil, i18n.DesktopNeedsProgram.Err(missing[0])
	default:
		return nil, i18n.DesktopNoClipboard.Err()
	}
}

func (t tool) readImage(ctx context.Context) ([]byte, error) {
	out := capped{limit: 3 * MaxImage} // more than the largest image in hexadecimal
	cmd := exec.CommandContext(ctx, t.name, t.image...)
	cmd.Stdout = &out
	detach(cmd)
	if err := cmd.Run(); err != nil || !t.hex {
		return out.kept.Bytes(), err
	}
	digits := bytes.TrimPrefix(out.kept.Bytes(), []byte("«data PNGf"))
	return hex.AppendDecode(nil, bytes.TrimRight(digits, "»\r\n"))
}
