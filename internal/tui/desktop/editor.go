package desktop

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tasuki/internal/chat"
)

// Editor returns the command that opens a file in $VISUAL or $EDITOR, either of which may have arguments.
func Editor(path string) *exec.Cmd {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), defaultEditor)
	cmd := exec.Command(editor, path)
	if strings.Contains(editor, " ") && !isInstalled(editor) { // A program's own path may have a space too.
		cmd = withArgument(editor, path)
	}
	cmd.Stdin = os.Stdin // The editor needs the terminal itself, and not the reader that tasuki puts in front of it.
	return cmd
}

// EditFile runs the editor on the terminal.
func EditFile(path string) error {
	editor := Editor(path)
	editor.Stdout, editor.Stderr = os.Stdout, os.Stderr
	return editor.Run()
}

// EditText is EditFile for text that has no file. What the editor has saved comes back, however it ends.
func EditText(text string) (edited string, err error) {
	dir, err := os.MkdirTemp("", "tasuki-")
	if err != nil {
		return text, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "plan.md")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return text, err
	}
	err = EditFile(path)
	saved, readErr := os.ReadFile(path)
	if readErr != nil {
		return text, readErr
	}
	return strings.TrimPrefix(chat.Normalize(string(saved)), "\uFEFF"), err
}
