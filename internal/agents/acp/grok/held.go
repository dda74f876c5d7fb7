package grok

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/native"
)

// outline reads the prompts of a transcript, and passes over the lines that tell nothing of them.
func outline(ctx context.Context, folder string) ([]*storedPrompt, error) {
	if folder == "" {
		return nil, agents.ErrSessionLost
	}
	im := newImporter(folder, "")
	needed := []acp.UpdateKind{acp.UpdateUserChunk, updateTurnEnded, updateRewound, updateCheckpoint}
	for line, err := range (native.Span{Path: fileIn(folder, transcriptFile)}).Lines(ctx) {
		if err != nil {
			return nil, err
		}
		kind := acp.UpdateKind(line.Get("params.update.sessionUpdate").Str)
		if slices.Contains(needed, kind) {
			im.read(line)
		} else if im.current != nil && !im.current.named {
			im.name(line.Get("params._meta.promptId").Str)
		}
	}
	return im.prompts, nil
}

// historyEntries are what the model's history has of one numbered prompt: the prompt, and then each of its steers.
type historyEntries []agents.HeldPrompt

// readHistory returns the entries of each prompt by its number. What a compaction has left is under -1.
func readHistory(ctx context.Context, folder string) (byIndex map[int]historyEntries, summarised bool, err error) {
	byIndex, index := map[int]historyEntries{-1: {{}}}, -1
	for line, err := range (native.Span{Path: fileIn(folder, historyFile)}).Lines(ctx) {
		if errors.Is(err, fs.ErrNotExist) {
			break
		}
		if err != nil {
			return nil, false, err
		}
		last := &byIndex[index][len(byIndex[index])-1]
		switch kind := line.Get("type").Str; {
		case !line.Whole():
			last.Damaged = true
		case kind == "assistant":
			last.Replied = true
		case kind != "user":
		case line.Get("prompt_index").Exists():
			index = int(line.Get("prompt_index").Int())
			byIndex[index] = historyEntries{{}}
		case line.Get("synthetic_reason").Str == "interjection":
			byIndex[index] = append(byIndex[index], agents.HeldPrompt{})
		case line.Get("synthetic_reason").Str == "compaction_meta":
			summarised = true
		}
	}
	return byIndex, summarised, nil
}

// Held implements agents.Forker. The transcript has the prompts' ids, and the history says which of them the model gets.
func (a agent) Held(ctx context.Context, session agents.NativeSession) (held agents.Held, err error) {
	folder := sessionFolder(a.home(), session.ID)
	prompts, err := outline(ctx, folder)
	if err != nil {
		return held, err
	}
	byIndex, summarised, err := readHistory(ctx, folder)
	var rest historyEntries // These entries of the current numbered prompt are yet to be matched.
	var usersNewest string  // This is the id of the newest prompt that Grok did not begin.
	for _, p := range prompts {
		if !p.byGrok {
			usersNewest = p.ID
		}
		if p.numbered {
			rest = byIndex[p.index]
		}
		if p.compacted && summarised {
			held, rest = agents.Held{Summarised: true}, slices.Clone(byIndex[-1])
			if p.byGrok { // Grok's own compaction is no prompt, so the user's last one comes first.
				held.Prompts = []agents.HeldPrompt{{ID: usersNewest}}
			}
			rest[0].Replied = true // The summary stands for its replies.
		}
		var found agents.HeldPrompt
		switch {
		case p.command && !p.compacted: // The model never saw it, so it has no entry.
		case len(rest) == 0: // The history has lost it.
			continue
		default:
			found, rest = rest[0], rest[1:]
		}
		if count := len(held.Prompts); p.byGrok && count > 0 {
			last := &held.Prompts[count-1]
			last.Replied, last.Damaged = last.Replied || found.Replied, last.Damaged || found.Damaged
		} else {
			found.ID = p.ID
			held.Prompts = append(held.Prompts, found)
		}
	}
	return held, err
}

// forkPoint returns the number of the last prompt that a fork keeps. Grok cuts only between
// its turns, and behind a compaction it would rebuild the history without the results of calls.
func forkPoint(ctx context.Context, folder, after string) (int, error) {
	prompts, _ := outline(ctx, folder) // What cannot be read has no such prompt.
	at := slices.IndexFunc(prompts, func(p *storedPrompt) bool { return p.ID == after })
	end := at + 1
	for end < len(prompts) && prompts[end].byGrok {
		end++
	}
	dropped := prompts[end:]
	inTurn := len(dropped) > 0 && dropped[0].Kind == agents.NativeSteer && !dropped[0].numbered
	compactedLater := slices.ContainsFunc(dropped, func(p *storedPrompt) bool { return p.compacted })
	if at < 0 || prompts[end-1].index < 0 || inTurn || compactedLater {
		return 0, cmp.Or(ctx.Err(), agents.ErrSessionLost)
	}
	return prompts[end-1].index, nil
}

// fork copies the session that a run is to go on from, and returns the copy's id.
func (r *run) fork(ctx context.Context, opts agents.Options) (string, error) {
	folder := sessionFolder(r.home, opts.Resume)
	last, err := forkPoint(ctx, folder, opts.ForkAfter)
	if err != nil {
		return "", err
	}
	var forked struct{ NewSessionID string }
	params := forkParams{Source: opts.Resume, SourceCwd: readSummary(folder).Info.Cwd, Cwd: opts.Dir, Last: last}
	err = r.Conn.Call(ctx, methodFork, params, &forked)
	return forked.NewSessionID, err
}
