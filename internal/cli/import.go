package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
)

// importSessions lists the CLIs' own sessions of this folder, or brings in one or all of them.
func (p *program) importSessions(c *cobra.Command, args []string) error {
	from := p.manager.Roster
	if len(args) == 2 && p.flags.all {
		return usageError(i18n.CLIUsage.Err("tasuki " + c.Use))
	}
	if len(args) > 0 {
		agent, err := p.manager.Find(args[0])
		if err != nil {
			return usageError(err)
		}
		if !agent.Info().Can.Import {
			return usageError(i18n.CLINoImport.Err(chat.AgentTitle(agent.Info().Name)))
		}
		from = []agents.Agent{agent}
	}
	candidates, failures := history.Importable(c.Context(), p.manager.Store, from, p.manager.Project)
	if len(args) == 2 {
		candidates = slices.DeleteFunc(candidates, func(c history.Candidate) bool { return args[1] == "" || !strings.HasPrefix(c.Session.ID, args[1]) })
	} else {
		candidates = history.Offered(candidates)
	}
	switch {
	case len(candidates) == 0 && failures != nil:
		return failures
	case len(args) == 2 && len(candidates) == 0:
		return usageError(i18n.CLINoSuchNative.Err(args[1]))
	case len(args) == 2 && len(candidates) > 1:
		return usageError(i18n.StoreAmbiguous.Err(args[1], len(candidates), candidates[0].Session.ID, candidates[1].Session.ID))
	case len(candidates) == 0:
		warn(i18n.CLINothingToImport.String())
		return nil
	case len(args) < 2 && !p.flags.all:
		return errors.Join(failures, listNative(candidates))
	default:
		return errors.Join(failures, p.importEach(c.Context(), candidates))
	}
}

func nativeTitle(c history.Candidate) string { return cells.Line(chat.Head(c.Session.Title, 100)) }

func listNative(candidates []history.Candidate) error {
	out := bufio.NewWriter(os.Stdout)
	for _, c := range candidates {
		fmt.Fprint(out, column(c.Agent.Info().Name, 7), column(c.Session.ID, 37), age(c.Session.Updated), nativeTitle(c))
		if c.Imported {
			fmt.Fprint(out, "  (", i18n.ImportAgain, ")")
		}
		fmt.Fprintln(out)
	}
	err := out.Flush()
	if isTerminal(os.Stdout) {
		warn(i18n.CLIHowToImport.String())
	}
	return err
}

// importEach prints each session's id, and its progress on stderr. One that fails does not stop the rest.
func (p *program) importEach(ctx context.Context, candidates []history.Candidate) (failures error) {
	for n, c := range candidates {
		id, report, err := c.Import(ctx, p.manager.Store)
		switch {
		case errors.Is(err, history.ErrNothingToImport) && p.flags.all:
		case err != nil:
			failures = errors.Join(failures, fmt.Errorf("%s: %w", c.Session.ID, err))
		default:
			fmt.Fprintf(os.Stderr, "[%d/%d] %s\n", n+1, len(candidates), i18n.CLIImported.F(report.Added, nativeTitle(c)))
			if report.Unread > 0 {
				warn(i18n.ImportUnreadCount.F(report.Unread))
			}
			if report.OtherBranches > 0 {
				warn(i18n.ImportBranchCount.F(report.OtherBranches, chat.AgentTitle(c.Agent.Info().Name)))
			}
			if _, err := fmt.Println(id); err != nil {
				return errors.Join(failures, err)
			}
		}
	}
	return failures
}
