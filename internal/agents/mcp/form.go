// Package mcp is the little of the Model Context Protocol that tasuki speaks
// itself: a server's questions, and the prompts of one that a CLI does not offer.
package mcp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/width"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A Form is a server's question, which the protocol calls an elicitation. With no fields it asks yes or no.
type Form struct {
	Server, Message string
	URL             string // The page that the user is to open, if there is one.
	Schema          json.RawMessage
}

// An Action is what the user has done with a form.
type Action string

// The actions.
const (
	Accept  Action = "accept"
	Decline Action = "decline"
	Cancel  Action = "cancel"
)

// A Result answers a form.
type Result struct {
	Action  Action                     `json:"action"`
	Content map[string]json.RawMessage `json:"content,omitzero"`
}

type field struct {
	name     string
	schema   gjson.Result
	required bool
	labels   []string
	values   []string // The JSON value of each label.
}

// fields returns the form's fields, in the server's order.
func (f Form) fields() (fields []field) {
	schema := gjson.ParseBytes(f.Schema)
	schema.Get("properties").ForEach(func(name, property gjson.Result) bool {
		fd := field{name: name.Str, schema: property}
		fd.required = slices.ContainsFunc(schema.Get("required").Array(), func(r gjson.Result) bool { return r.Str == name.Str })
		choices := property
		if fd.is("array") {
			choices = property.Get("items")
		}
		for i, value := range choices.Get("enum").Array() {
			fd.offer(cmp.Or(choices.Get("enumNames."+strconv.Itoa(i)).Str, value.String()), value.Raw)
		}
		for _, choice := range slices.Concat(choices.Get("oneOf").Array(), choices.Get("anyOf").Array()) {
			if value := choice.Get("const"); value.Exists() {
				fd.offer(cmp.Or(choice.Get("title").Str, value.String()), value.Raw)
			}
		}
		if fd.is("boolean") {
			fd.offerYesAndNo()
		}
		fields = append(fields, fd)
		return true
	})
	return fields
}

func (fd *field) is(kind string) bool { return fd.schema.Get("type").Str == kind }

func (fd *field) offer(label, value string) {
	fd.labels, fd.values = append(fd.labels, label), append(fd.values, value)
}

func (fd *field) offerYesAndNo() {
	fd.offer(i18n.MCPYes.String(), "true")
	fd.offer(i18n.MCPNo.String(), "false")
}

// confirmation is the one field of a form that has none of its own.
func confirmation() []field {
	fd := field{required: true}
	fd.offerYesAndNo()
	return []field{fd}
}

// Request returns the form as a question for each field.
func (f Form) Request() chat.Request {
	fields := f.fields()
	if len(fields) == 0 {
		fields = confirmation()
	}
	request := chat.Request{Kind: chat.RequestQuestion}
	for i, fd := range fields {
		label := cmp.Or(fd.schema.Get("title").Str, fd.name)
		if about := fd.schema.Get("description").Str; about != "" {
			label += ": " + about
		}
		if !fd.required {
			label += " " + i18n.MCPOptional.String()
		}
		if i == 0 {
			label = strings.TrimSpace(f.Server+": "+f.Message+" "+f.URL) + "\n" + label
		}
		question := chat.Question{Text: strings.TrimSpace(label), Multiple: fd.is("array"), Secret: fd.schema.Get("format").Str == "password"}
		for _, choice := range fd.labels {
			question.Options = append(question.Options, chat.Option{Label: choice})
		}
		request.Questions = append(request.Questions, question)
	}
	return request
}

// Result turns the answer to Request into the server's. If a reply does not fit its field, the form is
// declined, and note says so for the user.
func (f Form) Result(answer chat.Answer) (result Result, note string) {
	fields := f.fields()
	replies := append(slices.Clone(answer.Replies), make([]chat.Reply, len(fields)+1)...) // A missing reply is an empty one.
	result = Result{Action: Accept, Content: map[string]json.RawMessage{}}
	if len(fields) == 0 {
		value, _ := confirmation()[0].value(replies[0])
		answer.Allow = answer.Allow && value == "true"
	}
	if !answer.Allow {
		return Result{Action: Decline}, ""
	}
	for i, fd := range fields {
		value, fits := fd.value(replies[i])
		if !fits {
			return Result{Action: Decline}, i18n.MCPBadAnswer.F(fd.name, f.Server)
		}
		if value != "" {
			result.Content[fd.name] = json.RawMessage(value)
		}
	}
	return result, ""
}

// value returns a reply as JSON, or "" for none.
func (fd *field) value(reply chat.Reply) (value string, fits bool) {
	reply.Text = strings.TrimSpace(reply.Text)
	var values []string
	for _, said := range reply.Parts() {
		number := width.Narrow.String(said) // Digits may be typed at full width.
		switch at := slices.IndexFunc(fd.labels, func(label string) bool { return strings.EqualFold(label, said) }); {
		case at >= 0:
			values = append(values, fd.values[at])
		case len(fd.labels) > 0 && len(values) > 0: // Words that are typed beside a choice are dropped.
		case len(fd.labels) > 0:
			return "", false
		case fd.is("integer"), fd.is("number"):
			isNumber := gjson.Valid(number) && gjson.Parse(number).Type == gjson.Number
			if !isNumber || fd.is("integer") && strings.ContainsAny(number, ".eE") {
				return "", false
			}
			values = append(values, number)
		default:
			text, _ := json.Marshal(said) // A string always encodes.
			values = append(values, string(text))
		}
	}
	switch {
	case len(values) == 0:
		value = fd.schema.Get("default").Raw
		return value, value != "" || !fd.required
	case fd.is("array"):
		return "[" + strings.Join(values, ",") + "]", true
	default:
		return values[0], true
	}
}
