//go:build linux

package main

import (
	"os"
	"strings"
	"time"

	"tasuki/internal/e2e/standin"
)

// fastest names the CLI that passes a stream on most quickly.
var fastest = []string{"--agent", "codex"}

func unpacedReply(b *bench) {
	interleave(b, b.sizes("%s KB", 40, 1600), func(s sized) {
		w := s.open(fastest...)
		w.turn(w.shortTask())
		used := w.startTask(w.task(standin.Reply{Text: markdown(s.size * kilobyte), Chunk: 8}))()
		s.record(figure{growthTable, "A reply in unpaced 8-byte pieces: CPU for each KB", "ms", under(2)}, used.own/float64(s.size))
		s.record(figure{growthTable, "A reply in unpaced 8-byte pieces: peak memory", "MB", below(80, "MB")}, s.sum(peakMB).own)
		w.quit()
	})
}

// flood interrupts a reply after ten seconds, at a model's pace and as fast as the CLI can pass it on.
func flood(b *bench) {
	const span = 10 * time.Second
	replies := map[string]standin.Reply{
		"a stream": streamed(2*span, 7),
		"a flood":  {Text: strings.Repeat(markdown(megabyte), 200), Chunk: 200},
	}
	interleave(b, []string{"a stream", "a flood"}, func(kind string) {
		s := b.stage(kind)
		w := s.open(fastest...)
		w.turn(w.shortTask())
		w.enter(w.task(replies[kind]).prompt, shows("func total"))
		journal := s.store().Session(must(s.store().Latest(s.Dir))).Path("journal.jsonl")
		s.record(figure{growthTable, "Longest time between two saves", "ms", under(2)}, longestUnchanged(journal, span))
		s.record(figure{growthTable, "Esc until the turn has stopped", "ms", adds(250)}, w.send(escape, shows("\n Interrupted")))
		s.record(figure{growthTable, "Peak memory until then", "MB", below(120, "MB")}, s.sum(peakMB).own)
		b.cleanUp()
	})
}

// longestUnchanged watches a file for a while, and returns the longest time for which it kept its size.
func longestUnchanged(path string, span time.Duration) (longest float64) {
	var size int64
	since := time.Now()
	for end := since.Add(span); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
		longest = max(longest, ms(time.Since(since)))
		if now := must(os.Stat(path)).Size(); now != size {
			size, since = now, time.Now()
		}
	}
	return longest
}
