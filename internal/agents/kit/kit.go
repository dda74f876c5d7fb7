// Package kit is the user's set-up in no vendor's terms: instructions, skills,
// commands and MCP servers. It decides what an agent lacks of it, and does no I/O.
//
// A session reads the kit with agents.ReadKit, gets from Kit.For what one agent is to be given,
// passes that in agents.Options.Kit, and runs the commands among it with Piece.Expand.
package kit

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/chat"
)

// A Place is where a kit is read for.
type Place struct {
	Dir     string // The folder that the agents work in.
	Project string // If Dir is in a worktree, the same folder in the main checkout. Otherwise "" or Dir.

	Trusted     bool // Without it, the kit has nothing of the project's.
	RootTrusted bool // It means the same as in agents.Options.

	// Denied reports whether the user's rules keep every agent from reading a path. It may be nil.
	Denied func(path string) bool
}

// Kind says what a Piece is.
type Kind = chat.KitKind

// The kinds of piece that can be given to another agent.
const (
	KindInstructions = chat.KitInstructions
	KindSkill        = chat.KitSkill
	KindCommand      = chat.KitCommand
	KindServer       = chat.KitServer
)

// The kinds of piece that cannot be given to another agent, and are only named.
const (
	KindHook     = chat.KitHook
	KindSubAgent = chat.KitSubAgent
	KindPlugin   = chat.KitPlugin
)

// A Piece is one item of a kit. Its JSON is what a screen needs, without any content.
type Piece struct {
	Kind    Kind   `json:"kind"`
	Name    string `json:"name"`              // a file's, a server's, a hook's event, or what follows the slash
	Agent   string `json:"agent"`             // the agent whose files it is in
	Path    string `json:"path"`              // the file that has it
	Project string `json:"project,omitempty"` // the project that it is for; "" if it is the user's own

	// These are set for a skill or a command.
	Description string   `json:"description,omitempty"`
	Hint        string   `json:"hint,omitempty"`       // what to type as its arguments
	Arguments   []string `json:"-"`                    // the names of its arguments, in order
	UserOnly    bool     `json:"user_only,omitempty"`  // no model may choose it
	ModelOnly   bool     `json:"model_only,omitempty"` // it is in no menu

	Text   string   `json:"-"` // with LF, and no front matter
	Scope  []string `json:"-"` // patterns of the files that instructions are for; nil for all
	Real   string   `json:"-"` // Path without symbolic links
	Server *Server  `json:"-"`

	// Borrowed says that Agent reads it from another vendor's place. It keeps the piece from
	// arriving twice, and is not itself carried.
	Borrowed bool `json:"borrowed,omitempty"`
	// Unloaded says that Agent would not load it here, as with a file that a worktree lacks.
	// It is then given to Agent too.
	Unloaded bool `json:"unloaded,omitempty"`
}

// Key names a server in Sharing. It stays the same while the definition changes, and differs between projects.
func (p Piece) Key() string { return strings.TrimSuffix(p.Agent+":"+p.Name+":"+p.Project, ":") }

// Runs reports whether the user can run the piece as /Name.
func (p Piece) Runs() bool { return (p.Kind == KindCommand || p.Kind == KindSkill) && !p.ModelOnly }

// covers reports whether an agent that has p has no use for other.
func (p Piece) covers(other Piece) bool {
	sameName := strings.EqualFold(p.Name, other.Name)
	switch other.Kind {
	case KindInstructions:
		return p.Kind == other.Kind && (p.Real == other.Real || strings.Contains("\n"+p.Text+"\n", "\n"+other.Text+"\n"))
	case KindSkill, KindCommand:
		return (p.Kind == KindSkill || p.Kind == KindCommand) && (sameName || p.Real == other.Real)
	case KindServer:
		return p.Kind == other.Kind && (sameName || p.Server.sameProgram(other.Server))
	default:
		return p.Kind == other.Kind && sameName && p.Real == other.Real
	}
}

// A Kit is the pieces of all the agents, each in its own order.
type Kit struct {
	Pieces []Piece
	// Takers are the agents that can be given instructions and skills. Any agent can be given commands and servers.
	Takers []string
}

// Sharing is what the user has agreed to show one agent of another's. An agent's own pieces need no consent.
type Sharing struct {
	Files   bool     // instructions, skills and commands
	Servers []string // by Piece.Key
}

// MaxInstructions is how many bytes of instructions an agent is given. The files beyond it are left.
const MaxInstructions = 256 << 10

// For returns what an agent lacks: the pieces that it is given, and those that are left behind,
// because they cannot be given or are not shared. Each is there once, however many agents have it.
func (k Kit) For(agent string, sharing Sharing) (given, left []Piece) {
	has := k.Loaded(agent)
	lacking := slices.DeleteFunc(slices.Clone(k.Pieces), func(p Piece) bool { return p.loadedBy(agent) || p.Borrowed })
	slices.SortStableFunc(lacking, func(a, b Piece) int { return cmp.Compare(a.rank(agent), b.rank(agent)) })
	room := MaxInstructions
	for _, p := range lacking {
		size := 0
		if p.Kind == KindInstructions {
			size = len(p.Text)
		}
		switch {
		case p.Among(has) || p.Among(given):
		case k.canGive(p, agent, sharing) && size <= room:
			given = append(given, p)
			room -= size
		case !p.Among(left):
			left = append(left, p)
		}
	}
	return given, slices.DeleteFunc(left, func(p Piece) bool { return p.Among(given) })
}

// Loaded returns the pieces that an agent's CLI loads by itself.
func (k Kit) Loaded(agent string) []Piece {
	return slices.DeleteFunc(slices.Clone(k.Pieces), func(p Piece) bool { return !p.loadedBy(agent) })
}

func (p Piece) loadedBy(agent string) bool { return p.Agent == agent && !p.Unloaded }

// NeedConsent returns the other agents' instructions, skills and commands that sharing would give an agent.
func (k Kit) NeedConsent(agent string) []Piece {
	given, _ := k.For(agent, Sharing{Files: true})
	return slices.DeleteFunc(given, func(p Piece) bool { return p.Agent == agent })
}

// Items names the pieces.
func Items(pieces []Piece) (items []chat.KitItem) {
	for _, p := range pieces {
		items = append(items, chat.KitItem{Kind: p.Kind, Name: p.Name, Agent: p.Agent})
	}
	return items
}

// rank orders the pieces that an agent lacks. It puts a project's instructions after the user's,
// so that they have the last word. Of two other pieces with one name, the project's wins, and then the agent's own.
func (p Piece) rank(agent string) (rank int) {
	late := p.Project == ""
	if p.Kind == KindInstructions {
		late = !late
	}
	if late {
		rank = 2
	}
	if p.Agent != agent {
		rank++
	}
	return rank
}

// Among reports whether an agent with those pieces has this one, or one that stands for it.
func (p Piece) Among(pieces []Piece) bool {
	return slices.ContainsFunc(pieces, func(other Piece) bool { return other.covers(p) })
}

func (k Kit) canGive(p Piece, agent string, sharing Sharing) bool {
	own := p.Agent == agent
	switch p.Kind {
	case KindInstructions, KindSkill:
		return (own || sharing.Files) && slices.Contains(k.Takers, agent)
	case KindCommand:
		return own || sharing.Files
	case KindServer:
		return own || slices.Contains(sharing.Servers, p.Key())
	default:
		return false
	}
}

// OfKind returns those of the pieces that are of one kind.
func OfKind(pieces []Piece, kind Kind) []Piece {
	return slices.DeleteFunc(slices.Clone(pieces), func(p Piece) bool { return p.Kind != kind })
}

// Find returns the command or the skill that a name stands for.
func Find(pieces []Piece, name string) (Piece, bool) {
	at := slices.IndexFunc(pieces, func(p Piece) bool { return p.Runs() && strings.EqualFold(p.Name, name) })
	if at < 0 { // The name may have its agent's in front.
		at = slices.IndexFunc(pieces, func(p Piece) bool { return p.Runs() && strings.EqualFold(p.Agent+":"+p.Name, name) })
	}
	if at < 0 {
		return Piece{}, false
	}
	return pieces[at], true
}
