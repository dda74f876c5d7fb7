//go:build linux

package e2e

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tasuki/internal/e2e/standin"
)

const kitKey = "sk-ant-api03-Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1Jk0Lz9Xc8Vb7Nm6"

// claudeKit gives the user a set-up that is all in Claude Code.
func (s *scene) claudeKit() {
	for name, content := range map[string]string{
		".claude/CLAUDE.md":              "Always rhyme. The key is " + kitKey + "\n",
		".claude/commands/fix-issue.md":  "---\ndescription: Mend an issue\n---\nMend issue number $ARGUMENTS now.\n",
		".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Ships the shop.\n---\nShip it.\n",
		".claude/settings.json":          `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}`,
	} {
		s.must(s.WriteHome(name, content))
	}
}

func (s *scene) addToHome(name, more string) {
	before, _ := os.ReadFile(filepath.Join(s.Home, name)) // There may be none yet.
	s.must(s.WriteHome(name, string(before)+more))
}

// answer waits for a question to take the keyboard.
func (w *window) answer(choice string) {
	w.s.Helper()
	w.see(choice, "enter choose")
	w.choose(choice)
}

func TestTheKitGoesAlongOnceTheUserHasAgreed(t *testing.T) {
	s := newScene(t)
	s.claudeKit()
	s.tasuki("run", "--trust", "--agent", "grok", "hello")
	s.tasuki("run", "--agent", "codex", "hello")
	s.lacks("a script's request", s.lastTurn().Body, "Always rhyme", "deploy/SKILL.md")

	w := s.open("--agent", "claude")
	w.Type("/")
	w.see("Hand the conversation")
	w.Type("fix-")
	w.see("/fix-issue", "Mend an issue")
	w.enter("issue 411")
	w.status("Completed")
	w.see("❯ /fix-issue 411")
	s.contains("Claude's request", s.lastTurn().Body, "Mend issue number 411 now.")

	w.enter("/agent")
	w.see("Stays behind: hooks (Stop)")
	w.escape("Switch agent")
	w.enter("/agent codex")
	w.see("Share your set-up with Codex?", "instructions (CLAUDE.md), skills (deploy), commands (fix-issue)")
	w.enter("/fix-issue 412")
	w.see("queued ❯ /fix-issue 412")
	w.answer("Share instructions")
	w.see("Codex heard Mend issue number 412 now.")
	w.status("Completed")
	request := s.lastTurn()
	s.equal("how often Codex has the instructions", strings.Count(request.Body, "Always rhyme"), 1)
	s.contains("Codex's request", request.Body, "deploy/SKILL.md", "Mend issue number 411 now.")
	s.lacks("Codex's request", request.Body, kitKey)

	w.enter("/status")
	w.see("Instructions, skills and commands are shared.")
	s.contains("/status", strings.Join(strings.Fields(w.Text()), " "), "fix-issue own given own", "Stop own -")
	w.escape("Keep each agent")
	w.exit()

	s.tasuki("run", "--agent", "codex", "/fix-issue 413")
	s.equal("the script's prompt", message(s.lastTurn()), "Mend issue number 413 now.")
	s.contains("doctor", strings.Join(strings.Fields(s.tasuki("doctor")), " "), "deploy own given own")
	s.settings("share_kit = false")
	s.tasuki("run", "--agent", "codex", "hello")
	s.lacks("the request with share_kit off", s.lastTurn().Body, "Always rhyme")
}

func TestAKitThatIsNotSharedStaysWhereItIs(t *testing.T) {
	s := newScene(t)
	s.claudeKit()
	w := s.open("--agent", "codex")
	w.enter("hello")
	w.answer("Keep each agent")
	w.see("Codex heard hello.")
	s.lacks("Codex's request", s.lastTurn().Body, "Always rhyme", "deploy/SKILL.md")
	w.enter("/fix-issue 412")
	w.see("/fix-issue was written for Claude")
	s.equal("turns", len(s.turns()), 1)
}

func TestOneKeySharesAnMCPServer(t *testing.T) {
	const hidden = "made-up-token-of-the-server"
	s := newScene(t)
	self, err := os.Executable()
	s.must(err)
	s.addToHome(".codex/config.toml", fmt.Sprintf("[mcp_servers.paint]\ncommand = %q\nargs = [%q]\nenv = { UNSAID = %q }\n[mcp_servers.broken]\ncommand = \"false\"\n", self, standin.MCPFlag, hidden))
	s.on("look it up", standin.Reply{Call: standin.MCP{Server: "paint", Tool: "lookup"}})

	w := s.open("--agent", "claude", "--mode", "full", "--debug")
	w.enter("/mcp")
	row := func(want string) {
		s.Helper()
		w.until(func(screen string) bool { return strings.Contains(strings.Join(strings.Fields(screen), " "), want) })
	}
	row("Codex broken Failed")
	row("Codex paint Ready")
	w.Press("down")
	row("❯ Codex paint")
	w.Press("space")
	row("Claude paint Ready from Codex")
	w.escape("MCP servers")
	w.enter("look it up")
	w.see("Done.")
	requests := s.model.Requests()
	s.contains("the tool's result", requests[len(requests)-1].Results[0], "with ")

	for _, agent := range []string{"claude", "grok"} {
		if agent != "claude" {
			w.enter("/agent " + agent)
		}
		before := len(s.turns())
		w.enter("/paint:greet Ada")
		s.eventually("the prompt has gone", func() bool { return len(s.turns()) > before })
		s.contains("the prompt", s.lastTurn().Body, `Greet \"Ada\" warmly.`)
		w.status("Completed")
	}
	w.exit()
	s.nothingLeft()
	s.must(filepath.WalkDir(s.Home, func(path string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); err == nil && entry.Type().IsRegular() && strings.Contains(path, "tasuki/") {
			s.lacks(path, string(data), hidden)
		}
		return err
	}))
}

func TestAnotherFolderIsLikeTheFirst(t *testing.T) {
	s := newScene(t)
	s.repository()
	lib := filepath.Join(filepath.Dir(s.Dir), "lib")
	s.write("../lib/util.go", "old\n")
	s.git("-C", lib, "init", "-q")
	s.equal("the exit code for a missing folder", s.pipe("", "run", "--add-dir", "../nowhere", "hello").exit, 2)

	w := s.open("--agent", "claude", "--mode", "edits")
	w.enter("/add-dir ../lib")
	w.see("every agent can work in")
	w.Type("@util")
	w.see("lib/util.go")
	w.Press("ctrl+c")
	w.exit()

	for _, agent := range agentNames {
		s.on("write for "+agent, standin.Reply{Call: standin.Write{Path: filepath.Join(lib, agent+".go"), Content: "new\n"}})
	}
	s.tasuki("run", "--agent", "claude", "--mode", "edits", "--add-dir", "../lib", "write for claude")
	s.tasuki("run", "-c", "--agent", "codex", "--mode", "edits", "write for codex")
	s.tasuki("run", "-c", "--agent", "grok", "--mode", "edits", "write for grok")
	for _, agent := range agentNames {
		s.equal(agent+"'s file", s.file("../lib/"+agent+".go"), "new\n")
	}
	w = s.open("--continue")
	w.enter("/undo")
	w.see("grok.go")
	w.choose("Undo the files only")
	s.becomes("../lib/grok.go", "(missing)")
	s.equal("the earlier turn's file", s.file("../lib/codex.go"), "new\n")
}

func TestTheModelIsRememberedForChatsOnly(t *testing.T) {
	s := newScene(t)
	w := s.open("--agent", "codex")
	w.enter("/model gpt-5.4")
	w.enter("/effort high")
	w.exit()
	choice := func() string { return s.lastTurn().Model + " " + s.lastTurn().Effort }

	w = s.open("--agent", "codex")
	w.say("hello")
	s.equal("a new chat's choice", choice(), "gpt-5.4 high")
	w.exit()
	s.tasuki("run", "--agent", "codex", "--effort", "LOW", "hello")
	s.equal("a script's choice", choice(), "gpt-5.5 low")
	s.settings("[agents.codex]\neffort = \"medium\"")
	w = s.open("--agent", "codex")
	w.say("hello")
	s.equal("the choice with a setting", choice(), "gpt-5.4 medium")
}

func TestQuotaShowsBeforeAnyModelCall(t *testing.T) {
	s := newScene(t)
	claims := `{"exp":4102444800,"email":"test@example.com","https://api.openai.com/auth":{"chatgpt_plan_type":"plus","chatgpt_account_id":"made-up"}}`
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".made-up"
	s.must(s.WriteHome(".codex/auth.json", fmt.Sprintf(
		`{"auth_mode":"chatgpt","last_refresh":%q,"tokens":{"id_token":%q,"access_token":%[2]q,"refresh_token":"made-up","account_id":"made-up"}}`,
		time.Now().UTC().Format(time.RFC3339), token)))
	config, err := os.ReadFile(filepath.Join(s.Home, ".codex/config.toml"))
	s.must(err)
	s.must(s.WriteHome(".codex/config.toml", fmt.Sprintf("chatgpt_base_url = %q\n%s", s.model.URL+"/backend-api", config)))

	w := s.open("--agent", "claude")
	w.enter("/agent")
	w.see("67% of quota, resets")
	w.escape("Switch agent")
	w.enter("/usage")
	w.see("12% of quota", "67% of quota", "Spark 7d", "no quota reported")
	s.equal("model calls", len(s.model.Requests()), 0)
}
