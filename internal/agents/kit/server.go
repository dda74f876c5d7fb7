package kit

import (
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
)

// Transport says how an MCP server is reached.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// A Server is the definition of an MCP server, with its variables filled in. Any part of
// it may be a secret, so it prints and encodes as nothing, and goes only into a CLI's pipe.
type Server struct {
	Transport Transport

	Command string
	Args    []string
	Env     map[string]string
	Dir     string // "" for the agent's own

	URL     string
	Headers map[string]string
}

// Format implements fmt.Formatter, for every verb.
func (Server) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "(an MCP server)") }

// MarshalText keeps the definition out of JSON, TOML and a log.
func (Server) MarshalText() ([]byte, error) { return nil, nil }

// Launch returns the command for a CLI that cannot be told a server's folder.
func (s Server) Launch() (command string, args []string) {
	if s.Dir == "" || runtime.GOOS == "windows" {
		return s.Command, append([]string{}, s.Args...)
	}
	return "/bin/sh", slices.Concat([]string{"-c", `cd "$0" && exec "$@"`, s.Dir, s.Command}, s.Args)
}

// sameProgram reports whether two definitions are of one server, which two CLIs may know by different names.
func (s *Server) sameProgram(other *Server) bool {
	return s.Command == other.Command && s.URL == other.URL && s.Dir == other.Dir && slices.Equal(s.Args, other.Args) &&
		maps.Equal(s.Env, other.Env) && maps.Equal(s.Headers, other.Headers)
}
