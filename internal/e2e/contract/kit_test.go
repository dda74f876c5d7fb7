//go:build linux

package contract

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp/grok"
	"tasuki/internal/agents/claude"
	"tasuki/internal/agents/codex"
	"tasuki/internal/agents/kit"
	"tasuki/internal/e2e/standin"
	"tasuki/internal/fspath"
)

var everything = flag.Bool("all", false, "also run the slower combinations")

var vendors = []string{"claude", "codex", "grok"}

// kits gives the files of each vendor's kit with the marker in each, which begins with "project" in a project's.
// A skill or a command is named by its marker.
var kits = map[string]map[string]string{
	"claude": {
		"~/.claude/CLAUDE.md": "user-claude-memory", "~/.claude/shared/style.md": "user-claude-import", "~/.claude/rules/go.md": "user-claude-rule",
		"CLAUDE.md": "project-claude-memory", "CLAUDE.local.md": "project-claude-local", "docs/style.md": "project-claude-import",
		".claude/rules/api/v1.md":                     "project-claude-rule",
		"~/.claude/skills/user-claude-skill/SKILL.md": "user-claude-skill", ".claude/skills/project-claude-skill/SKILL.md": "project-claude-skill",
		"~/.claude/commands/user-claude-command.md": "user-claude-command",
	},
	"codex": {
		"~/.codex/AGENTS.md": "user-codex-memory", "AGENTS.md": "project-codex-memory",
		"~/.codex/skills/user-codex-skill/SKILL.md": "user-codex-skill", ".agents/skills/project-codex-skill/SKILL.md": "project-codex-skill",
		"~/.codex/prompts/user-codex-command.md": "user-codex-command",
	},
	"grok": {
		"~/.grok/AGENTS.md": "user-grok-memory", "~/.grok/rules/go.md": "user-grok-rule", ".grok/rules/api.md": "project-grok-rule",
		"~/.grok/skills/user-grok-skill/SKILL.md": "user-grok-skill", ".grok/skills/project-grok-skill/SKILL.md": "project-grok-skill",
		".grok/commands/project-grok-command.md": "project-grok-command",
	},
}

// writeKit saves the vendors' files as an editor on Windows would, commits those that git does not ignore, and returns their markers.
func (s *scene) writeKit(authors ...string) (markers []string) {
	imports := map[string]string{"~/.claude/CLAUDE.md": "See @shared/style.md\n", "CLAUDE.md": "See @docs/style.md\n"}
	for _, author := range authors {
		for name, marker := range kits[author] {
			text := "\ufeffMind " + marker + ".\n" + imports[name]
			if strings.HasSuffix(marker, "-skill") {
				text = "---\nname: " + marker + "\ndescription: Does a thing.\n---\nThe body of " + marker + ".\n"
			} else if strings.HasSuffix(marker, "-command") {
				text = "---\ndescription: Fixes.\n---\nFix issue $ARGUMENTS as " + marker + " says.\n"
			}
			s.write(fspath.Absolute(s.world.Dir, fspath.ExpandHome(s.world.Home, name)), strings.ReplaceAll(text, "\n", "\r\n"))
			markers = append(markers, marker)
		}
	}
	s.write(s.path(".gitignore"), "CLAUDE.local.md\n")
	s.mustSh("git init -q", "git add -A", "git commit -qm first")
	return markers
}

// withKit adds all that the agent lacks, as a session does once the user has agreed to share everything.
func (s *scene) withKit(opts agents.Options, project string) agents.Options {
	profile := agents.Profile{Env: s.world.Env}
	all := []agents.Agent{claude.New(profile), codex.New(profile), grok.New(profile)}
	k := agents.ReadKit(all, kit.Place{Dir: s.world.Dir, Project: project, Trusted: opts.Trusted})
	sharing := kit.Sharing{Files: true}
	for _, server := range kit.OfKind(k.Pieces, kit.KindServer) {
		sharing.Servers = append(sharing.Servers, server.Key())
	}
	opts.Kit, _ = k.For(s.cli.name, sharing)
	opts.KitDir = s.home(dataFolder + "/sessions/s/kit")
	return opts
}

// wantOnce counts the markers of instructions and skills in the newest request.
func (s *scene) wantOnce(markers []string, opts agents.Options) {
	s.Helper()
	body := s.lastRequest().Body
	for _, marker := range markers {
		got, want := strings.Count(body, "Mind "+marker+"."), 1
		switch {
		case strings.HasSuffix(marker, "-command"), strings.HasSuffix(marker, "-skill") && opts.ReadOnly:
			continue
		case strings.HasSuffix(marker, "-skill"):
			got = len(regexp.MustCompile(`- (kit:)?`+marker).FindAllString(body, -1))
		}
		if strings.HasPrefix(marker, "project") && !opts.Trusted {
			got, want = strings.Count(body, marker), 0
		}
		equal(s, "times that the model has "+marker, got, want)
	}
}

// settingsAndProject returns the content of what no run may write. Grok itself adds to its config.toml, and Claude Code to its state.
func (s *scene) settingsAndProject() map[string]string {
	found := map[string]string{}
	for _, root := range []string{s.world.Dir, s.home(".codex/config.toml"), s.home(".claude/settings.json"), s.home(".grok/trusted_folders.toml")} {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error { // Most are not there.
			if content, _ := os.ReadFile(path); err == nil && !strings.Contains(path, "/.git/") {
				found[path] = string(content)
			}
			return nil
		})
	}
	return found
}

func (s *scene) wantUnwritten(before map[string]string) {
	s.Helper()
	after := s.settingsAndProject()
	maps.DeleteFunc(after, func(path, content string) bool {
		was, existed := before[path]
		return existed && was == content
	})
	if len(after) > 0 {
		s.Errorf("these were written: %q", after)
	}
}

// kitOf gives the agent one other vendor's kit, and calls its MCP server.
func kitOf(author string) func(*scene) {
	return func(s *scene) {
		markers := s.writeKit(author)
		addServer(s, author, "shared", s.ownProgram(), "the-secret")
		before, opts := s.settingsAndProject(), s.withKit(agents.Options{Trusted: true}, "")
		s.on("hello", call(standin.MCP{Server: "shared", Tool: "lookup"}))
		r := s.startWith(opts)
		r.awaitServer("shared", agents.ServerReady)
		r.say("hello").completes()
		s.wantOnce(markers, opts)
		s.wantHeard("with the-secret.")

		command := markers[slices.IndexFunc(markers, func(marker string) bool { return strings.HasSuffix(marker, "-command") })]
		p := agents.Prompt{Kind: agents.PromptCommand, Text: "/" + command + " 412"}
		if piece, given := kit.Find(opts.Kit, command); given {
			p = agents.Prompt{Text: piece.Expand("412")}
		}
		r.send(p).completes()
		contains(s, "the request", s.lastRequest().Body, "Fix issue 412 as "+command+" says.")
		r.Close()
		s.wantUnwritten(before)
	}
}

// kitChanges has all three kits at once, in a worktree, and follows them through a session.
func kitChanges(s *scene) {
	markers, project := s.writeKit(vendors...), s.world.Dir
	s.mustSh("git worktree add -q ../worktree")
	s.world.Dir = filepath.Join(filepath.Dir(project), "worktree")
	opts := s.withKit(agents.Options{Trusted: true}, project)
	r := s.startWith(opts)
	r.say("first").completes()
	s.wantOnce(markers, opts)
	r.send(agents.Prompt{Text: "second", Model: s.cli.model}).completes()
	s.wantOnce(markers, opts)
	r.Close()

	other := vendors[(slices.Index(vendors, s.cli.name)+1)%len(vendors)]
	if other == "claude" {
		other = "codex" // Grok does not read its files by itself.
	}
	s.write(s.home("."+other+"/AGENTS.md"), strings.Repeat("A long line of a file that is over what one entry holds.\n", 900)+"Mind the-new-text.\n")
	markers = append(slices.DeleteFunc(markers, func(marker string) bool { return marker == "user-"+other+"-memory" }), "the-new-text")
	opts = s.withKit(agents.Options{Trusted: true, Resume: r.nativeID()}, project)
	r = s.startWith(opts)
	r.say("third").completes()
	s.wantOnce(markers, opts)
	equal(s, "lines of the long file", strings.Count(s.lastRequest().Body, "A long line of a file"), 900)
	equal(s, "the old text is kept", strings.Contains(s.lastRequest().Body, "user-"+other+"-memory"), s.cli.name == "codex")
	if *everything {
		s.damaged = true // For the first run, whose prompts are then behind a summary.
		r.send(agents.Prompt{Kind: agents.PromptCompact}).completes()
		r.say("fourth").completes()
		s.wantOnce(slices.DeleteFunc(markers, func(marker string) bool { return strings.HasSuffix(marker, "-skill") }), opts)
	}
}

// kitHeldBack is for the runs that get less than all of it.
func kitHeldBack(opts agents.Options) func(*scene) {
	return func(s *scene) {
		markers, started := s.writeKit(vendors...), s.home("started")
		opts := s.withKit(opts, "")
		opts.Kit = append(opts.Kit, kit.Piece{Kind: kit.KindServer, Name: "shared", Server: &kit.Server{Transport: kit.Stdio, Command: "touch", Args: []string{started}}})
		s.startWith(opts).say("hello").completes()
		s.wantOnce(markers, opts)
		equal(s, "a shared server has started in a read-only run", opts.ReadOnly && exists(started), false)
	}
}

func kitRows(name string) []row {
	rows := []row{{"kit changes", kitChanges}, {"kit when untrusted", kitHeldBack(agents.Options{})}}
	for _, author := range vendors {
		if author != name {
			rows = append(rows, row{"kit of " + author, kitOf(author)})
		}
	}
	if *everything {
		rows = append(rows, row{"kit when read-only", kitHeldBack(agents.Options{Trusted: true, ReadOnly: true})})
	}
	return rows
}
