package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
	"tasuki/internal/tui"
	"tasuki/internal/tui/cells"
)

func (p *program) sessions(c *cobra.Command, args []string) error {
	project := p.manager.Project
	if p.flags.all {
		project = ""
	}
	found, err := history.Search(c.Context(), p.manager.Store, project, strings.Join(args, " "))
	if err != nil {
		return err
	}
	if p.flags.json {
		return newEncoder().Encode(slices.AppendSeq([]store.Summary{}, found))
	}
	out, count := bufio.NewWriter(os.Stdout), 0
	for s := range found {
		count++
		fmt.Fprintln(out, s.ID, "", cells.Pad(i18n.Status(s.Status, s.Todos), tui.BadgeWidth), agentAndAge(s.Agent, s.Updated), cells.Line(s.Title))
	}
	if count == 0 && isTerminal(os.Stderr) {
		warn(i18n.CLINoSessions.String())
	}
	return out.Flush()
}

func agentAndAge(agent string, updated time.Time) string {
	return cells.Pad(cells.Line(chat.AgentTitle(agent)), 9) + " " + cells.Pad(i18n.Ago(time.Since(updated)), 6)
}

func (p *program) export(_ *cobra.Command, args []string) error {
	format, err := history.ParseFormat(p.flags.format)
	if err != nil {
		return usage(err)
	}
	id, err := p.resolve(args[0])
	if err != nil {
		return err
	}
	return history.Export(stdout(), p.manager.Store.Session(id), format)
}

// importSessions lists the CLIs' own sessions of this folder, or brings in one or all of them.
func (p *program) importSessions(c *cobra.Command, args []string) error {
	from := p.manager.Roster.Agents
	if len(args) == 2 && p.flags.all {
		return usage(i18n.CLIUsage.Err("tasuki " + c.Use))
	}
	if len(args) > 0 {
		agent, err := p.manager.Roster.Find(args[0])
		if err != nil {
			return usage(err)
		}
		if !agent.Info().Can.Import {
			return usage(i18n.CLINoImport.Err(chat.AgentTitle(agent.Info().Name)))
		}
		from = []agents.Agent{agent}
	}
	candidates, failures := history.Importable(c.Context(), p.manager.Store, from, p.manager.Project)
	switch {
	case len(args) == 2:
		candidates = slices.DeleteFunc(candidates, func(c history.Candidate) bool { return !strings.HasPrefix(c.Session.ID, args[1]) })
		if len(candidates) != 1 {
			return errors.Join(failures, usage(i18n.CLINoSuchNative.Err(len(candidates), args[1])))
		}
	case !p.flags.all:
		for _, c := range candidates {
			fmt.Println(c.Agent.Info().Name, cells.Line(c.Session.ID), "", cells.Pad(i18n.Ago(time.Since(c.Session.Updated)), 6), cells.Line(c.Session.Title))
		}
		warn(i18n.CLIImportable.F(len(candidates)))
		return failures
	}
	for n, candidate := range candidates {
		id, added, err := candidate.Import(c.Context(), p.manager.Store)
		if errors.Is(err, history.ErrNothingToImport) && p.flags.all {
			continue
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", candidate.Session.ID, err))
			continue
		}
		fmt.Println(id)
		fmt.Fprintf(os.Stderr, "[%d/%d] %s\n", n+1, len(candidates), i18n.CLIImported.F(added, cells.Line(candidate.Session.Title)))
	}
	if len(candidates) == 0 {
		warn(i18n.CLIImportable.F(0))
	}
	return failures
}
