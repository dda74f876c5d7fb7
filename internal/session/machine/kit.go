package machine

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// This file deals with what a CLI is given only at its start: the user's kit, and the session's other folders.

// kitRead notes what the run is being started with.
func (m *Machine) kitRead(k api.AgentKit) {
	m.run.kit, m.run.toShare = k, kit.Items(k.NeedConsent)
	if left := kit.Items(k.Left); m.lastSwitch.seq != 0 && !slices.Equal(left, m.lastSwitch.left) {
		m.lastSwitch.left = left
		m.record(chat.Record{Type: chat.RecordLeft, Ref: m.lastSwitch.seq, Left: left})
	}
}

// serversChanged reports a failed server only once, however often its agent is started again.
func (m *Machine) serversChanged(all []agents.Server) {
	m.run.offered.Servers = all
	for _, server := range all {
		key := m.state.Agent + ":" + server.Name
		if server.State == agents.ServerFailed && !slices.Contains(m.failedServers, key) {
			m.failedServers = append(m.failedServers, key)
			m.notice(chat.Notice{Kind: chat.NoticeFromAgent, Detail: i18n.MCPFailed.F(server.Name)})
		}
	}
}

// A lastSwitch is the switch that no message has followed yet.
type lastSwitch struct {
	seq  int64
	left []chat.KitItem
}

// awaitsSharing reports whether the next turn waits for the user's answer about the kit. Work that
// nobody is watching, or that the fallback list has passed on, goes on with nothing shared.
func (m *Machine) awaitsSharing() bool {
	return len(m.run.toShare) > 0 && m.audience.present() && !m.run.byFallback
}

func (m *Machine) shareKit(c api.ShareKit) {
	m.do(SaveSharing{Shared: c.Shared})
	asked := len(m.run.toShare) > 0
	m.run.toShare = nil
	if c.Shared || !asked {
		m.scheduleRestart()
	}
}

func (m *Machine) addFolder(path string) {
	switch folders := m.folders(); {
	case path == m.state.Dir || slices.Contains(folders, path):
	case len(folders) >= api.MaxFolders:
		m.refuse(i18n.FoldersFull.Err(api.MaxFolders))
	default:
		m.nextFolders = new(append(slices.Clip(folders), path))
	}
}

// folders returns the other folders, as they will be from the next turn on.
func (m *Machine) folders() []string { return *cmp.Or(m.nextFolders, &m.state.Folders) }

// changeFolders waits for the turn's last checkpoint, which has to be of the folders that it began with.
func (m *Machine) changeFolders() {
	if m.nextFolders == nil || m.turn != nil || m.unclosed.ref != 0 || m.blocked == api.FilesInUse {
		return
	}
	m.record(chat.Record{Type: chat.RecordFolders, Folders: *m.nextFolders})
	m.nextFolders = nil
	m.scheduleRestart()
}

// scheduleRestart has the CLI started again, as soon as that ends no work.
func (m *Machine) scheduleRestart() {
	m.run.needsRestart = m.run.phase != stopped
	if len(m.run.tasks) > 0 {
		m.do(Alert{m.step.client, i18n.SetupPostponed.Err(m.title())})
	}
}

func (m *Machine) restartIfNeeded() {
	if m.run.needsRestart && m.turn == nil && len(m.run.tasks) == 0 {
		m.endRun()
		m.warm()
	}
}

// ownCommand returns the command line for a message that names one of the user's commands which the CLI has loaded itself.
// A CLI takes no handoff in front of a command. So while one is owed, a command that tasuki can expand is sent as text.
func (m *Machine) ownCommand(segments []chat.Segment) (line string, found bool) {
	name, arguments, found := chat.SlashCommand(segments)
	name, namesCLIs := m.withoutAgent(name)
	at := m.offeredCommand(name)
	if !found || at < 0 || slices.ContainsFunc(segments, func(s chat.Segment) bool { return s.Kind == chat.SegmentImage }) {
		return "", false
	}
	_, isPiece := kit.Find(m.run.kit.Loaded, name)
	_, isGiven := kit.Find(m.run.kit.Given, name)
	isLocalPrompt := slices.ContainsFunc(m.run.kit.Has(), func(p kit.Piece) bool {
		return namesPromptOf(p, name) && p.Server.Transport == kit.Stdio
	})
	isBuiltIn := !isPiece && !strings.Contains(name, ":") // A plugin's and a server's have a prefix.
	isText := isGiven || isBuiltIn || (isPiece || isLocalPrompt) && m.state.Owed(m.state.Agent)
	if isText && !namesCLIs {
		return "", false
	}
	return strings.TrimSpace("/" + m.run.offered.Commands[at].Name + " " + arguments), true
}

// namesPromptOf reports whether a piece is an MCP server, and a name has the form of one of its prompts.
func namesPromptOf(p kit.Piece, name string) bool {
	return p.Server != nil && strings.HasPrefix(name, p.Name+":")
}

// offeredCommand returns the index of a command among those that the CLI lists, or -1.
func (m *Machine) offeredCommand(name string) int {
	return slices.IndexFunc(m.run.offered.Commands, func(c agents.Command) bool { return strings.EqualFold(c.Name, name) })
}

// withoutAgent takes the agent off a name such as "claude:status", and reports whether that leaves one of the CLI's own commands.
func (m *Machine) withoutAgent(name string) (bare string, isCLIs bool) {
	agent, bare, hasPrefix := strings.Cut(name, ":")
	if !hasPrefix || m.offeredCommand(name) >= 0 { // A plugin may have an agent's name.
		return name, false
	}
	if piece, isPiece := kit.Find(m.run.kit.Has(), name); isPiece {
		return piece.Name, false
	}
	if strings.EqualFold(agent, m.state.Agent) && m.offeredCommand(bare) >= 0 {
		return bare, true
	}
	return name, false
}

// namesCommand reports whether a message may stand for one of the user's commands, which runs as a turn of its own.
func (m *Machine) namesCommand(segments []chat.Segment) bool {
	name, _, found := chat.SlashCommand(segments)
	_, isPiece := kit.Find(m.run.kit.Has(), name)
	return found && (isPiece || strings.Contains(name, ":"))
}

// checkCommand refuses a message that names a command of which the agent would get only the name.
func (m *Machine) checkCommand(message queued) error {
	name, _, isCommand := chat.SlashCommand(message.Segments)
	_, runs := m.ownCommand(message.Segments)
	_, isPiece := kit.Find(m.run.kit.Has(), name)
	isPrompt := slices.ContainsFunc(m.run.kit.Has(), func(p kit.Piece) bool { return namesPromptOf(p, name) })
	if !isCommand || runs || isPiece || isPrompt {
		return nil
	}
	if piece, isLeft := kit.Find(m.run.kit.Left, name); isLeft {
		return i18n.ShareNeeded.Err(name, chat.AgentTitle(piece.Agent))
	}
	// A chat has warned of an unknown name already, and its user has chosen to send it as text.
	agent, _, hasPrefix := strings.Cut(name, ":")
	if _, isAgent := m.Info(strings.ToLower(agent)); hasPrefix && isAgent && message.unattended {
		return i18n.CommandNotOffered.Err(m.title(), name)
	}
	return nil
}
