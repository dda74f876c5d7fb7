package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tasuki/internal/config"
	"tasuki/internal/i18n"
)

// checkMistyped catches a mistyped command, flag or agent, which would otherwise go to an
// agent as a prompt. After --, any words are a prompt.
func (p *program) checkMistyped(root *cobra.Command, args []string) error {
	if len(args) == 0 || root.ArgsLenAtDash() == 0 {
		return nil
	}
	word, meant := strings.ToLower(args[0]), ""
	root.SuggestionsMinimumDistance = 2
	for _, name := range root.SuggestionsFor(word) {
		// Plain words are near a command too: "do" starts doctor, and "report" is two letters from export.
		// Too many are near stop and wait, such as "show" and "what".
		if len(word) > len("do") && name[0] == word[0] && name != "stop" && name != "wait" {
			meant = name
		}
	}
	switch {
	case meant != "" || len(args) > 2:
	case p.flags.worktree == "true" && len(args) == 1 && !strings.ContainsFunc(word, unicode.IsSpace) && strings.ContainsAny(word, "-_/"):
		meant = "--worktree=" + args[0]
	case word == "ls" || word == "list":
		meant = "sessions"
	case root.Flags().Lookup(word) != nil:
		meant = "--" + word
	case slices.Contains(p.manager.AgentNames(), word):
		meant = "--agent " + word
	}
	if meant == "" {
		return nil
	}
	return usageError(i18n.CLIMistyped.Err(args[0], meant))
}

func help(c *cobra.Command, args []string) error {
	about, rest, _ := c.Root().Find(args)
	if len(rest) > 0 {
		return usageError(i18n.CLINoCommand.Err(rest[0]))
	}
	printHelp(about)
	return nil
}

func flagError(c *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name := unknown.GetSpecifiedName()
		if unknown.GetSpecifiedShortnames() != "" {
			return i18n.CLIUnknownFlag.Err("-"+name, c.CommandPath())
		}
		var alike []string
		c.Flags().VisitAll(func(f *pflag.Flag) {
			if strings.HasPrefix(strings.ToLower(name), f.Name[:1]) {
				alike = append(alike, f.Name)
			}
		})
		nearest := config.Nearest(name, alike)
		if nearest == "" {
			return i18n.CLIUnknownFlag.Err("--"+name, c.CommandPath())
		}
		return i18n.CLINearFlag.Err("--"+name, nearest, c.CommandPath())
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return i18n.CLIFlagTakesNoValue.Err(bad.GetFlag().Name, c.CommandPath()) // Only a flag that takes no value can refuse one.
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return i18n.CLIFlagNeedsValue.Err(missing.GetFlag().Name, c.CommandPath())
	}
	if bad, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		return i18n.CLIUnknownFlag.Err(bad.GetSpecifiedFlag(), c.CommandPath())
	}
	return err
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
	c.InheritedFlags() // The call merges them into Flags.
	// pflag would show the value that stands for a bare --worktree. The replacement is as wide, to keep the columns.
	section(i18n.CLIHelpFlags, strings.Replace(c.Flags().FlagUsages(), `--worktree string[="true"]`, `--worktree[=NAME]         `, 1))
}
