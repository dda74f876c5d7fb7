package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
)

const maxCompletions = 30

func (p *program) completeSessions(c *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	if sessions, err := p.sessionsHere(c.Context(), ""); err == nil {
		for s := range sessions {
			if strings.HasPrefix(s.ID, prefix) {
				ids = append(ids, cobra.CompletionWithDesc(s.ID, cells.Line(s.Title)))
			}
			if len(ids) == maxCompletions {
				break
			}
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// plainBash lets cobra's script work where the bash-completion package is not installed, as on macOS.
// Bash splits a word at each = and :, so the first function joins the parts again.
const plainBash = `
declare -F _get_comp_words_by_ref >/dev/null || __tasuki_init_completion() {
    local word last=
    COMPREPLY=() words=() cword=-1
    for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        if [[ $word == [=:] || ( $last == [=:] && -n $word ) ]]; then
            words[cword]+=$word
        else
            cword=$((cword + 1))
            words[cword]=$word
        fi
        last=$word
    done
    cur=${words[cword]} prev=${words[cword-1]}
}

__tasuki_folders() {
    local folder
    compopt -o filenames +o default 2>/dev/null
    while IFS= read -r folder; do
        COMPREPLY+=("$folder")
    done < <(compgen -d -- "$cur")
}
`

func writeBashCompletion(root *cobra.Command) error {
	var script strings.Builder
	if err := root.GenBashCompletionV2(&script, true); err != nil {
		return err
	}
	_, err := os.Stdout.WriteString(strings.ReplaceAll(script.String(), "_filedir -d", "__tasuki_folders") + plainBash)
	return err
}

func completion(c *cobra.Command, args []string) error {
	switch strings.ToLower(args[0]) {
	case "bash":
		return writeBashCompletion(c.Root())
	case "zsh":
		return c.Root().GenZshCompletion(os.Stdout)
	case "fish":
		return c.Root().GenFishCompletion(os.Stdout, true)
	default:
		return usageError(i18n.CLIUsage.Err("tasuki " + c.Use))
	}
}

func complete[T ~string](c *cobra.Command, flag string, values ...T) {
	var offers []string
	for _, value := range values {
		offers = append(offers, string(value))
	}
	_ = c.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(offers, cobra.ShellCompDirectiveNoFileComp))
}

// onlyFirst completes the first argument, and offers nothing for a later one.
func onlyFirst(first cobra.CompletionFunc) cobra.CompletionFunc {
	return func(c *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return first(c, args, prefix)
	}
}

// completeImport offers the agents, and then the chosen one's own sessions.
func (p *program) completeImport(c *cobra.Command, args []string, _ string) (offers []string, _ cobra.ShellCompDirective) {
	for _, agent := range p.manager.Roster {
		switch info := agent.Info(); {
		case !info.Can.Import:
		case len(args) == 0:
			offers = append(offers, info.Name)
		case len(args) == 1 && strings.EqualFold(args[0], info.Name):
			candidates, _ := history.Importable(c.Context(), p.manager.Store, []agents.Agent{agent}, p.manager.Project)
			for _, candidate := range history.Offered(candidates) {
				offers = append(offers, cobra.CompletionWithDesc(cells.Line(candidate.Session.ID), nativeTitle(candidate)))
			}
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
