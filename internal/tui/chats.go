package tui

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/footprint"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/client"
	"tasuki/internal/tui/screens"
)

// While an agent works, a chat takes its session's updates at most this often. streamInterval is
// shorter than the pace at which a host reads a stream, so that a steady one is never held back.
const (
	streamInterval = 80 * time.Millisecond
	hiddenInterval = 250 * time.Millisecond
)

// Show implements screens.Window.
func (a *app) Show(launch session.Launch) *screens.Chat {
	if c := a.find(launch.ID); c != nil {
		a.turnTo(c)
	} else {
		w := a.manager.Open(launch, session.Options{})
		a.add(w, w.First)
	}
	return a.current.screens
}

// add opens a chat on a session, and turns to it.
func (a *app) add(link api.Client, first api.Snapshot) {
	shared := screens.Shared{Window: a, Manager: a.manager, Loop: a.loop, Keys: a.keys, Accents: a.manager.AgentNames()}
	c := newChatView(shared, link, first)
	a.chats = append(a.chats, c)
	a.turnTo(c)
	c.session.Listen(0, func(before api.Snapshot, u api.Update) time.Duration { return a.receive(c, before, u) })
}

// turnTo brings an open chat into view, and closes the one that it leaves if nothing was done there.
func (a *app) turnTo(c *chatView) {
	left := a.current
	a.current = c
	if left == nil || left == c {
		return
	}
	c.comeIntoView(time.Now())
	if left.screens.Blank() && left.dialogs.Top() == nil {
		leave := a.Remove(left.screens)
		a.loop.Async(func() func() {
			err := leave()
			if err != nil {
				return func() { c.flash.Fail(err) }
			}
			return nil
		})
	}
}

// receive passes an update to its chat, and returns how long to let the next one gather.
func (a *app) receive(c *chatView, before api.Snapshot, u api.Update) (pause time.Duration) {
	c.receive(before, u)
	a.notify(c, before, u)
	streaming := client.OnlyProgress(u)
	footprint.Note(streaming)
	if before.Status.Working() && !u.Status.Working() {
		footprint.TurnEnded()
	}
	if !streaming || !reflect.DeepEqual(u.Activity, before.Activity) || !reflect.DeepEqual(u.Offered, before.Offered) {
		a.current.dialogs.Update() // One chat's dialog may list the others.
	}
	switch {
	case !streaming:
		return 0
	case c == a.current:
		return streamInterval
	default:
		return hiddenInterval
	}
}

// find returns the chat that has a session open, or nil.
func (a *app) find(id string) *chatView {
	for _, c := range a.chats {
		if c.session.Snapshot().ID == id {
			return c
		}
	}
	return nil
}

// Chats implements screens.Window.
func (a *app) Chats() (chats []*screens.Chat) {
	for _, c := range a.chats {
		chats = append(chats, c.screens)
	}
	return chats
}

// Remove implements screens.Window.
func (a *app) Remove(removed *screens.Chat) (leave func() error) {
	i := slices.IndexFunc(a.chats, func(c *chatView) bool { return c.screens == removed })
	if i < 0 {
		return func() error { return nil }
	}
	c := a.chats[i]
	a.chats = slices.Delete(a.chats, i, i+1)
	c.draft.Save() // Its last edit may not have been passed on yet.
	return c.session.Close
}

// Live implements screens.Window.
func (a *app) Live() map[string]chat.Live { return a.live }

func (a *app) setLive(live map[string]chat.Live) {
	others := func(live map[string]chat.Live) map[string]chat.Live {
		live = maps.Clone(live)
		delete(live, a.current.session.Snapshot().ID)
		return live
	}
	if !maps.Equal(others(a.live), others(live)) {
		a.current.welcome.Refresh()
	}
	a.live = live
	a.current.dialogs.Update()
}

// close ends the programs that still run, and then leaves every session at once.
func (a *app) close() error {
	a.loop.Stop()
	failures := make([]error, len(a.chats))
	var closing sync.WaitGroup
	for i, c := range a.chats {
		closing.Go(crash.Guard(func() { failures[i] = c.session.Close() }))
	}
	closing.Wait()
	return errors.Join(failures...)
}
