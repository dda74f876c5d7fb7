// Package rules reads the user's permission rules from the CLIs' settings
// files. It has the syntax that Claude Code made and Grok shares.
package rules

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
)

// maxFile is the size of the largest file of settings that is read.
const maxFile = 32 << 20

// A Reader gathers one agent's rules, and notes each file that they depend on.
type Reader struct{ agents.Rules }

// Text returns a file's text, or "" if there is none.
func (r *Reader) Text(path string) string {
	r.Files = append(r.Files, path)
	text, ok := agents.ReadText(path, maxFile)
	if !ok && mayExist(path) {
		r.Unreadable = append(r.Unreadable, path)
	}
	return strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
}

func mayExist(path string) bool {
	_, err := os.Stat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// JSON reads a file into a value. A field of the wrong type costs that field only.
func (r *Reader) JSON(path string, into any) { r.decode(path, into, jsonrpc.Decode) }

// TOML reads a file into a value.
func (r *Reader) TOML(path string, into any) { r.decode(path, into, toml.Unmarshal) }

func (r *Reader) decode(path string, into any, unmarshal func([]byte, any) error) {
	text := r.Text(path)
	if text == "" {
		return
	}
	if err := unmarshal([]byte(text), into); err != nil {
		r.Unreadable = append(r.Unreadable, path)
	}
}

// List returns the names in a folder that have a prefix and a suffix.
func (r *Reader) List(dir, prefix, suffix string) (names []string) {
	r.Files = append(r.Files, dir)
	entries, _ := os.ReadDir(dir) // A folder that is not there has no entries.
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
	}
	return names
}
