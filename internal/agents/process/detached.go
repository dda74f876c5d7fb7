package process

// Detached knows the processes that have left their commands to run on.
type Detached struct{}
