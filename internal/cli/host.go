package cli

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"tasuki/internal/host"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
)

// These flags make tasuki one of its own helpers. They are not for users.
const (
	hostFlag = "--internal-host"
	reapFlag = "--internal-reap"
)

// runHost holds one session until it has no client and nothing to do.
func (p *program) runHost(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // Caught and not ignored, since a CLI would inherit that.
	err := host.Run(ctx, os.Stdin, os.Stdout, p.version(), func(launch session.Launch) (*session.Manager, error) {
		p.load(launch.Place.Project)
		if slices.Contains(args, "--debug") && p.badSettings == nil {
			return p.manager, p.startDebugLog()
		}
		return p.manager, p.badSettings
	})
	return exitFor(err).code
}

// stop ends the work of one session, or of all.
func (p *program) stop(c *cobra.Command, args []string) (failures error) {
	if (len(args) == 1) == p.flags.all {
		return usageError(i18n.CLIUsage.Err("tasuki " + c.Use))
	}
	live := p.manager.Store.LiveSessions()
	ids := slices.Sorted(maps.Keys(live))
	if !p.flags.all {
		id, err := p.resolve(args[0])
		if err != nil {
			return err
		}
		ids = []string{id}
	}
	results := make([]error, len(ids))
	var stopping sync.WaitGroup
	for i, id := range ids {
		stopping.Go(func() { _, results[i] = p.hosts.Stop(c.Context(), id) })
	}
	stopping.Wait()
	stopped := 0
	for i, id := range ids {
		if results[i] == nil && live[id].AtWork() {
			stopped++
			warn(i18n.CLIStopped.F(id))
		}
	}
	failures = errors.Join(results...)
	if failures == nil && stopped == 0 {
		warn(i18n.CLINotAtWork.String())
	}
	return failures
}
