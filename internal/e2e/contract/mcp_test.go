//go:build linux

package contract

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/mcp"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// addServer gives a vendor's user the one MCP server, which is the stand-in with the given secret.
func addServer(s *scene, vendor, name, command, secret string) {
	if vendor == "claude" {
		s.write(s.home(".claude.json"), fmt.Sprintf(`{"mcpServers":{%q:{"command":%q,"args":[%q],"env":{"SECRET":%q}}}}`, name, command, standin.MCPFlag, secret))
		return
	}
	path := s.home("." + vendor + "/config.toml")
	before, _ := os.ReadFile(path) // There may be none yet.
	s.write(path, fmt.Sprintf("mcp_servers.%s = { command = %q, args = [%q], env = { SECRET = %q } }\n%s", name, command, standin.MCPFlag, secret, before))
}

func (r *run) awaitServer(name string, state agents.ServerState) (server agents.Server) {
	r.s.Helper()
	r.whole().until(name+" to be "+string(state), func() bool {
		return slices.ContainsFunc(last[agents.Servers](r.whole()).All, func(listed agents.Server) bool {
			server = listed
			return listed.Name == name && listed.State == state
		})
	})
	return server
}

func servers(s *scene) {
	const hidden = "made-up-token-of-the-server"
	shared := func(name string, server kit.Server) kit.Piece {
		return kit.Piece{Kind: kit.KindServer, Name: name, Server: &server}
	}
	local := shared("local", kit.Server{Transport: kit.Stdio, Command: s.ownProgram(), Args: []string{standin.MCPFlag}, Env: map[string]string{"UNSAID": hidden}})
	addServer(s, s.cli.name, "own", "false", "")
	s.env = []string{standin.MCPSecret + "=the-environment"}
	r := s.startWith(agents.Options{Kit: []kit.Piece{
		local,
		shared("remote", kit.Server{Transport: kit.HTTP, URL: s.model.URL + "/mcp", Headers: map[string]string{standin.MCPSecret: "the-header", "Unsaid": hidden}}),
		shared("missing", kit.Server{Transport: kit.Stdio, Command: s.home("no-such-program")}),
	}})
	r.awaitServer("local", agents.ServerReady)
	r.awaitServer("remote", agents.ServerReady)
	for _, name := range []string{"own", "missing"} {
		equal(s, "the error of "+name+" is empty", r.awaitServer(name, agents.ServerFailed).Error == "", false)
	}

	use := func(server, tool string) standin.Call { return standin.MCP{Server: server, Tool: tool} }
	heard := s.script([]standin.Call{use("local", "lookup"), use("remote", "lookup"), use("local", "form"), use("local", "confirm"), use("local", "confirm")})
	var questions []string
	replies := [][]chat.Reply{{{Labels: []string{"blue"}}, {}, {Text: "3"}}, {{Labels: []string{"Yes"}}}, {{Labels: []string{"No"}}}}
	r.say("work").answering(func(request chat.Request) chat.Answer {
		if request.Kind != chat.RequestQuestion {
			return chat.Answer{Allow: true}
		}
		questions = append(questions, request.Questions[0].Text)
		return chat.Answer{Allow: true, Replies: replies[len(questions)-1]}
	}).completes()
	equal(s, "questions", strings.Join(questions, "|"), "local: Which paint?\nColour|local: Go ahead?|local: Go ahead?")
	results := strings.ReplaceAll(heard(), `\"`, `"`)
	for _, want := range []string{"with the-environment.", "with the-header.", `{"action":"accept","content":{"colour":"blue","tins":3}}`, `"action":"decline"`} {
		contains(s, "the results", results, want)
	}
	equal(s, "forms accepted", strings.Count(results, `"action":"accept"`), 2)

	s.script([]standin.Call{use("local", "form")})
	t := r.say("again").answering(nil)
	t.until("the form", func() bool {
		asked := last[agents.Asked](t).Request
		if asked.Kind == chat.RequestTool && !t.answered[asked.ID] {
			t.answered[asked.ID] = true
			s.must(t.Answer(asked.ID, chat.Answer{Allow: true}))
		}
		return asked.Kind == chat.RequestQuestion
	})
	s.must(r.Interrupt())
	t.endsAs(chat.NoticeInterrupted)

	s.script(nil)
	p := agents.Prompt{Kind: agents.PromptCommand, Text: "/local:greet Ada"}
	if !slices.ContainsFunc(last[agents.Commands](r.whole()).Offered, func(c agents.Command) bool { return c.Name == "local:greet" }) {
		equal(s, "an agent that should have the prompt lacks it", s.cli.name == "claude", false)
		text, err := mcp.Prompt(s.Context(), local, s.world.Dir, "greet", "Ada")
		s.must(err)
		p = agents.Prompt{Text: text}
	}
	r.send(p).completes()
	contains(s, "the request", s.lastRequest().Body, `Greet \"Ada\" warmly.`)

	for _, process := range s.world.Strays() {
		arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", process.PID)) // It may have ended.
		equal(s, "the secret is among a program's arguments", strings.Contains(string(arguments), hidden), false)
	}
	r.Close()
	s.must(filepath.WalkDir(filepath.Dir(s.world.Home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(s.read(path), hidden) {
			s.Errorf("the secret is in %s", path)
		}
		return err
	}))
}
