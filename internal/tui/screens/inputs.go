package screens

import (
	"context"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
)

// maxSearched is how much of one earlier input a search looks through.
const maxSearched = 64 << 10

// An earlierInput is a message or a draft.
type earlierInput struct {
	segments []chat.Segment
	row      string // What the list shows.
	folded   string // What a query is looked for in.
}

// SearchInputs lists earlier input that holds the query, in its pastes too.
func SearchInputs(c *Chat) {
	read := func(context.Context) (inputs []earlierInput, err error) {
		stored, err := c.Manager.Inputs()
		for _, segments := range stored {
			folded := cells.Fold(chat.Head(chat.Flatten(segments), maxSearched))
			inputs = append(inputs, earlierInput{segments: segments, row: format.Message(segments), folded: folded})
		}
		return inputs, err
	}
	fetch(c, read, func(inputs []earlierInput) {
		d := &dialog.Dialog{
			Title: i18n.InputsTitle.String(), Tall: true, Items: inputItems(c, inputs, ""), Empty: i18n.NothingFound.String(),
			Field: composer.New(), Placeholder: i18n.TypeToSearch.String(),
		}
		d.OnChange = func(query string) { d.ResetItems(inputItems(c, inputs, cells.Fold(query))) }
		c.Dialogs.Open(d)
	})
}

func inputItems(c *Chat, inputs []earlierInput, query string) (items []dialog.Item) {
	for _, input := range inputs {
		if strings.Contains(input.folded, query) {
			items = append(items, c.Dialogs.Choice("", input.row, func() {
				c.Draft.Clear()
				c.Draft.Replace(input.segments)
			}))
		}
	}
	return items
}
