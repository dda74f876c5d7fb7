package mcp

import (
	"encoding/json"
	"fmt"
	"testing"

	"tasuki/internal/chat"
)

func TestAFormIsAskedAndAnswered(t *testing.T) {
	form := Form{Server: "shop", Message: "Order?", Schema: []byte(`{"required":["size","count"],"properties":{
		"size":{"type":"string","oneOf":[{"const":"s","title":"Small"},{"const":"l","title":"Large"}]},
		"count":{"type":"integer","title":"Count","description":"How many"},
		"extras":{"type":"array","items":{"enum":["lid","straw"]}},
		"gift":{"type":"boolean","default":false},
		"note":{"type":"string"}}}`)}
	const asked = `[{shop: Order?
size [{Small } {Large }] false false} {Count: How many [] false false} {extras (optional) [{lid } {straw }] true false} ` +
		`{gift (optional) [{Yes } {No }] false false} {note (optional) [] false false}]`
	if got := fmt.Sprint(form.Request().Questions); got != asked {
		t.Errorf("got the questions %s", got)
	}
	large, yes := chat.Reply{Labels: []string{"Large"}}, chat.Reply{Labels: []string{"Yes"}}
	const declined = `{"action":"decline"}`
	for i, c := range []struct {
		form    Form
		replies []chat.Reply
		want    string
		noted   bool
	}{
		{form, []chat.Reply{large, {Text: " ３ "}}, `{"action":"accept","content":{"count":3,"gift":false,"size":"l"}}`, false},
		{form, []chat.Reply{{Text: "small"}, {Text: "1"}, {Labels: []string{"lid", "straw"}}, yes, {Text: `"7"`}},
			`{"action":"accept","content":{"count":1,"extras":["lid","straw"],"gift":true,"note":"\"7\"","size":"s"}}`, false},
		{form, []chat.Reply{large, {Text: "1.5"}}, declined, true},
		{form, []chat.Reply{{Text: "huge"}, {Text: "1"}}, declined, true},
		{form, []chat.Reply{large}, declined, true},
		{form, nil, declined, false},
		{Form{}, []chat.Reply{yes}, `{"action":"accept","content":{}}`, false},
		{Form{}, []chat.Reply{{Labels: []string{"No"}}}, declined, false},
	} {
		result, note := c.form.Result(chat.Answer{Allow: c.replies != nil, Replies: c.replies})
		if got, err := json.Marshal(result); string(got) != c.want || (note != "") != c.noted {
			t.Errorf("%d: got %s, %q, %v, want %s", i, got, note, err, c.want)
		}
	}
}
