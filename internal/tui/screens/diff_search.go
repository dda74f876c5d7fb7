package screens

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
)

// search goes to the first match as the query is typed, and Esc goes back.
func (r *reviewScreen) search() {
	path, start := r.file().Path, r.body.Cursor()
	d := &dialog.Dialog{Title: i18n.ReviewSearch.String(), Field: composer.New(), Placeholder: i18n.TypeToSearch.String()}
	d.OnChange = func(query string) {
		// The changes may have been read again since the search began.
		sameFile := start.File < len(r.files) && r.files[start.File].Path == path
		if sameFile && start.At < len(r.files[start.File].Diff) {
			r.body.Go(start)
		}
		r.body.SetQuery(query)
		d.Note = ""
		found := r.body.Find(1, true)
		if !found && query != "" {
			d.Note = i18n.NothingFound.String()
		}
	}
	d.OnClose = func() { d.OnChange("") }
	d.OnSubmit = func(string) { r.chat.Dialogs.Close(d) }
	d.Actions = []dialog.Action{
		{Name: keymap.Next, Hint: i18n.HintLater, Run: func() { r.find(1) }},
		{Name: keymap.Previous, Hint: i18n.HintEarlier, Run: func() { r.find(-1) }},
	}
	r.openOverlay(d)
}

func (r *reviewScreen) find(direction int) {
	found := r.body.Find(direction, false)
	if !found && r.body.HasQuery() {
		r.chat.Flash.Say(i18n.NothingFound.String())
	}
}

func (r *reviewScreen) listFiles() {
	d := &dialog.Dialog{
		Title: i18n.ReviewFiles.String(), Tall: true, Empty: i18n.NothingFound.String(),
		Field: composer.New(), Placeholder: i18n.TypeToSearch.String(),
	}
	all, names := make([]dialog.Item, len(r.files)), make([]string, len(r.files))
	for i, file := range r.files {
		names[i] = cells.Fold(file.Path)
		all[i] = r.chat.Dialogs.Choice(file.Path, cells.Line(file.Path), func() { r.goToFile(file.Path) })
		all[i].Detail, all[i].RightText = "  "+r.body.Counts(i), r.note(file)
	}
	d.OnChange = func(query string) {
		var items []dialog.Item
		words := strings.Fields(cells.Fold(query))
		for i, name := range names {
			if containsAll(name, words) {
				items = append(items, all[i])
			}
		}
		d.ResetItems(items)
	}
	d.Items = all
	d.Select(r.file().Path)
	r.chat.Dialogs.Open(d)
}

func containsAll(text string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// goToFile takes a path, since the files may have been read again while they were listed.
func (r *reviewScreen) goToFile(path string) {
	if i := slices.IndexFunc(r.files, func(file chat.FileDiff) bool { return file.Path == path }); i >= 0 {
		r.body.GoToFile(i)
	}
}
