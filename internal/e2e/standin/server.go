package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Server is a running stand-in.
type Server struct {
	URL    string    // It is http://127.0.0.1:PORT.
	Resets time.Time // The quota and the usage limit end then.

	http   *httptest.Server
	script Script
	ids    atomic.Int64

	shortQuota   atomic.Int64
	requirements atomic.Value

	mu       sync.Mutex
	requests []Request
	chained  map[string]toolCall
}

// Start serves a script in every dialect.
func Start(script Script) *Server {
	s := &Server{Resets: time.Now().Add(2 * time.Hour).Truncate(time.Second), script: script, chained: map[string]toolCall{}}
	mux := http.NewServeMux()
	s.routeAnthropic(mux)
	mux.HandleFunc("POST /v1/responses", s.serveCodex)
	mux.HandleFunc("GET /grok/v1/models", serveGrokModels)
	mux.HandleFunc("POST /grok/v1/responses", s.serveGrok)
	mux.Handle("POST /v1/chat/completions", completions{s, "opencode", opencodeCall})
	mux.Handle("POST /qwen/v1/chat/completions", completions{s, "qwen", qwenCall})
	mux.Handle("POST /copilot/v1/chat/completions", completions{s, "copilot", copilotCall})
	mux.HandleFunc("POST /v1beta/models/{call}", s.serveGemini)
	s.routeQuota(mux)
	mux.HandleFunc("POST /mcp", serveMCP)
	s.http = httptest.NewServer(withTunnel(mux))
	s.URL = s.http.URL
	return s
}

// withTunnel serves a CLI that reaches even the stand-in through its proxy, which is the stand-in too. No other host is reached.
func withTunnel(mux http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		self := r.Context().Value(http.LocalAddrContextKey).(net.Addr).String()
		if r.Method != http.MethodConnect || r.Host != self {
			mux.ServeHTTP(w, r)
			return
		}
		inner, err := net.Dial("tcp", self)
		if err != nil {
			return
		}
		defer inner.Close()
		outer, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer outer.Close()
		fmt.Fprint(outer, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			defer inner.Close()
			_, _ = io.Copy(inner, outer)
		}()
		_, _ = io.Copy(outer, inner)
	}
}

// Close cuts open streams and stops the server.
func (s *Server) Close() {
	s.http.Listener.Close()
	s.http.CloseClientConnections()
	s.http.Close()
}

// Requests returns the requests that the script has had so far. A CLI's side calls,
// such as for a title or a summary, never reach it.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// runScript records a request, and returns the script's reply to it.
func (s *Server) runScript(request Request) Reply {
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	reply := s.script(request)
	reply.InputTokens = cmp.Or(reply.InputTokens, DefaultInputTokens)
	return reply
}

// id returns a name that no other message or call has, even from an earlier server.
func (s *Server) id(prefix string) string {
	return fmt.Sprintf("%s_%x_%d", prefix, time.Now().UnixMicro(), s.ids.Add(1))
}

// A toolCall is a Call, or a part of one, in a vendor's terms.
type toolCall struct {
	ID, Name string
	Input    any
}

// chain gives ids to the vendor's calls that make up one Call, and returns the first.
func (s *Server) chain(prefix string, calls ...toolCall) toolCall {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range calls {
		calls[i].ID = s.id(prefix)
		if i > 0 {
			s.chained[calls[i-1].ID] = calls[i]
		}
	}
	return calls[0]
}

// nextInChain returns the next call of a chain. The result of a call that has one
// is no part of Request.Results, and is answered without the script.
func (s *Server) nextInChain(id string) (toolCall, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next, found := s.chained[id]
	return next, found
}

// An object is JSON on its way out.
type object = map[string]any

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(value))
}

// readJSON decodes a request's body, and returns its text.
func readJSON(r *http.Request, into any) (text string, err error) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return "", err
	}
	return string(data), json.Unmarshal(data, into)
}

// sendEvent sends one server-sent event. Its name may be empty.
func sendEvent(w http.ResponseWriter, name string, data any) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name != "" {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", encode(data))
	_ = http.NewResponseController(w).Flush() // A client that has left ends the request's context.
}

// streamText sends Text piece by piece, and then honours Hold and BrokenStream.
// It does not return if the stream is cut or the client has left.
func (reply Reply) streamText(r *http.Request, send func(piece string)) {
	text := []rune(reply.Text)
	for piece := range slices.Chunk(text, max(cmp.Or(reply.Chunk, len(text)), 1)) {
		send(string(piece))
		await(r, time.After(reply.Pace))
	}
	if reply.Hold != nil {
		await(r, reply.Hold)
	}
	if reply.Fail == BrokenStream {
		panic(http.ErrAbortHandler)
	}
}

func await[T any](r *http.Request, event <-chan T) {
	select {
	case <-event:
	case <-r.Context().Done():
		panic(http.ErrAbortHandler)
	}
}

// failPlainly answers with a failure, as a status and a line of text. It reports whether there was one.
func failPlainly(w http.ResponseWriter, failure Failure) bool {
	refuse := func(status int, text string) { writeJSON(w, status, object{"error": text}) }
	switch failure {
	case Unauthorized:
		refuse(http.StatusUnauthorized, "Incorrect API key provided.")
	case UsageLimit:
		w.Header().Set("Retry-After", "0")
		refuse(http.StatusTooManyRequests, "You have used all of your quota.")
	case NoCredit:
		refuse(http.StatusForbidden, "You have run out of credits or need a Grok subscription.")
	case Forbidden:
		refuse(http.StatusForbidden, "Your team may not use this model.")
	case ServerError:
		refuse(http.StatusInternalServerError, "The server had an error.")
	case Overflow:
		refuse(http.StatusBadRequest, "This model's maximum prompt length is 500000 but the request contains 600000 tokens.")
	default:
		return false
	}
	return true
}
