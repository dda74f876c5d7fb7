// Package forge opens and reads pull requests through the user's own gh. Nothing
// that a person or an agent wrote is ever an argument of its own, so none can pass for an option.
package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tasuki/internal/i18n"
)

// timeout is how long one run of gh may take.
const timeout = time.Minute

// exitLogin is gh's status when it has no login.
const exitLogin = 4

// A Repository is the one that gh finds from a folder's remotes. It runs git there, so the folder has to be trusted.
type Repository struct{ Dir string }

var errFailed = i18n.GHFailed.Err()

func (r Repository) run(ctx context.Context, input string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "gh", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = r.Dir, strings.NewReader(input), &stderr, time.Second
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GH_FORCE_TTY=") || strings.HasPrefix(entry, "CLICOLOR_FORCE=")
	}), "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1")
	out, err := cmd.Output()
	message := strings.TrimSpace(stderr.String())
	switch {
	case err == nil:
		return out, nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, i18n.GHMissing.Err()
	case cmd.ProcessState.ExitCode() == exitLogin, strings.Contains(message, "HTTP 401"):
		return nil, i18n.GHLoggedOut.Err()
	default:
		return nil, i18n.GHFailed.Err(cmp.Or(message, cmp.Or(ctx.Err(), err).Error()))
	}
}

func (r Repository) decode(ctx context.Context, into any, args ...string) error {
	out, err := r.run(ctx, "", args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}
