package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tasuki/internal/chat"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
	"tasuki/internal/tui/cells"
)

type flags struct {
	agent, model, mode, resume, format         string
	carryOn, trust, worktree, json, all, debug bool
}

func (p *program) commands() *cobra.Command {
	root := &cobra.Command{
		Use: "tasuki [flags] [PROMPT]", Short: i18n.CLIRoot.String(), Example: i18n.CLIRootExamples.String(),
		Version: p.version(), Args: cobra.ArbitraryArgs, RunE: p.chat, ValidArgsFunction: cobra.NoFileCompletions,
		SilenceErrors: true, SilenceUsage: true, PersistentPreRunE: p.prepare,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetVersionTemplate("tasuki {{.Version}}\n")
	root.SetHelpFunc(func(c *cobra.Command, _ []string) { printHelp(c) })
	root.SetHelpCommand(&cobra.Command{Use: "help [COMMAND]", Hidden: true, Run: func(_ *cobra.Command, args []string) {
		c, _, _ := root.Find(args)
		printHelp(c)
	}})
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error { return usage(flagError(c, err)) })
	root.PersistentFlags().BoolP("help", "h", false, i18n.FlagHelp.String())
	root.PersistentFlags().BoolVar(&p.flags.debug, "debug", false, i18n.FlagDebug.String())
	root.Flags().BoolP("version", "v", false, i18n.FlagVersion.String())
	p.sessionFlags(root)

	add := func(use string, short i18n.Text, least, most int, run func(*cobra.Command, []string) error) *cobra.Command {
		c := &cobra.Command{Use: use, Short: short.String(), RunE: run, ValidArgsFunction: cobra.NoFileCompletions}
		c.Args = func(_ *cobra.Command, args []string) error {
			if len(args) < least || most >= 0 && len(args) > most {
				return usage(i18n.CLIUsage.Err("tasuki " + use))
			}
			return nil
		}
		root.AddCommand(c)
		return c
	}

	run := add("run [flags] PROMPT", i18n.CLIRun, 0, -1, p.run)
	run.Example = i18n.CLIRunExamples.String()
	p.sessionFlags(run)
	run.Flags().BoolVar(&p.flags.json, "json", false, i18n.FlagEvents.String())

	sessions := add("sessions [--json] [--all] [QUERY]", i18n.CLISessions, 0, -1, p.sessions)
	sessions.Flags().BoolVar(&p.flags.json, "json", false, i18n.FlagJSON.String())
	sessions.Flags().BoolVar(&p.flags.all, "all", false, i18n.FlagAllFolders.String())

	export := add("export ID [--format md|json]", i18n.CLIExport, 1, 1, p.export)
	export.ValidArgsFunction = p.completeSessions
	export.Flags().StringVar(&p.flags.format, "format", string(history.Markdown), i18n.FlagFormat.String())
	complete(export, "format", string(history.Markdown), string(history.JSON))

	imports := add("import [--all | AGENT ID]", i18n.CLIImport, 0, 2, p.importSessions)
	imports.ValidArgsFunction = cobra.FixedCompletions(p.manager.Roster.Names(), cobra.ShellCompDirectiveNoFileComp)
	imports.Flags().BoolVar(&p.flags.all, "all", false, i18n.FlagImportAll.String())

	add("doctor", i18n.CLIDoctor, 0, 0, p.doctor)
	add("completion bash|zsh|fish", i18n.CLICompletion, 1, 1, completion).ValidArgsFunction =
		cobra.FixedCompletions([]string{"bash", "zsh", "fish"}, cobra.ShellCompDirectiveNoFileComp)
	return root
}

func (p *program) sessionFlags(c *cobra.Command) {
	f := c.Flags()
	f.SortFlags = false
	f.StringVarP(&p.flags.agent, "agent", "a", "", i18n.FlagAgent.String())
	f.StringVarP(&p.flags.model, "model", "m", "", i18n.FlagModel.String())
	f.StringVar(&p.flags.mode, "mode", "", i18n.FlagMode.String())
	f.BoolVarP(&p.flags.carryOn, "continue", "c", false, i18n.FlagContinue.String())
	f.StringVarP(&p.flags.resume, "resume", "r", "", i18n.FlagResume.String())
	f.BoolVar(&p.flags.trust, "trust", false, i18n.FlagTrust.String())
	f.BoolVar(&p.flags.worktree, "worktree", false, i18n.FlagWorktree.String())
	complete(c, "agent", p.manager.Roster.Names()...)
	complete(c, "mode", string(chat.ModeAsk), string(chat.ModeEdits), string(chat.ModePlan), string(chat.ModeFull))
	_ = c.RegisterFlagCompletionFunc("resume", p.completeSessions) // it fails only for a flag that does not exist
}

func complete(c *cobra.Command, flag string, values ...string) {
	_ = c.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func (p *program) prepare(c *cobra.Command, _ []string) error {
	if p.badSettings != nil && c.Name() != "doctor" && c.Name() != "help" && !strings.Contains(c.Name(), "complet") {
		return usage(p.badSettings)
	}
	if p.flags.debug {
		return p.startDebugLog()
	}
	return nil
}

const maxCompletions = 30

func (p *program) completeSessions(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	if sessions, err := p.manager.Store.List(p.manager.Project); err == nil {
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

func completion(c *cobra.Command, args []string) error {
	switch strings.ToLower(args[0]) {
	case "bash":
		return c.Root().GenBashCompletionV2(os.Stdout, true)
	case "zsh":
		return c.Root().GenZshCompletion(os.Stdout)
	case "fish":
		return c.Root().GenFishCompletion(os.Stdout, true)
	default:
		return usage(i18n.CLIUsage.Err("tasuki " + c.Use))
	}
}

func flagError(c *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		name := unknown.GetSpecifiedName()
		return i18n.CLIUnknownFlag.Err(name, store.Nearest(name, names), c.CommandPath())
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return i18n.CLIFlagNeedsValue.Err(missing.GetFlag().Name, c.CommandPath())
	}
	return i18n.CLIBadFlag.Err(err, c.CommandPath())
}

func printHelp(c *cobra.Command) {
	out := c.OutOrStdout()
	section := func(title i18n.Text, body string) {
		if body != "" {
			fmt.Fprintf(out, "\n%s\n%s\n", title, strings.TrimRight(body, "\n"))
		}
	}
	var commands strings.Builder
	for _, sub := range c.Commands() {
		if sub.IsAvailableCommand() {
			fmt.Fprintf(&commands, "  %-11s %s\n", sub.Name(), sub.Short)
		}
	}
	fmt.Fprintln(out, c.Short)
	section(i18n.CLIHelpUsage, "  "+strings.TrimSuffix(c.CommandPath(), c.Name())+c.Use)
	section(i18n.CLIHelpExamples, c.Example)
	section(i18n.CLIHelpCommands, commands.String())
	c.InheritedFlags() // merges them into Flags
	section(i18n.CLIHelpFlags, c.Flags().FlagUsages())
}
