package desktop

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// outputGrace is how long a command's output is awaited after its end, when a background child holds it open.
const outputGrace = 500 * time.Millisecond

// Editor returns the command that opens a file in $VISUAL or $EDITOR, either of which may have arguments.
func Editor(path string) *exec.Cmd {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), defaultEditor)
	cmd := exec.Command(editor, path)
	if _, err := exec.LookPath(editor); err != nil && strings.Contains(editor, " ") {
		cmd = withArgument(editor, path)
	}
	cmd.Stdin = os.Stdin // the terminal itself, not the reader that stands in front of it
	return cmd
}

// Shell runs a line in the user's shell, with no input and no terminal, and
// returns its output and errors together, as chat.Normalize leaves them.
// Cancelling ends all that it started. With an error, which is ctx's or says
// that the output was cut at chat.MaxPaste, the output so far still comes.
func Shell(ctx context.Context, dir, line string) (output string, exit int, err error) {
	out := capped{limit: chat.MaxPaste + 1}
	cmd := shellCommand(ctx, line)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &out
	detach(cmd)
	if err := cmd.Run(); cmd.ProcessState == nil {
		return "", -1, i18n.DesktopShellFailed.Err(err)
	}
	output, err = chat.Normalize(out.kept.String()), ctx.Err()
	if err == nil && max(out.kept.Len(), len(output)) > chat.MaxPaste {
		err = i18n.DesktopOutputCut.Err(chat.MaxPaste >> 20)
	}
	return chat.Head(output, chat.MaxPaste), cmd.ProcessState.ExitCode(), err
}

// capped keeps the start of what is written to it.
type capped struct {
	kept  bytes.Buffer
	limit int
}

func (c *capped) Write(p []byte) (int, error) {
	c.kept.Write(p[:min(len(p), c.limit-c.kept.Len())])
	return len(p), nil
}
