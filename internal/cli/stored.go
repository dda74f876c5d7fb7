package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
	"tasuki/internal/tui"
)

func (p *program) sessions(c *cobra.Command, args []string) error {
	search := p.sessionsHere
	if p.flags.all {
		search = p.allSessions
	}
	found, err := search(c.Context(), strings.Join(args, " "))
	if err != nil {
		return err
	}
	if p.flags.json {
		return newEncoder().Encode(slices.AppendSeq([]chat.Summary{}, found))
	}
	out, count := bufio.NewWriter(os.Stdout), 0
	for s := range found {
		count++
		fmt.Fprint(out, s.ID, "  ", cells.Pad(i18n.Status(s.Status, s.Todos), tui.BadgeWidth), " ", column(chat.AgentTitle(s.Agent), 9), age(s.Updated), cells.Line(s.Title))
		if p.flags.all {
			fmt.Fprint(out, "  (", cells.Line(s.Dir), ")")
		}
		fmt.Fprintln(out)
	}
	if count == 0 && isTerminal(os.Stderr) && p.flags.all {
		warn(store.ErrNoSession.Error())
	} else if count == 0 && isTerminal(os.Stderr) {
		warn(i18n.CLINoSessions.String())
	}
	return out.Flush()
}

// column pads text to a width, and never cuts it.
func column(text string, width int) string {
	text = cells.Line(text)
	return cells.Pad(text, max(width, cells.Width(text))) + " "
}

func age(updated time.Time) string { return column(i18n.Ago(time.Since(updated)), 6) }

func (p *program) export(_ *cobra.Command, args []string) error {
	format, err := history.ParseFormat(cmp.Or(p.flags.format, string(history.Markdown)))
	if err != nil {
		return usageError(err)
	}
	id, err := p.resolve(args[0])
	if err != nil {
		return err
	}
	skipped, err := history.Export(stdout(), p.manager.Store.Session(id), format)
	if skipped > 0 {
		warn(i18n.ScreenDamaged.F(skipped))
	}
	return err
}
