package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
	"tasuki/internal/tui"
)

func (p *program) chat(c *cobra.Command, args []string) error {
	options, err := p.options()
	if err = cmp.Or(p.checkMistyped(c, args), err); err != nil {
		return err
	}
	if !isTerminal(os.Stdout) || !isTerminal(os.Stdin) {
		return usageError(i18n.CLINoTerminal.Err())
	}
	options.Prompt, err = promptFromArgs(args)
	if err != nil {
		return err
	}
	if options.Prompt == nil && len(args) > 0 {
		return usageError(i18n.CLIEmptyPrompt.Err())
	}
	launch, err := p.launch(c.Context(), options)
	if err != nil {
		return err
	}
	options.HostDelay = 20 * time.Millisecond
	return tui.Run(c.Context(), p.manager, p.manager.Open(launch, options), p.flags.choose)
}

// options checks the flags that the screen and run share.
func (p *program) options() (session.Options, error) {
	f := p.flags
	options := session.Options{Configure: api.Configure{Model: f.model, Effort: strings.ToLower(f.effort), Trust: f.trust}, Here: f.here}
	if f.here && !f.continueLast && f.resume == "" {
		return options, usageError(i18n.CLIHereNeedsID.Err())
	}
	inWorktree, branch := f.inWorktree()
	options.Branch = branch
	resumes := f.resume != "" || f.choose
	if f.continueLast && resumes || inWorktree && (f.continueLast || resumes) {
		return options, usageError(i18n.CLIOneSession.Err())
	}
	if f.agent != "" {
		agent, err := p.findAgent(f.agent)
		if err != nil {
			return options, err
		}
		options.Agent = agent.Info().Name
	}
	for _, typed := range f.folders {
		path, err := p.manager.FindFolder(typed)
		if err != nil {
			return options, usageError(err)
		}
		options.Folders = append(options.Folders, path)
	}
	if mode, known := chat.ParseMode(f.mode); known {
		options.Mode = mode
	} else if f.mode != "" {
		return options, usageError(i18n.ModeUnknown.Err(f.mode))
	}
	return options, nil
}

// storedID returns the session that the flags name, or "" for a new one.
func (p *program) storedID() (string, error) {
	switch {
	case p.flags.resume != "":
		return p.resolve(p.flags.resume)
	case p.flags.continueLast:
		id, err := p.latestHere()
		if errors.Is(err, store.ErrNoSession) {
			err = usageError(i18n.CLINothingToContinue.Err())
		}
		return id, err
	default:
		return "", nil
	}
}

func (p *program) resolve(prefix string) (string, error) {
	id, err := p.manager.Store.Resolve(prefix)
	if err != nil && !store.IsUnreadable(err) {
		err = usageError(err)
	}
	return id, err
}

func (p *program) launch(ctx context.Context, options session.Options) (session.Launch, error) {
	inWorktree, _ := p.flags.inWorktree()
	switch id, err := p.storedID(); {
	case err != nil:
		return session.Launch{}, err
	case id != "":
		return p.manager.StoredLaunch(id, options.Agent), nil
	case inWorktree:
		return p.manager.WorktreeLaunch(ctx, options)
	default:
		return p.manager.NewLaunch(options.Agent), nil
	}
}

// promptFromArgs is the arguments as a message, or nil if they are blank.
func promptFromArgs(args []string) ([]chat.Segment, error) {
	switch text := strings.Join(args, " "); {
	case !utf8.ValidString(text):
		return nil, usageError(i18n.CLIPromptNotUTF8.Err())
	case strings.TrimSpace(text) == "", text == "-": // By habit, a lone - stands for stdin.
		return nil, nil
	default:
		return []chat.Segment{chat.Text(chat.Normalize(text))}, nil
	}
}

// readPiped returns the text on stdin, unless that is the terminal.
func readPiped() (string, error) {
	if isTerminal(os.Stdin) {
		return "", nil
	}
	decoded := transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, chat.MaxPaste+1))
	text := string(data)
	switch {
	case err != nil:
		return "", i18n.CLIStdinUnreadable.Err(err)
	case len(text) > chat.MaxPaste:
		return "", usageError(i18n.CLIStdinTooLarge.Err(chat.MaxPaste >> 20))
	case strings.ContainsRune(text, 0):
		return "", usageError(i18n.CLIStdinBinary.Err())
	case !utf8.ValidString(text):
		return "", usageError(i18n.CLIStdinNotUTF8.Err())
	}
	return chat.Normalize(text), nil
}

// inWorktree reads --worktree, whose value is a branch's name unless it is true or false.
func (f flags) inWorktree() (wanted bool, branch string) {
	if f.worktree == "true" || f.worktree == "false" || f.worktree == "" {
		return f.worktree == "true", ""
	}
	return true, f.worktree
}
