package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/process"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
)

// promptLimit is how long a server has to start and to give a prompt.
const promptLimit = 30 * time.Second

// FindPrompt takes a command's name of the form "server:prompt" or "mcp__server__prompt" apart, if the server is one of the pieces.
// The pieces should be the servers that the agent has: its own, and those that it is given.
func FindPrompt(pieces []kit.Piece, name string) (server kit.Piece, prompt string, found bool) {
	for _, p := range kit.OfKind(pieces, kit.KindServer) {
		for _, prefix := range []string{p.Name + ":", "mcp__" + p.Name + "__"} {
			prompt, found = strings.CutPrefix(name, prefix)
			if found {
				return p, prompt, true
			}
		}
	}
	return kit.Piece{}, "", false
}

// Prompt returns the text of a server's prompt, to be sent as an agents.PromptMessage. It is for an agent whose
// Commands lack it, as those of Codex and Grok do. The server is started in dir for this alone, and has to be a local one.
// The last argument of the prompt takes all the words that are left.
func Prompt(ctx context.Context, server kit.Piece, dir, name, arguments string) (text string, err error) {
	if server.Server.Transport != kit.Stdio {
		return "", i18n.MCPRemote.Err(server.Name)
	}
	conn, stop, err := connect(server.Server, dir)
	if err != nil {
		return "", i18n.MCPNoAnswer.Err(server.Name) // The error itself could quote the definition.
	}
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, promptLimit)
	defer cancel()

	offered, err := listPrompts(ctx, conn)
	// A server that has no prompts refuses to list them.
	if _, refused := errors.AsType[*jsonrpc.Error](err); err != nil && !refused {
		return "", i18n.MCPNoAnswer.Err(server.Name)
	}
	at := slices.IndexFunc(offered, func(p prompt) bool { return p.Name == name })
	if at < 0 {
		return "", i18n.MCPNoPrompt.Err(server.Name, name)
	}
	params, err := offered[at].fill(kit.Words(arguments))
	if err != nil {
		return "", err
	}
	text, err = getPrompt(ctx, conn, params)
	if err != nil || text == "" {
		return "", i18n.MCPNoAnswer.Err(server.Name)
	}
	return text, nil
}

// connect starts a local server. Stop returns once it has ended.
func connect(server *kit.Server, dir string) (conn *jsonrpc.Conn, stop func(), err error) {
	spec := process.Spec{Command: server.Command, Args: server.Args, Dir: cmp.Or(server.Dir, dir), Private: true}
	for variable, value := range server.Env {
		spec.Env = append(spec.Env, variable+"="+value)
	}
	p, err := process.Start(spec)
	if err != nil {
		return nil, nil, err
	}
	conn = jsonrpc.New(p.Send, func(m jsonrpc.Message) {
		if m.IsRequest() {
			_ = conn.Refuse(m) // If the server has gone, our own call fails too.
		}
	})
	gone := make(chan struct{})
	crash.Go(func() {
		defer close(gone)
		_ = p.Read(conn.Receive) // The error has the server's stderr, which could quote the definition.
		conn.End(io.EOF)
	})
	return conn, func() {
		p.Stop()
		<-gone
	}, nil
}

type prompt struct {
	Name      string
	Arguments []struct {
		Name     string
		Required bool
	}
}

type promptParams struct {
	Name      string            `json:"name"`
	Arguments map[string]string `json:"arguments"`
}

func (p prompt) fill(words []string) (promptParams, error) {
	params := promptParams{Name: p.Name, Arguments: map[string]string{}}
	for i, argument := range p.Arguments {
		switch {
		case i >= len(words) && argument.Required:
			return params, i18n.MCPNeedsWords.Err(p.Name, argument.Name)
		case i >= len(words):
		case i == len(p.Arguments)-1:
			params.Arguments[argument.Name] = strings.Join(words[i:], " ")
		default:
			params.Arguments[argument.Name] = words[i]
		}
	}
	return params, nil
}

func listPrompts(ctx context.Context, conn *jsonrpc.Conn) (all []prompt, err error) {
	hello := json.RawMessage(`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"tasuki","version":"1"}}`)
	if err := conn.Call(ctx, "initialize", hello, nil); err != nil {
		return nil, err
	}
	if err := conn.Notify("notifications/initialized", nil); err != nil {
		return nil, err
	}
	var params struct {
		Cursor string `json:"cursor,omitempty"`
	}
	for {
		var page struct {
			Prompts    []prompt
			NextCursor string
		}
		err := conn.Call(ctx, "prompts/list", params, &page)
		all, params.Cursor = append(all, page.Prompts...), page.NextCursor
		if err != nil || params.Cursor == "" {
			return all, err
		}
	}
}

func getPrompt(ctx context.Context, conn *jsonrpc.Conn, params promptParams) (string, error) {
	var result struct {
		Messages []struct {
			Content struct {
				Text     string
				Resource struct{ Text string }
			}
		}
	}
	err := conn.Call(ctx, "prompts/get", params, &result)
	var texts []string
	for _, message := range result.Messages {
		texts = append(texts, message.Content.Text+message.Content.Resource.Text)
	}
	return strings.TrimSpace(strings.Join(texts, "\n\n")), err
}
