package claude

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/agents/native"
)

// withheld lists the built-in commands that would change permissions, the
// session or a setting that tasuki keeps, and those that serve only the CLI's own screen.
const withheld = "add-dir auto-mode-setup clear compact config effort fewer-permission-prompts login logout model " +
	"permissions plan rename resume rewind sandbox update-config agents color focus heapdump workflow-launch-exec exit"

func isWithheld(name string) bool {
	return slices.Contains(strings.Fields(withheld), name) || strings.HasPrefix(name, "_")
}

// promptSuffix follows the name of an MCP server's prompt, and is a part of the command.
const promptSuffix = " (MCP)"

// setCommands takes the CLI's list of commands, and reports those that the user may run.
func (d *decoder) setCommands(commands []command) {
	d.commands = commands
	marksBuiltins := slices.ContainsFunc(commands, func(c command) bool { return c.Builtin }) // An older CLI marks none.
	var offered []agents.Command
	for _, c := range commands {
		mayBeBuiltin := c.Builtin || !marksBuiltins
		if mayBeBuiltin && isWithheld(c.Name) {
			continue
		}
		offered = append(offered, agents.Command{Name: strings.TrimSuffix(c.Name, promptSuffix), Description: cmp.Or(c.Short, c.Description)})
	}
	d.Emit(files.WithoutKitCommands(d.opts.Kit, offered))
}

// withPromptSuffix puts promptSuffix back into a command that names an MCP server's prompt.
func (d *decoder) withPromptSuffix(text string) string {
	for _, c := range d.commands {
		name, isPrompt := strings.CutSuffix(c.Name, promptSuffix)
		rest, found := strings.CutPrefix(text, "/"+name)
		endsName := rest == "" || strings.IndexFunc(rest, unicode.IsSpace) == 0
		if isPrompt && found && endsName {
			return "/" + c.Name + " " + strings.TrimSpace(rest)
		}
	}
	return text
}

// A sentCommand is a PromptCommand, with the place in the transcript where the CLI will write its body.
type sentCommand struct {
	id   string
	rows native.Span
}

// expand reports the body of a command that has just been delivered. Only the transcript has it.
func (d *decoder) expand(id string) {
	if id != d.command.id {
		return
	}
	rows := d.command.rows
	rows.Path = cmp.Or(rows.Path, findTranscript(d.places.projects, d.opts.Dir, d.session))
	rows.Skim(func(line native.Line) {
		var r row
		if line.Get("parentUuid").Str == id && parse(line, &r) && r.Meta {
			d.Emit(agents.Expanded{Prompt: id, Body: r.Message.Content.text()})
		}
	})
}

func userLine(p agents.Prompt) (input, error) {
	var blocks content
	for _, path := range p.Images {
		mediaType, data, err := agents.ReadImage(path)
		if err != nil {
			return input{}, err
		}
		blocks = append(blocks, block{Type: "image", Source: imageSource{Type: "base64", MediaType: mediaType, Data: data}})
	}
	if p.Kind == agents.PromptCompact {
		p.Text = strings.TrimSpace("/compact " + p.Text)
	}
	if p.Text != "" {
		blocks = append(blocks, block{Type: "text", Text: p.Text})
	}
	return input{Type: "user", UUID: p.ID, Message: message{Role: "user", Content: blocks}, Literal: p.Kind == agents.PromptMessage}, nil
}
