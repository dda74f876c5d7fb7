//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"

	"tasuki/internal/e2e/standin"
)

// A shape is a long reply, made of lines of one width.
type shape struct {
	name, opening       string
	kilobytes, width    int
	lineStart, lineStop string
}

var shapes = []shape{
	{"a reply of 1 MB", "", 1000, 250, "**Note** ", ".\n\n"},
	{"an open fence of 5,000 lines", "```go\n", 250, 50, `log.Print("`, "\")\n"},
	{"a table of 1,000 rows", "| Kind | Detail |\n|---|---|\n", 100, 100, "| row | ", " |\n"},
	{"one line of 1 MB", "", 1000, 100, "", " "},
}

const markStart = "kilobyte"

func mark(n int) string { return fmt.Sprintf("%s%04d", markStart, n) }

// text ends each kilobyte with its mark.
func (s shape) text() string {
	var text strings.Builder
	text.WriteString(s.opening)
	for end := s.width; end <= s.kilobytes*kilobyte; end += s.width {
		stop := s.lineStop
		if end%kilobyte == 0 {
			stop = " " + mark(end/kilobyte) + stop
		}
		text.WriteString(s.lineStart)
		room := end - text.Len() - len(stop)
		text.WriteString(words(room)[:room-1] + "s" + stop)
	}
	return text.String()
}

// longReply times single kilobytes at the start of a reply and at its end.
func longReply(b *bench) {
	const sampled = 7
	interleave(b, shapes, func(sh shape) {
		permits := make(chan struct{}, sh.kilobytes)
		w := b.stageBehind(ours, func(modelURL string) string { return b.valve(modelURL, permits) }).open()
		defer close(permits)
		sent := 0
		sendUpTo := func(n int) {
			w.timed(func() {
				for ; sent < n; sent++ {
					permits <- struct{}{}
				}
			}, shows(mark(n)))
		}
		w.enter(w.task(standin.Reply{Text: sh.text(), Chunk: kilobyte, Hold: make(chan struct{})}).prompt, shows("Running"))
		for i, from := range []int{1, sh.kilobytes - sampled} {
			column := []string{"first", "last"}[i]
			sendUpTo(from)
			w.settle()
			for range sampled {
				used := w.meter(cpuMS)
				sendUpTo(sent + 1)
				pause()
				figure{featureTable, "CPU for a kilobyte of " + sh.name, "ms", under(2)}.record(column, used().own)
			}
		}
		w.quit()
	})
}

// valve stands in front of the model, and lets each marked piece of a stream through for a permit.
func (b *bench) valve(modelURL string, permits <-chan struct{}) string {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(modelURL)))
	proxy.ErrorLog = log.New(io.Discard, "", 0) // Every stream here ends by being cut.
	proxy.ModifyResponse = func(r *http.Response) error {
		r.Body = &valvedBody{Closer: r.Body, lines: bufio.NewReader(r.Body), permits: permits}
		return nil
	}
	server := httptest.NewServer(proxy)
	b.later(server.Close)
	return server.URL
}

type valvedBody struct {
	io.Closer
	lines   *bufio.Reader
	permits <-chan struct{}
	rest    string
}

func (v *valvedBody) Read(p []byte) (n int, err error) {
	if v.rest == "" {
		v.rest, err = v.lines.ReadString('\n')
		if v.rest == "" {
			return 0, err
		}
		if strings.Contains(v.rest, markStart) {
			<-v.permits
		}
	}
	n = copy(p, v.rest)
	v.rest = v.rest[n:]
	return n, nil
}
