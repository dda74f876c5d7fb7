package session

import "time"

// A timerRang message carries what a timer was set for. The timer may have been replaced since.
type timerRang struct {
	key, then message
	id        int
}

type timer struct {
	*time.Timer
	id int
}

// timers holds one timer for each key.
type timers struct {
	running map[message]timer
	count   int
}

// setTimer has a message handled later, in place of any that waits under the same key.
func (s *Session) setTimer(key message, wait time.Duration, then message) {
	t := &s.timers
	t.cancel(key)
	t.count++
	rang := timerRang{key, then, t.count}
	t.running[key] = timer{time.AfterFunc(wait, func() { s.inbox.Put(rang) }), t.count}
}

// after has a message handled later. It leaves an earlier timer for it alone, so that steady input cannot put it off.
func (s *Session) after(wait time.Duration, then message) {
	if _, running := s.timers.running[then]; !running {
		s.setTimer(then, wait, then)
	}
}

func (s *Session) timerRang(rang timerRang) {
	if s.timers.running[rang.key].id == rang.id {
		delete(s.timers.running, rang.key)
		s.handle(rang.then)
	}
}

func (t *timers) cancel(key message) {
	if old, running := t.running[key]; running {
		old.Stop()
		delete(t.running, key)
	}
}

func (t *timers) stop() {
	for _, running := range t.running {
		running.Stop()
	}
}
