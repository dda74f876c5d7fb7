package workspace

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// inParallel visits every item, in batches that are spread over the cores. It stops at the first error.
func inParallel[T any](ctx context.Context, items []T, visit func(*T) error) error {
	const batchSize = 256
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(items, batchSize) {
		group.Go(func() error {
			for i := range batch {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := visit(&batch[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
