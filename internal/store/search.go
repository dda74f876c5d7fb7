package store

import (
	"bytes"
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"

	"tasuki/internal/chat"
)

// Sessions are searched in batches that grow, so that the first rows wait only for the newest.
const firstBatch, largestBatch = 64, 1024

// Search is List for the sessions whose title, messages, pastes and replies hold
// every word of the query, whatever their case and width. A session that could
// not be searched is given as unreadable. It brings each one's index up to date
// as it goes; if ctx ends it stops, and keeps what it has indexed.
func (s *Store) Search(ctx context.Context, project, query string) (iter.Seq[chat.Summary], error) {
	words, err := queryWords(query)
	if err != nil {
		return nil, err
	}
	listings, err := s.listings(project)
	if err != nil || len(words) == 0 {
		return s.summaries(listings, project), err
	}
	s.removeOldIndex()
	return func(yield func(chat.Summary) bool) {
		for rest, size := listings, firstBatch; len(rest) > 0; size = min(4*size, largestBatch) {
			batch := rest[:min(size, len(rest))]
			rest = rest[len(batch):]
			for i, result := range s.searchAll(ctx, batch, words) {
				if ctx.Err() != nil {
					return
				}
				if !result.holds && result.err == nil {
					continue
				}
				summary, listed := s.summarize(batch[i], project)
				if result.err != nil {
					summary.Status = chat.StatusUnreadable
				}
				if listed && !yield(summary) {
					return
				}
			}
		}
	}, nil
}

type searchResult struct {
	holds bool
	err   error
}

func (s *Store) searchAll(ctx context.Context, batch []listing, query [][]byte) []searchResult {
	results, workers := make([]searchResult, len(batch)), runtime.GOMAXPROCS(0)
	var searching sync.WaitGroup
	for first := range workers {
		searching.Go(func() {
			for i := first; i < len(batch) && ctx.Err() == nil; i += workers {
				words, err := s.Session(batch[i].id).words(ctx, batch[i])
				results[i] = searchResult{!slices.ContainsFunc(query, func(word []byte) bool { return !bytes.Contains(words, word) }), err}
			}
		})
	}
	searching.Wait()
	return results
}
