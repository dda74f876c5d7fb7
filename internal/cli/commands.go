package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tasuki/internal/chat"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
)

type flags struct {
	agent, model, mode, resume, format    string
	worktree, effort                      string
	folders                               []string
	continueLast, trust, json, all, debug bool
	here, detach, choose, version         bool
}

func (p *program) commands() *cobra.Command {
	root := &cobra.Command{
		Use: "tasuki [flags] [PROMPT]", Short: i18n.CLIRoot.String(), Example: i18n.CLIRootExamples.String(),
		Args: cobra.ArbitraryArgs, RunE: p.versionOrChat, ValidArgsFunction: cobra.NoFileCompletions,
		SilenceErrors: true, SilenceUsage: true, PersistentPreRunE: p.prepare,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.SetHelpFunc(func(c *cobra.Command, _ []string) { printHelp(c) })
	root.SetHelpCommand(&cobra.Command{Use: "help [COMMAND]", Hidden: true, RunE: help})
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error { return usageError(flagError(c, err)) })
	root.PersistentFlags().BoolP("help", "h", false, i18n.FlagHelp.String())
	root.PersistentFlags().BoolVar(&p.flags.debug, "debug", false, i18n.FlagDebug.String())
	p.sessionFlags(root)
	root.Flags().BoolVar(&p.flags.choose, chooseFlag, false, "")
	root.Flags().Lookup(chooseFlag).Hidden = true
	root.Flags().BoolVarP(&p.flags.version, "version", "v", false, i18n.FlagVersion.String())

	p.addSubcommands(root)
	return root
}

// versionOrChat prints the version itself. Cobra would take a template for that, and a program
// that can run one keeps every method of every type, which makes the binary an eighth larger.
func (p *program) versionOrChat(c *cobra.Command, args []string) error {
	if !p.flags.version {
		return p.chat(c, args)
	}
	_, err := fmt.Println("tasuki", p.version())
	return err
}

// chooseFlag stands for a --resume with no id, since a flag whose value is optional could not take it as the next word.
const chooseFlag = "resume-from-list"

// withBareResume rewrites such a flag among the chat's arguments.
func withBareResume(root *cobra.Command, args []string) []string {
	if command, _, _ := root.Find(args); command != root || slices.Contains(args, cobra.ShellCompRequestCmd) || slices.Contains(args, cobra.ShellCompNoDescRequestCmd) {
		return args
	}
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if (args[i] == "--resume" || args[i] == "-r") && (i+1 == len(args) || strings.HasPrefix(args[i+1], "-")) {
			args[i] = "--" + chooseFlag
		}
	}
	return args
}

func (p *program) addSubcommands(root *cobra.Command) {
	add := func(use string, short i18n.Text, least, most int, run func(*cobra.Command, []string) error) *cobra.Command {
		c := &cobra.Command{Use: use, Short: short.String(), RunE: run, ValidArgsFunction: cobra.NoFileCompletions}
		c.Args = func(_ *cobra.Command, args []string) error {
			switch wrong := i18n.CLIUsage.Err("tasuki " + use); {
			case len(args) < least:
				return usageError(wrong)
			case most >= 0 && len(args) > most:
				return usageError(i18n.CLIAsPrompt.Err(wrong))
			default:
				return nil
			}
		}
		root.AddCommand(c)
		return c
	}

	run := add("run [flags] PROMPT", i18n.CLIRun, 0, -1, p.run)
	run.Example = i18n.CLIRunExamples.String()
	p.sessionFlags(run)
	run.Flags().BoolVar(&p.flags.json, "json", false, i18n.FlagEvents.String())
	run.Flags().BoolVar(&p.flags.detach, "detach", false, i18n.FlagDetach.String())

	wait := add("wait [--json] ID", i18n.CLIWait, 1, 1, p.wait)
	wait.ValidArgsFunction = onlyFirst(p.completeSessions)
	wait.Example = "  id=$(tasuki run --detach \"Fix the tests\")\n  tasuki wait \"$id\""
	wait.Flags().BoolVar(&p.flags.json, "json", false, i18n.FlagEvents.String())

	stop := add("stop ID | --all", i18n.CLIStop, 0, 1, p.stop)
	stop.ValidArgsFunction = onlyFirst(p.completeSessions)
	stop.Flags().BoolVar(&p.flags.all, "all", false, i18n.FlagStopAll.String())

	sessions := add("sessions [--json] [--all] [QUERY]", i18n.CLISessions, 0, -1, p.sessions)
	sessions.Example = "  tasuki sessions invoice rounding\n  tasuki sessions --all --json"
	sessions.Flags().BoolVar(&p.flags.json, "json", false, i18n.FlagJSON.String())
	sessions.Flags().BoolVar(&p.flags.all, "all", false, i18n.FlagAllFolders.String())

	export := add("export ID [--format md|json]", i18n.CLIExport, 1, 1, p.export)
	export.ValidArgsFunction = onlyFirst(p.completeSessions)
	export.Example = "  tasuki export k3x9 > chat.md"
	export.Flags().StringVar(&p.flags.format, "format", "", i18n.FlagFormat.String())
	complete(export, "format", history.Markdown, history.JSON)

	imports := add("import [--all | AGENT ID]", i18n.CLIImport, 0, 2, p.importSessions)
	imports.ValidArgsFunction = p.completeImport
	imports.Example = "  tasuki import\n  tasuki import claude 7f3a\n  tasuki import --all"
	imports.Flags().BoolVar(&p.flags.all, "all", false, i18n.FlagImportAll.String())

	add("doctor", i18n.CLIDoctor, 0, 0, p.doctor)
	shells := add("completion bash|zsh|fish", i18n.CLICompletion, 1, 1, completion)
	shells.ValidArgsFunction = onlyFirst(cobra.FixedCompletions([]string{"bash", "zsh", "fish"}, cobra.ShellCompDirectiveNoFileComp))
	shells.Example = "  eval \"$(tasuki completion bash)\"\n  source <(tasuki completion zsh)\n  tasuki completion fish | source"
}

func (p *program) sessionFlags(c *cobra.Command) {
	f := c.Flags()
	f.SortFlags = false
	f.StringVarP(&p.flags.agent, "agent", "a", "", i18n.FlagAgent.String())
	f.StringVarP(&p.flags.model, "model", "m", "", i18n.FlagModel.String())
	f.StringVar(&p.flags.effort, "effort", "", i18n.FlagEffort.String())
	f.StringVar(&p.flags.mode, "mode", "", i18n.FlagMode.String())
	f.BoolVarP(&p.flags.continueLast, "continue", "c", false, i18n.FlagContinue.String())
	f.StringVarP(&p.flags.resume, "resume", "r", "", i18n.FlagResume.String())
	f.BoolVar(&p.flags.here, "here", false, i18n.FlagHere.String())
	f.StringArrayVar(&p.flags.folders, "add-dir", nil, i18n.FlagAddDir.String())
	_ = c.MarkFlagDirname("add-dir") // It fails only for a flag that does not exist.
	f.BoolVar(&p.flags.trust, "trust", false, i18n.FlagTrust.String())
	f.StringVar(&p.flags.worktree, "worktree", "", i18n.FlagWorktree.String())
	f.Lookup("worktree").NoOptDefVal = "true"
	complete(c, "agent", p.manager.AgentNames()...)
	complete(c, "mode", chat.Modes...)
	_ = c.RegisterFlagCompletionFunc("resume", p.completeSessions) // It fails only for a flag that does not exist.
}

func (p *program) prepare(c *cobra.Command, _ []string) error {
	if p.flags.version {
		return nil
	}
	if err := p.reportSettings(c); err != nil {
		return err
	}
	if name := flagWithoutValue(c); name != "" {
		return usageError(i18n.CLIFlagNeedsValue.Err(name, c.CommandPath()))
	}
	p.manager.Store.TakeBackUnsaved()
	if !p.flags.debug {
		return nil
	}
	p.hosts.Command = append(p.hosts.Command, "--debug")
	return p.startDebugLog()
}

// reportSettings stops only the commands that a mistake in the settings could lead astray.
func (p *program) reportSettings(c *cobra.Command) error {
	if p.badSettings == nil {
		return nil
	}
	switch c.Name() {
	case "doctor", "help", "completion", cobra.ShellCompRequestCmd:
		return nil
	case "stop", "wait", "sessions", "export":
		warn(p.badSettings.Error())
		return nil
	default:
		return usageError(p.badSettings)
	}
}

// flagWithoutValue names a flag whose value was an unset variable in a script, or returns "".
// In quotes that leaves a blank value, and without them the next flag is taken for the value.
func flagWithoutValue(c *cobra.Command) (name string) {
	c.Flags().Visit(func(f *pflag.Flag) {
		takesNextWord := f.NoOptDefVal == ""
		// A blank model or mode stands for the default. A blank session, worktree or folder would put the work in the wrong place.
		namesAPlace := f.Name == "resume" || f.Name == "worktree" || f.Name == "add-dir"
		isMissing := func(value string) bool {
			return namesAPlace && strings.TrimSpace(value) == "" || takesNextWord && strings.HasPrefix(value, "--")
		}
		values := []string{f.Value.String()}
		if repeated, is := f.Value.(pflag.SliceValue); is {
			values = repeated.GetSlice()
		}
		if slices.ContainsFunc(values, isMissing) {
			name = f.Name
		}
	})
	return name
}
