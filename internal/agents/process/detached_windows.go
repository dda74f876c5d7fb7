package process

// Find finds none: a job object holds all that a CLI starts, and ends it with the CLI.
func (d *Detached) Find(bool) []Orphan { return nil }

// Stop has nothing to stop.
func (d *Detached) Stop(int) {}

func (d *Detached) startReaper(*tree) (dismiss func()) { return func() {} }

// Reap has nothing to do, since the job ends when its holder is killed.
func Reap([]string) {}
