//go:build linux

package contract

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

func codexSubscribe(s *scene, plan string) {
	claims := `{"exp":4102444800,"email":"test@example.com","https://api.openai.com/auth":{"chatgpt_plan_type":"` + plan +
		`","chatgpt_account_id":"made-up","chatgpt_user_id":"made-up"}}`
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".made-up"
	s.write(s.home(".codex/auth.json"), fmt.Sprintf(
		`{"auth_mode":"chatgpt","last_refresh":%q,"tokens":{"id_token":%q,"access_token":%[2]q,"refresh_token":"made-up","account_id":"made-up"}}`,
		time.Now().UTC().Format(time.RFC3339), token))
	codexConfigure(s, fmt.Sprintf("chatgpt_base_url = %q\n", s.model.URL+"/backend-api"))
}

func codexQuota(s *scene) {
	codexSubscribe(s, "plus")
	equal(s, "buckets", s.quotaBuckets(), "12% of 5, 67% of 168, Spark 100% of 168")
	equal(s, "model calls", len(s.model.Requests()), 0)
}

// codexPlaceholders keeps the machine's /tmp out of the sandbox, since other rows share it.
func codexPlaceholders(s *scene) {
	codexConfigure(s, "sandbox_workspace_write.exclude_slash_tmp = true\n")
	left := func() (paths []string) {
		for _, dir := range []string{s.world.Dir, filepath.Join(filepath.Dir(s.world.Dir), "tmp")} {
			for _, name := range []string{".git", ".codex", ".agents", ".aws"} {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
		return slices.DeleteFunc(paths, func(path string) bool { return !exists(path) })
	}
	g := s.blocker("held")
	s.on("work", call(shell(g.command)))
	r := s.startWith(agents.Options{Trusted: true, Guarded: func() []string { return nil }})
	t := r.send(agents.Prompt{Text: "work", Mode: chat.ModeEdits})
	t.until("the command", g.occupied)
	equal(s, "placeholders", len(left()), 8)
	equal(s, "the root of a folder below", agents.RepositoryRoot(s.path("below")), s.path("below"))
	ours := s.world.Strays()

	s.start().Close()
	equal(s, "placeholders of a sandbox that is in use", len(left()), 8)

	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
		for _, process := range ours {
			_ = syscall.Kill(process.PID, signal) // It may have ended with its parent.
		}
	}
	s.until("the end of every process", func() bool { return len(s.world.Strays()) == 0 })
	equal(s, "placeholders after a kill", len(left()), 8)
	r.Close()
	equal(s, "placeholders after Close", fmt.Sprint(left()), "[]")

	s.must(os.Mkdir(s.path(".agents"), 0o700))
	s.start().Close()
	equal(s, "the user's own empty folder is kept", exists(s.path(".agents")), true)
}
