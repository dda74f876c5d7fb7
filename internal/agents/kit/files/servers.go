package files

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/kit"
)

// A Server is an MCP server as the CLIs' settings have one, in JSON or TOML.
type Server struct {
	Type, Command, Cwd, URL string
	Args                    []string
	Env, Headers            map[string]string
	Enabled                 *bool

	HTTPHeaders map[string]string `toml:"http_headers"`
	EnvHeaders  map[string]string `toml:"env_http_headers"` // The name of the variable that has each header's value.
	Bearer      string            `toml:"bearer_token_env_var"`
}

// Servers takes the servers of one file. Getenv gives the variables that they name, as their own CLI sees them.
func (r Reader) Servers(path string, servers map[string]Server, getenv func(string) string) {
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if s := servers[name]; (s.Enabled == nil || *s.Enabled) && s.Command+s.URL != "" {
			r.Add(kit.Piece{Kind: kit.KindServer, Name: name, Path: path, Server: s.filledIn(getenv)})
		}
	}
}

func (s Server) filledIn(getenv func(string) string) *kit.Server {
	fill := func(text string) string { return fillIn(text, getenv) }
	server := &kit.Server{
		Transport: kit.Stdio, Command: fill(s.Command), Dir: fill(s.Cwd), URL: fill(s.URL), Env: map[string]string{}, Headers: map[string]string{},
	}
	switch {
	case s.Type == string(kit.SSE):
		server.Transport = kit.SSE
	case s.Command == "":
		server.Transport = kit.HTTP
	}
	for _, arg := range s.Args {
		server.Args = append(server.Args, fill(arg))
	}
	for name, value := range s.Env {
		server.Env[name] = fill(value)
	}
	for name, value := range s.Headers {
		server.Headers[name] = fill(value)
	}
	maps.Copy(server.Headers, s.HTTPHeaders)
	for name, variable := range s.EnvHeaders {
		server.Headers[name] = getenv(variable)
	}
	if s.Bearer != "" {
		server.Headers["Authorization"] = "Bearer " + getenv(s.Bearer)
	}
	return server
}

// fillIn replaces each ${NAME} and ${NAME:-default}. One that is not set stays, since a shell in the command may be meant.
func fillIn(text string, getenv func(string) string) string {
	before, rest, opened := strings.Cut(text, "${")
	inside, after, closed := strings.Cut(rest, "}")
	if !opened || !closed {
		return text
	}
	name, fallback, hasFallback := strings.Cut(inside, ":-")
	if !hasFallback {
		fallback = "${" + inside + "}"
	}
	return before + cmp.Or(getenv(name), fallback) + fillIn(after, getenv)
}

// ClaudeState is Claude Code's file of state, which Grok reads too. It can be megabytes, so only parts are decoded.
type ClaudeState struct{ path, text string }

// ClaudeState reads that file.
func (r Reader) ClaudeState(path string) ClaudeState { return ClaudeState{path, r.Settings.Text(path)} }

// Project returns the entry of the project that dir is in, which its worktrees share.
func (s ClaudeState) Project(dir string) gjson.Result {
	return gjson.Get(s.text, "projects."+gjson.Escape(filepath.ToSlash(agents.MainCheckout(agents.RepositoryRoot(dir)))))
}

// ClaudeServers takes the servers that Claude Code keeps for the user and for the project, the weakest last.
func (r Reader) ClaudeServers(state ClaudeState, getenv func(string) string) {
	project := state.Project(r.place.Dir)
	add := func(r Reader, path string, listed gjson.Result) {
		var servers map[string]Server
		_ = jsonrpc.Decode([]byte(listed.Raw), &servers) // The list may be missing.
		for _, off := range slices.Concat(project.Get("disabledMcpServers").Array(), project.Get("disabledMcpjsonServers").Array()) {
			delete(servers, off.Str)
		}
		r.Servers(path, servers, getenv)
	}
	r.InProject(func(r Reader, dir string) {
		add(r, state.path, project.Get("mcpServers"))
		for _, folder := range r.TrustedFolders(dir) {
			path := filepath.Join(folder, ".mcp.json")
			add(r, path, gjson.Get(r.Settings.Text(path), "mcpServers"))
		}
	})
	add(r, state.path, gjson.Get(state.text, "mcpServers"))
}
