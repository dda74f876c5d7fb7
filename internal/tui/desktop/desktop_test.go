//go:build unix

package desktop_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/desktop"
)

const png = "\x89PNG\r\n\x1a\npixels"

// bare clears what tells of a desktop, and sets each NAME=value.
func bare(t *testing.T, variables ...string) {
	for _, name := range strings.Fields("DISPLAY WAYLAND_DISPLAY WSL_DISTRO_NAME TMUX TERM TERM_PROGRAM LC_TERMINAL VTE_VERSION STY ZELLIJ VISUAL EDITOR SHELL") {
		t.Setenv(name, "")
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// programs makes the only folder on PATH, with a shell script for each name.
func programs(t *testing.T, scripts map[string]string) (dir string) {
	dir = t.TempDir()
	for name, script := range scripts {
		write(t, dir, name, "#!/bin/sh\nPATH=/usr/bin:/bin; cd "+dir+"\n"+script)
	}
	t.Setenv("PATH", dir)
	return dir
}

func fifo(t *testing.T, dir, name string) string {
	path := filepath.Join(dir, name)
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCopy(t *testing.T) {
	const text = "日本語\n\t$(x)"
	bare(t, "TMUX=on", "WAYLAND_DISPLAY=on", "DISPLAY=on")
	dir := programs(t, map[string]string{"tmux": `{ echo "$@"; cat; } >tmux.got`, "wl-copy": "exit 1", "xsel": `{ echo "$@"; cat; } >xsel.got`})
	if _, err := desktop.CopyAndReport(t.Context(), text); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"tmux.got": "load-buffer -w -\n" + text, "xsel.got": "--clipboard --input\n" + text} {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestClipboardImage(t *testing.T) {
	const printPNG = `printf '\211PNG\r\n\032\npixels'`
	missing, none := i18n.DesktopNeedsProgram.F("xclip"), i18n.DesktopNoClipboard.String()
	if runtime.GOOS == "darwin" {
		missing = i18n.DesktopNeedsProgram.F("osascript")
		none = missing
	}
	for _, c := range []struct{ desktop, program, script, want string }{
		{"WAYLAND_DISPLAY=on", "wl-paste", printPNG, png},
		{"DISPLAY=on", "xclip", printPNG, png},
		{"WSL_DISTRO_NAME=on", "powershell.exe", "echo 89504E470D0A1A0A706978656C73", png},
		{"DISPLAY=on", "xclip", "echo text", i18n.DesktopNoImage.String()},
		{"DISPLAY=on", "xclip", "exit 1", i18n.DesktopNoImage.String()},
		{"DISPLAY=on", "xsel", "", missing},
		{"DISPLAY=", "xclip", printPNG, none},
	} {
		bare(t, c.desktop)
		programs(t, map[string]string{c.program: c.script})
		got, err := desktop.ClipboardImage(t.Context())
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestACopyClaimsNoMoreThanIsKnown(t *testing.T) {
	for _, c := range []struct {
		variables, program, script, said string
		works                            bool
	}{
		{"DISPLAY=on VTE_VERSION=7000", "xclip", "cat >got", "Copied 2 characters.", true},
		{"DISPLAY=on VTE_VERSION=7000", "other", "", "Nothing was copied. This terminal takes no copy from a program; install xclip.", false},
		{"WAYLAND_DISPLAY=on STY=1", "other", "", "install wl-clipboard", false},
		{"DISPLAY=on VTE_VERSION=7000", "xclip", "exit 1", "xclip could not copy", true},
		{"TERM=xterm-kitty", "other", "", "Copied 2 characters.", true},
		{"TERM=xterm-256color", "other", "", "Asked the terminal to copy 2 characters.", false},
		{"TMUX=on", "tmux", "cat >got", "Copied 2 characters to tmux's buffer.", false},
	} {
		bare(t, strings.Fields(c.variables)...)
		programs(t, map[string]string{c.program: c.script})
		said, err := desktop.CopyAndReport(t.Context(), "日本")
		if err != nil {
			said = err.Error()
		}
		if status, works := desktop.ClipboardStatus(); !strings.Contains(said, c.said) || works != c.works || status == "" {
			t.Errorf("%+v: said %q, with the status %q, %v", c, said, status, works)
		}
	}
}

func TestReadClipboardFallsBackToText(t *testing.T) {
	for _, c := range []struct{ program, script, image, text, failure string }{
		{"xclip", `printf '\211PNG\r\n\032\npixels'`, png, "", ""},
		{"xclip", `case "$*" in *png*) exit 1;; esac; printf 'a\r\n日本'`, "", "a\n日本", ""},
		{"xsel", "printf text", "", "text", ""},
		{"xclip", "exit 1", "", "", "holds no image"},
		{"other", "", "", "", "terminal's own paste key"},
	} {
		bare(t, "DISPLAY=on")
		programs(t, map[string]string{c.program: c.script})
		image, text, err := desktop.ReadClipboard(t.Context())
		if string(image) != c.image || text != c.text || (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
			t.Errorf("%+v: got %q, %q, %v", c, image, text, err)
		}
	}
}

func TestImagePath(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for pasted, want := range map[string]string{
		"/a/b c.png ":                "/a/b c.png",
		`/a/b\ \(1\).PNG`:            "/a/b (1).PNG",
		`'/a/it'\''s.jpg' `:          "/a/it's.jpg",
		`"/a/it's.gif"`:              "/a/it's.gif",
		"~/画像.webp\n":                "/home/me/画像.webp",
		"shots/a.png":                "/dir/shots/a.png",
		"file:///a/b%20c.png":        "/a/b c.png",
		"file://localhost/a.png":     "/a.png",
		"file://elsewhere/a.png":     "",
		"https://example.test/a.png": "",
		"/a.png\n/b.png":             "",
		"/a.txt":                     "",
		"'":                          "",
		"":                           "",
	} {
		if got, ok := desktop.ImagePath(pasted, "/dir"); got != want || ok != (want != "") {
			t.Errorf("%q: got %q %v, want %q", pasted, got, ok, want)
		}
	}
}

func TestImagePaths(t *testing.T) {
	for pasted, want := range map[string]string{
		`/a\ 1.png  /b.jpg `:             "/a 1.png|/b.jpg",
		`'/a 1.png' "/b 2.png"`:          "/a 1.png|/b 2.png",
		"/a 1.png\n/b 2.png\n":           "/a 1.png|/b 2.png",
		"file:///a.png\nfile:///b.png\n": "/a.png|/b.png",
		"/a.png\n/b.txt":                 "",
	} {
		got := ""
		for _, paths := range desktop.ImagePaths(pasted, "/dir") {
			got = strings.Join(paths, "|")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", pasted, got, want)
		}
	}
}

func TestReadImage(t *testing.T) {
	dir := t.TempDir()
	if got, err := desktop.ReadImage(write(t, dir, "a.png", png)); err != nil || string(got) != png {
		t.Errorf("got %q, %v", got, err)
	}
	large := write(t, dir, "large.png", png)
	if err := os.Truncate(large, chat.MaxImage+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		large:                             "over 32 MB",
		write(t, dir, "text.png", "RIFF"): "is not a PNG",
		fifo(t, dir, "pipe.png"):          "is not a PNG",
		filepath.Join(dir, "gone.png"):    "no such file",
	} {
		if _, err := desktop.ReadImage(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestEditor(t *testing.T) {
	const path = "/a b/$(x).md"
	dir := programs(t, map[string]string{"vi": `printf '<%s>' vi "$@"`, "my editor": `printf '<%s>' mine "$@"`})
	for _, c := range []struct{ visual, editor, want string }{
		{"", "", "<vi>"},
		{"", "vi -c 'set tw=0'", "<vi><-c><set tw=0>"},
		{dir + "/my editor", "vi", "<mine>"},
		{"'my editor' --wait", "vi", "<mine><--wait>"},
	} {
		bare(t, "VISUAL="+c.visual, "EDITOR="+c.editor)
		if got, err := desktop.Editor(path).Output(); string(got) != c.want+"<"+path+">" {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestNotification(t *testing.T) {
	const osc = "\x1b]9;4,1: done now\a"
	for _, c := range []struct{ method, terminal, want string }{
		{"off", "TERM=xterm-kitty", ""},
		{"bell", "TERM=xterm-kitty", "\a"},
		{"auto", "TERM=xterm-256color", "\a"},
		{"auto", "TERM=xterm-kitty", osc},
		{"auto", "TERM_PROGRAM=iTerm.app", osc},
		{"auto", "TMUX=on", "\x1bPtmux;\x1b" + osc + "\x1b\\\a"},
	} {
		bare(t, c.terminal)
		if got := desktop.Notification(c.method, "4;1", "done\a\x1b]52;c;eA==\a\nnow"); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
