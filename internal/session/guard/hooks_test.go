//go:build unix

package guard

import (
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/session/policy"
)

func TestHooksThatACommandMovesAreGuardedAtTheNextEdit(t *testing.T) {
	s := newSite(t)
	s.write("checks/pre-commit", "")
	s.want("claude", chat.ModeEdits, policy.Allow, "edit checks/pre-commit")
	s.want("claude", chat.ModeEdits, policy.Ask, "git config core.hooksPath checks")
	s.git("config", "core.hooksPath", "checks")
	s.want("claude", chat.ModeEdits, policy.Ask, "edit checks/pre-commit")
}
