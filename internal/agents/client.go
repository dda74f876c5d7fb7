package agents

import (
	"context"

	"tasuki/internal/agents/process"
)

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
	Args []string // The program's name is not among them.
	Env  []string // This is the whole environment.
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
