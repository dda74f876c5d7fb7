package agents

import (
	"context"
	"slices"
	"sync"
	"time"

	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
)

// A KitReader is an Agent with a kit of its own, which takes instructions and skills in Options.Kit.
type KitReader interface {
	// Kit reads the pieces that are written for the CLI, and those of other vendors that it loads by itself.
	// It starts no CLI, and passes over what it cannot read.
	Kit(place kit.Place) []kit.Piece
}

// ReadKit reads the kits of all the agents, in a few milliseconds. Of two pieces with one name, the earlier agent's wins.
func ReadKit(all []Agent, place kit.Place) (k kit.Kit) {
	pieces := make([][]kit.Piece, len(all))
	var readers sync.WaitGroup
	for i, agent := range all {
		if reader, is := agent.(KitReader); is {
			k.Takers = append(k.Takers, agent.Info().Name)
			readers.Go(crash.Guard(func() { pieces[i] = reader.Kit(place) }))
		}
	}
	readers.Wait()
	k.Pieces = slices.Concat(pieces...)
	return k
}

// A QuotaReader is an Agent that can tell its account's quota.
type QuotaReader interface {
	// Quota starts the CLI in an empty folder and asks it, with no session and no model call. The CLI
	// goes to the network, so ctx needs a deadline. An account with no quota, as with an API key, has no buckets.
	Quota(ctx context.Context) ([]Bucket, error)
}

// A Bucket is one of an account's usage windows.
type Bucket struct {
	chat.Quota
	Name   string        // of the model or the feature that it limits; "" if it limits all use
	Window time.Duration // its length; zero if that is not known
}

// Binding returns the fullest of the buckets that limit all use, and whether there is one.
func Binding(buckets []Bucket) (binding Bucket, found bool) {
	for _, b := range buckets {
		if b.Name == "" && (!found || b.Percent > binding.Percent || b.Percent == binding.Percent && b.Resets.After(binding.Resets)) {
			binding, found = b, true
		}
	}
	return binding, found
}

// NewBucket takes a percentage as a CLI gives it.
func NewBucket(name string, window time.Duration, percent float64, resets time.Time) Bucket {
	return Bucket{Quota: chat.Quota{Percent: int(min(max(percent, 0), 100)), Resets: resets}, Name: name, Window: window}
}

// UnixTime reads a time in seconds, where zero is no time.
func UnixTime(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

// A ClientOpener is an Agent whose vendor has a terminal client of its own.
type ClientOpener interface {
	// Client returns the command that opens that client on the session opts.Resume, on a fork of it, or on a
	// new one. It may run the CLI briefly to prepare the session. No run may be live on it, then or while the client is.
	//
	// Of opts it takes Dir, Resume, ForkAfter, Folders and the trust, and refuses an untrusted folder.
	// Of settings it takes Mode, Model and Effort. An error may be ErrSessionLost or a *chat.Notice.
	Client(ctx context.Context, opts Options, settings Prompt) (Client, error)
}

// A Client is a command to run in the user's terminal. It has neither tasuki's gate nor the
// other agents' kit, and leaves no process behind. It holds no secret but those in the profile.
type Client struct {
	Path string
	Args []string // without the program's name
	Env  []string // the whole environment
	Dir  string

	// NativeID is the session that it opens, for Turns and for the next Resume.
	// A new one may not be stored if the user says nothing in it.
	NativeID string
}

// ForClient returns the options of a run that only prepares a session.
func (o Options) ForClient() Options {
	return Options{Dir: o.Dir, Resume: o.Resume, ForkAfter: o.ForkAfter, Folders: o.Folders, Trusted: o.Trusted, RootTrusted: o.RootTrusted}
}

// NewClient makes the command that a spec stands for.
func NewClient(spec process.Spec, dir, nativeID string) (Client, error) {
	argv, problem := spec.Argv()
	if problem != nil {
		return Client{}, problem
	}
	return Client{Path: argv[0], Args: argv[1:], Env: append(spec.Environ(), "PWD="+dir), Dir: dir, NativeID: nativeID}, nil
}
