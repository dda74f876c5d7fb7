package claude

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
)

// withheld lists the built-in commands that would change permissions, the
// session or a setting that tasuki keeps, and those that serve only the CLI's own screen.
const withheld = "add-dir auto-mode-setup clear compact config effort fewer-permission-prompts login logout model " +
	"permissions plan rename resume rewind sandbox update-config agents color focus heapdump workflow-launch-exec exit"

func isWithheld(name string) bool {
	return slices.Contains(strings.Fields(withheld), name) || strings.HasPrefix(name, "_")
}

func (d *decoder) offer(commands []command) {
	var offered []agents.Command
	for _, c := range commands {
		if !c.Builtin || !isWithheld(c.Name) {
			offered = append(offered, agents.Command{Name: c.Name, Description: cmp.Or(c.Short, c.Description)})
		}
	}
	d.emit(agents.Commands{Offered: offered})
}

// A sentCommand is a PromptCommand, with the place in the transcript where the CLI will write its body.
type sentCommand struct {
	id   string
	rows native.Span
}

// expand reports the body of a command that has just been delivered. It is not on the wire.
func (d *decoder) expand(id string) {
	if id != d.command.id {
		return
	}
	rows := d.command.rows
	rows.Path = cmp.Or(rows.Path, findTranscript(d.places.projects, d.opts.Dir, d.session))
	rows.Skim(func(line native.Line) {
		var r row
		if line.Get("parentUuid").Str == id && parse(line, &r) && r.Meta {
			d.emit(agents.Expanded{Prompt: id, Body: r.Message.Content.text()})
		}
	})
}
