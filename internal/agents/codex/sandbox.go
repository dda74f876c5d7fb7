package codex

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/rules"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// The permission profiles. Those that begin with a colon are Codex's own.
const (
	profileRead      = "tasuki-read-only"
	profileWrite     = "tasuki-edits"
	profileReadOnly  = ":read-only"
	profileWorkspace = ":workspace"
	profileFull      = ":danger-full-access" // It keeps the denials of the profile that the thread began on.
)

// namesProfilesSince is the first version known to let a turn name a profile that only its thread defines.
// Those before it also steer and fork in other ways.
const namesProfilesSince = "0.160.0"

// A sandbox makes the profiles that a thread's commands run under.
type sandbox struct {
	opts          agents.Options
	home, tempDir string
	hookDir       string
	goCache       string     // It is "" if Go is not installed.
	denied        filesystem // The user's and the project's files deny these, whatever the trust.
	guarded       []string   // These paths were guarded when the thread was opened.
	managed       bool       // An organisation allows only its own profiles.
	builtInOnly   bool       // A turn can name only Codex's own profiles.
}

func (a *agent) newSandbox(opts agents.Options, hookDir string) sandbox {
	s := sandbox{opts: opts, home: a.spec.Home(), tempDir: a.spec.Getenv("TMPDIR"), hookDir: hookDir, denied: filesystem{}}
	for _, entries := range denials(a.readConfigs(&rules.Reader{}, opts.Dir)) {
		s.denied = overlay(s.denied, entries)
	}
	hasGo := slices.ContainsFunc(filepath.SplitList(a.spec.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "go"))
		return err == nil
	})
	if hasGo && s.home != "" {
		s.goCache = filepath.Join(cmp.Or(a.spec.Getenv("XDG_CACHE_HOME"), filepath.Join(s.home, ".cache")), "tasuki", "codex-go-build")
	}
	if s.writable() {
		s.guarded = opts.Guarded()
	}
	return s
}

// writable reports whether the thread gets a profile in which commands can write.
func (s *sandbox) writable() bool {
	return s.opts.Guarded != nil && !s.opts.ReadOnly && !s.managed && !s.builtInOnly
}

// extraRoots returns the folders beside the project that mode edits can write. One that is itself guarded stays out.
func (s *sandbox) extraRoots() []string {
	return slices.DeleteFunc(slices.Clone(s.opts.Folders), func(folder string) bool {
		resolved := fspath.Canonical(folder)
		return slices.ContainsFunc(s.guarded, func(path string) bool { return fspath.Within(path, resolved) })
	})
}

func (s *sandbox) profileNames(p policy) (read, write string) {
	switch {
	case s.managed:
		return p.managedProfile(), p.managedProfile()
	case s.builtInOnly && s.opts.ReadOnly:
		return "", "" // The thread stays on the one that it began on.
	case s.builtInOnly:
		return profileReadOnly, profileReadOnly
	case s.writable():
		return profileRead, profileWrite
	default:
		return profileRead, profileRead
	}
}

// configure derives our profiles from the user's own, so that neither reads more than that does.
func (s *sandbox) configure(config *threadConfig, user userConfig) {
	if s.managed {
		return
	}
	own := flatten(user.Profiles, cmp.Or(user.Profile, profileReadOnly))
	read := profile{Roots: own.Roots, Filesystem: overlay(withAccess(own.Filesystem, withoutWrites), s.denied)}
	if own.Extends != "" {
		read.Extends = profileReadOnly
	}
	denied := withAccess(read.Filesystem, onlyDenials)
	if s.opts.ReadOnly { // Any denial keeps a saved allow rule from leaving the sandbox.
		read.Filesystem[filepath.Join(filepath.VolumeName(s.opts.Dir)+string(filepath.Separator), profileRead)] = "deny"
	}
	config.Profile, config.Profiles = profileRead, map[string]profile{profileRead: read}
	// Under a denial an approved command stays in the sandbox, and this is how it can still get the network.
	config.WidenSandbox = len(denied) > 0 && !s.opts.ReadOnly
	if s.writable() {
		config.Profiles[profileWrite] = s.writeProfile(config, user, denied)
	}
}

func (s *sandbox) writeProfile(config *threadConfig, user userConfig, denied filesystem) profile {
	write := profile{Extends: user.Profile, Filesystem: filesystem{":workspace_roots": filesystem{".": "write"}, s.hookDir: "read"}}
	if _, named := user.Profiles[user.Profile]; !named {
		write = profile{Extends: profileWorkspace, Filesystem: filesystem{s.hookDir: "read"}, Network: &network{Enabled: user.Workspace.Network}}
		for _, root := range user.Workspace.Roots {
			write.Filesystem[root] = "write"
		}
		for name, excluded := range map[string]bool{":tmpdir": user.Workspace.NoTmpdir, ":slash_tmp": user.Workspace.NoSlashTmp} {
			if excluded {
				write.Filesystem[name] = "read"
			}
		}
	}
	// Go cannot build without writing its cache. This one is kept apart from the one that the user's own builds trust.
	if s.goCache != "" && user.Environment.Set["GOCACHE"] == "" && os.MkdirAll(s.goCache, 0o700) == nil {
		config.GoCache, write.Filesystem[s.goCache] = s.goCache, "write"
	}
	// A guarded path is made read-only only where it would be writable. Elsewhere the entry would open it to reading.
	roots := append([]string{agents.ProjectFolders(s.opts.Dir)[0], s.tempDir, "/tmp"}, user.Workspace.Roots...)
	for _, folder := range s.extraRoots() {
		roots = append(roots, spellings(folder)...)
	}
	closed := slices.Collect(maps.Keys(patterns(denied, roots[0], s.home)))
	for _, path := range s.guarded {
		holds := func(dir string) bool { return fspath.Within(dir, path) }
		writable := slices.ContainsFunc(roots, holds) && !slices.ContainsFunc(closed, holds)
		isPattern := strings.ContainsAny(path, "*?[")
		if writable && !isPattern {
			write.Filesystem[path] = "read"
		}
	}
	write.Filesystem = overlay(write.Filesystem, s.denied)
	return write
}

// sandboxed reports whether the turn's commands run in a sandbox.
func (c *conversation) sandboxed() bool {
	if c.Turn == nil || len(c.Turn.profiles) == 0 {
		return true
	}
	return slices.ContainsFunc(c.Turn.profiles, func(name string) bool { return name != profileFull })
}

// oversight says what holds the turn's calls back, going by the loosest of its profiles.
func (t *turn) oversight() chat.Oversight {
	writes := func(name string) bool {
		return name != "" && name != profileRead && name != profileReadOnly && name != profileFull
	}
	switch {
	case t.unwatched:
		return chat.OversightNone
	case len(t.profiles) == 0, slices.ContainsFunc(t.profiles, writes): // A turn that Codex began runs under the profile of the turn before.
		return chat.OversightWriteSandbox
	case slices.Contains(t.profiles, profileFull):
		return chat.OversightAsks
	default:
		return chat.OversightReadSandbox
	}
}
