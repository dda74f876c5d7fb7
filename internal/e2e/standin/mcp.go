package standin

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
)

// MCPFlag is the first argument with which a program that calls RunIfMCP is an MCP server.
const MCPFlag = "--stand-in-mcp"

// MCPSecret is the variable, and over HTTP the header, whose value the server's results quote.
const MCPSecret = "SECRET"

// RunIfMCP does not return if the program has been started as an MCP server. Its
// tool "lookup" gives its arguments back, "form" and "confirm" give back what the
// user answers to a question of the server's, and its prompt "greet" takes "who".
func RunIfMCP() {
	if len(os.Args) < 2 || os.Args[1] != MCPFlag {
		return
	}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	elicit := func(params object) string {
		_ = out.Encode(object{"jsonrpc": "2.0", "id": "question", "method": "elicitation/create", "params": params})
		for {
			var answer mcpMessage
			err := in.Decode(&answer)
			if err != nil || answer.Method == "" {
				return encode(answer.Result)
			}
		}
	}
	for {
		var m mcpMessage
		if err := in.Decode(&m); err != nil {
			os.Exit(0)
		}
		if m.ID != nil {
			_ = out.Encode(m.answer(os.Getenv(MCPSecret), elicit)) // A client that has left ends the input.
		}
	}
}

// serveMCP is the same server over HTTP, at /mcp, where it asks nothing.
func serveMCP(w http.ResponseWriter, r *http.Request) {
	var m mcpMessage
	_, err := readJSON(r, &m)
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case m.ID == nil:
		w.WriteHeader(http.StatusAccepted)
	default:
		writeJSON(w, http.StatusOK, m.answer(r.Header.Get(MCPSecret), func(object) string { return "" }))
	}
}

type mcpMessage struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name, ProtocolVersion string
		Arguments             object
	}
	Result object
}

func (m mcpMessage) answer(secret string, elicit func(params object) string) object {
	var result object
	switch m.Method {
	case "initialize":
		result = object{
			"protocolVersion": m.Params.ProtocolVersion, "serverInfo": object{"name": "stand-in", "version": "1"},
			"capabilities": object{"tools": object{}, "prompts": object{}},
		}
	case "tools/list":
		var tools []object
		for _, name := range []string{"lookup", "form", "confirm"} {
			tools = append(tools, object{"name": name, "description": "A stand-in.", "inputSchema": object{"type": "object", "properties": object{}}})
		}
		result = object{"tools": tools}
	case "tools/call":
		result = object{"content": []object{{"type": "text", "text": m.call(secret, elicit)}}}
	case "prompts/list":
		result = object{"prompts": []object{{"name": "greet", "description": "Greets.", "arguments": []object{{"name": "who", "required": true}}}}}
	case "prompts/get":
		text := object{"type": "text", "text": "Greet " + encode(m.Params.Arguments["who"]) + " warmly."}
		result = object{"messages": []object{{"role": "user", "content": text}}}
	default:
		return object{"jsonrpc": "2.0", "id": m.ID, "error": object{"code": -32601, "message": "method not found"}}
	}
	return object{"jsonrpc": "2.0", "id": m.ID, "result": result}
}

func (m mcpMessage) call(secret string, elicit func(params object) string) string {
	switch m.Params.Name {
	case "form":
		return elicit(object{"message": "Which paint?", "requestedSchema": object{"type": "object", "required": []string{"colour"}, "properties": object{
			"colour": object{"type": "string", "title": "Colour", "enum": []string{"red", "blue"}},
			"gloss":  object{"type": "boolean"},
			"tins":   object{"type": "integer", "description": "How many"},
		}}})
	case "confirm":
		return elicit(object{"message": "Go ahead?", "requestedSchema": object{"type": "object", "properties": object{}}})
	default:
		return "Looked up " + encode(m.Params.Arguments) + " with " + cmp.Or(secret, "no secret") + "."
	}
}
