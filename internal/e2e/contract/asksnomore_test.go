//go:build linux

package contract

import (
	"encoding/json"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// work is a turn of 30 calls, as a model makes them to fix a fault and commit it.
func work(s *scene, mode chat.Mode) []standin.Call {
	changing := map[chat.Mode]func(string) standin.Call{chat.ModeAsk: unsandboxed, chat.ModeEdits: shell}[mode] // A model knows its sandbox.
	edit := func(name, before, after string) standin.Call {
		return standin.Edit{Path: s.path(name), Old: before, New: after}
	}
	return []standin.Call{
		shell("ls"), shell("git status --short"), shell("git log --oneline -5"), standin.Read{Path: s.path("Makefile")},
		shell("grep -rn total --include=*.sh ."), shell("find . -name '*.sh' -not -path './.git/*'"), shell("sed -n '1,40p' src/total.sh"),
		shell("wc -l src/*.sh"), unsandboxed("git switch -c fix"), shell("make test 2>&1 | tail -20"),
		edit("src/total.sh", "price", "price * count"), shell("make test"), changing("mkdir -p tests"),
		standin.Write{Path: s.path("tests/total.sh"), Content: "true\n"}, changing("touch tests/.keep"), shell("make test 2>&1 | grep -c ok"),
		edit("src/total.sh", "count", "quantity"), shell("cd src && cat total.sh && cd .."), changing("cp src/total.sh src/total.bak"),
		shell("diff src/total.sh src/total.bak"), changing("rm src/total.bak"), shell("make lint"), edit("README.md", "Totals", "Totals, by quantity"),
		shell("make lint && make test"), shell("git diff --stat"), shell("git diff | head -50"), unsandboxed("git add -A"),
		unsandboxed("git commit -m \"$(cat <<'EOF'\nCount each item\n\nThe total (with tax) ignored it.\nEOF\n)\""), shell("git log -1 --stat"), shell("git status"),
	}
}

// asksNoMore compares with the CLI alone in its own matching mode, for a user who allows each request once.
func asksNoMore(s *scene) {
	s.write(s.path("Makefile"), "test:\n\t@echo ok\nlint:\n\t@echo ok\n")
	s.write(s.path("src/total.sh"), "# total: price\n")
	s.write(s.path("README.md"), "Totals\n")
	s.mustSh("git init -q", "git add -A", "git commit -qm first")
	count := func(turn func() int) int {
		asked := turn()
		equal(s, "the work was done", s.sh("git show fix:src/total.sh | grep -q quantity; git show fix:tests/.keep"), true)
		s.mustSh("git switch -qf main", "git branch -qD fix", "git clean -qfd")
		return asked
	}
	for _, mode := range []chat.Mode{chat.ModeAsk, chat.ModeEdits} {
		if s.cli.name == "codex" && mode == chat.ModeAsk && !*everything {
			continue // Its calls are slow.
		}
		own := count(func() int { return s.cli.ownClient(s, mode, work(s, mode)) })
		g := s.startGuarded(agents.Options{Trusted: true})
		ours := count(func() int { return len(g.play(mode, allows, work(s, mode)...).asked) })
		g.Close()
		s.Logf("%s: %d requests in its own client, %d through tasuki", mode, own, ours)
		guards := 0
		if s.cli.name == "grok" && mode == chat.ModeAsk {
			guards = 2 // These are mkdir and touch.
		}
		if ours > own+guards {
			s.Errorf("%s: got %d requests, and its own client makes %d", mode, ours, own)
		}
	}
}

// The functions below play a turn with no adapter and no hook, under the settings that a
// vendor's own client has for a mode. They allow each request, and return their number.

type object = map[string]any

// startBare starts the CLI, and returns the function that stops it.
func (s *scene) startBare(calls []standin.Call, handle func(p *process.Process, line []byte), args ...string) (p *process.Process, stop func()) {
	s.script(calls)
	p, err := process.Start(process.Spec{Command: s.program, Args: args, Env: s.world.Env, Dir: s.world.Dir})
	s.must(err)
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		_ = p.Read(func(line []byte) { handle(p, line) }) // A crash shows as a turn that never ends.
	}()
	return p, func() {
		p.Stop()
		<-gone
	}
}

func (s *scene) awaitEnd(ended chan struct{}) {
	s.until("the turn's end", func() bool { return len(ended) > 0 })
	<-ended
}

func claudeAlone(s *scene, mode chat.Mode, calls []standin.Call) (asked int) {
	ended := make(chan struct{}, 1)
	p, stop := s.startBare(calls, func(p *process.Process, data []byte) {
		var line struct {
			Type string
			ID   string `json:"request_id"`
		}
		_ = json.Unmarshal(data, &line) // Any other line is skipped.
		switch line.Type {
		case "control_request":
			asked++
			_ = p.Send(object{"type": "control_response", "response": object{"subtype": "success", "request_id": line.ID, "response": object{"behavior": "allow"}}})
		case "result":
			ended <- struct{}{}
		}
	}, "-p", "--input-format=stream-json", "--output-format=stream-json", "--verbose", "--permission-prompt-tool=stdio",
		"--permission-mode="+map[chat.Mode]string{chat.ModeAsk: "default", chat.ModeEdits: "acceptEdits"}[mode])
	defer stop()
	s.must(p.Send(object{"type": "user", "message": object{"role": "user", "content": "work"}}))
	s.awaitEnd(ended)
	return asked
}

// startBareRPC is startBare for a CLI that speaks JSON-RPC.
func (s *scene) startBareRPC(calls []standin.Call, handle func(*jsonrpc.Conn, jsonrpc.Message), args ...string) (conn *jsonrpc.Conn, stop func()) {
	var p *process.Process
	conn = jsonrpc.New(func(message any) error { return p.Send(message) }, func(m jsonrpc.Message) { handle(conn, m) })
	p, stop = s.startBare(calls, func(_ *process.Process, line []byte) { conn.Receive(line) }, args...)
	return conn, stop
}

func codexAlone(s *scene, mode chat.Mode, calls []standin.Call) (asked int) {
	ended := make(chan struct{}, 1)
	conn, stop := s.startBareRPC(calls, func(conn *jsonrpc.Conn, m jsonrpc.Message) {
		if m.IsRequest() {
			asked++
			_ = conn.Reply(m.ID, object{"decision": "accept"})
		} else if m.Method == "turn/completed" {
			ended <- struct{}{}
		}
	}, "app-server")
	defer stop()
	var started struct{ Thread struct{ ID string } }
	sandbox := map[chat.Mode]string{chat.ModeAsk: "read-only", chat.ModeEdits: "workspace-write"}[mode]
	s.must(conn.Call(s.Context(), "initialize", object{"clientInfo": object{"name": "contract", "version": "1"}}, nil))
	s.must(conn.Call(s.Context(), "thread/start", object{"approvalPolicy": "on-request", "sandbox": sandbox}, &started))
	s.must(conn.Call(s.Context(), "turn/start", object{"threadId": started.Thread.ID, "input": []object{{"type": "text", "text": "work"}}}, nil))
	s.awaitEnd(ended)
	return asked
}

// grokAlone has no mode for edits. Its client's is the answer that allows them for the session, which is not counted.
func grokAlone(s *scene, mode chat.Mode, calls []standin.Call) (asked int) {
	const allEdits = "allow-edits-session"
	conn, stop := s.startBareRPC(calls, func(conn *jsonrpc.Conn, m jsonrpc.Message) {
		if !m.IsRequest() {
			return
		}
		option := allEdits
		if mode != chat.ModeEdits || !strings.Contains(string(m.Params), allEdits) {
			option = "allow-once"
			asked++
		}
		_ = conn.Reply(m.ID, object{"outcome": object{"outcome": "selected", "optionId": option}})
	}, "agent", "--no-leader", "stdio")
	defer stop()
	var session struct{ SessionID string }
	s.must(conn.Call(s.Context(), "initialize", object{"protocolVersion": 1, "clientCapabilities": object{}}, nil))
	s.must(conn.Call(s.Context(), "session/new", object{"cwd": s.world.Dir, "mcpServers": []object{}}, &session))
	s.must(conn.Call(s.Context(), "session/prompt", object{"sessionId": session.SessionID, "prompt": []object{{"type": "text", "text": "work"}}}, nil))
	return asked
}
