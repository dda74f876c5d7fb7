package codex

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// reviewCommand is the one command that the app-server has; the rest belong to Codex's own screen.
const reviewCommand = "review"

const scopeProject = "repo"

type skillList struct {
	Skills []struct {
		Name, Description, ShortDescription, Path, Scope string
		Enabled                                          bool
	}
}

func (c *conversation) offerCommands(lists page[skillList]) {
	offered := []agents.Command{{Name: reviewCommand, Description: i18n.CodexReview.String()}}
	c.skills = map[string]string{}
	for _, list := range lists.Data {
		for _, skill := range list.Skills {
			_, taken := c.skills[skill.Name]
			untrusted := skill.Scope == scopeProject && !c.opts.Trusted
			if taken || untrusted || !skill.Enabled {
				continue
			}
			c.skills[skill.Name] = skill.Path
			if skill.Name != reviewCommand {
				offered = append(offered, agents.Command{Name: skill.Name, Description: cmp.Or(skill.ShortDescription, skill.Description)})
			}
		}
	}
	c.Emit(files.WithoutKitCommands(c.opts.Kit, offered))
}

func (r *run) readSkills(ctx context.Context) (lists page[skillList], err error) {
	err = r.conn.Call(ctx, "skills/list", struct{}{}, &lists)
	if refused(err) {
		return lists, nil
	}
	return lists, err
}

func (c *conversation) listSkills() error {
	return callMethod(c, "skills/list", struct{}{}, func(lists page[skillList], err error) {
		if err == nil {
			c.offerCommands(lists)
		}
	})
}

func (c *conversation) startsWithSkill(text string) bool {
	for name := range c.skills {
		if strings.HasPrefix(text, name) {
			return true
		}
	}
	return false
}

func splitCommand(text string) (name, arguments string) {
	name = strings.TrimPrefix(text, "/")
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		return name[:end], strings.TrimSpace(name[end:])
	}
	return name, ""
}

// expand reports the skill that a prompt has named. Codex gives the model its file as it is.
func (c *conversation) expand(p agents.Prompt) {
	name, _ := splitCommand(p.Text)
	if p.Kind != agents.PromptCommand || name == reviewCommand {
		return
	}
	if body, ok := agents.ReadText(c.skills[name], agents.MaxOutput); ok {
		c.Emit(agents.Expanded{Prompt: p.ID, Body: body})
	}
}

func (c *conversation) review(p agents.Prompt, instructions string) error {
	params := reviewParams{ThreadID: c.main.id}
	params.Target.Type = "uncommittedChanges"
	if instructions != "" {
		params.Target.Type, params.Target.Instructions = "custom", instructions
	}
	p.Mode = chat.ModeAsk // The reviewer never asks, so it has to stay in the sandbox.
	c.begin(p)
	c.Turn.proof = itemReview
	return c.startTurnBy("review/start", params)
}

func (c *conversation) compact(p agents.Prompt) error {
	c.begin(p)
	c.Turn.proof = itemCompaction
	params := target{ThreadID: c.main.id}
	if p.Text == "" {
		return c.startTurnBy("thread/compact/start", params)
	}
	// The method takes no hint, but the summary is written with this in view, and then replaces it.
	hint := developerMessage(c.main.id, "For the summary that follows, the user asks: "+p.Text)
	return callInTurn(c, "thread/inject_items", hint, func(_ struct{}, err error) {
		if err == nil {
			err = c.startTurnBy("thread/compact/start", params)
		}
		c.failIfRefused(err)
	})
}

// startTurnBy starts a turn by a method that takes no settings, and so sets them first.
func (c *conversation) startTurnBy(method string, params any) error {
	t := c.Turn
	return callInTurn(c, "thread/settings/update", c.chooseSettings(t.prompt), func(_ struct{}, err error) {
		c.failIfRefused(err)
		if c.Stopping() {
			return
		}
		t.awaited = anyTurn
		c.failIfRefused(callInTurn(c, method, params, func(_ struct{}, err error) {
			c.failIfRefused(err)
			if err != nil {
				t.awaited = ""
			}
		}))
	})
}
