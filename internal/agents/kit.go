package agents

import (
	"slices"
	"sync"

	"tasuki/internal/agents/kit"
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
