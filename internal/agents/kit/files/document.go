package files

import (
	"cmp"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
)

// A Document is a Markdown file, apart from its front matter.
type Document struct {
	Body string
	// Plain says that it begins with its front matter, with no byte order mark before that.
	Plain bool

	fields map[string]string // Each entry of the front matter, as it is written.
}

// parse keeps the entries of the front matter apart, since people write ones that are not YAML, such as "hint: [a] [b]".
func parse(raw string) Document {
	text := chat.Normalize(strings.TrimPrefix(raw, "\ufeff"))
	doc := Document{Body: strings.TrimSpace(text), fields: map[string]string{}}
	first, rest, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n")
	matter, body, closed := strings.Cut("\n"+rest, "\n---")
	if strings.TrimSpace(first) != "---" || !closed {
		return doc
	}
	var key string
	for line := range strings.Lines(matter) {
		name, value, found := strings.Cut(line, ":")
		isKey := found && name != "" && name[0] != '-' && !strings.ContainsAny(name, " \t#")
		if isKey { // Any other line continues the entry above it.
			key, line = strings.ToLower(name), value
		}
		doc.fields[key] += line
	}
	if key != "" || strings.TrimSpace(matter) == "" { // Otherwise the dashes were two horizontal rules around a paragraph.
		doc.Body, doc.Plain = strings.TrimSpace(body), strings.HasPrefix(raw, "---")
	}
	return doc
}

func decode[T any](field string) (value T, ok bool) {
	var entry struct{ Value T }
	err := yaml.Unmarshal([]byte("value: "+field), &entry)
	return entry.Value, err == nil
}

func (d Document) text(key string) string {
	field, found := d.fields[key]
	if !found {
		return ""
	}
	if text, ok := decode[string](field); ok {
		field = text
	}
	return strings.Join(strings.Fields(field), " ")
}

// list takes a YAML list, or one text with the given separator.
func (d Document) list(key, separator string) []string {
	if _, found := d.fields[key]; !found {
		return nil
	}
	if items, ok := decode[[]string](d.fields[key]); ok {
		return items
	}
	return strings.Split(d.text(key), separator)
}

// Instructions returns the document as a piece.
func (d Document) Instructions(path string) kit.Piece {
	return kit.Piece{Kind: kit.KindInstructions, Name: filepath.Base(path), Path: path, Text: d.Body, Scope: d.list("paths", ", ")}
}

// runnable returns the document as a skill or a command.
func (d Document) runnable(kind kit.Kind, name, path string) kit.Piece {
	const longest = 1000 // A CLI may refuse a longer description.
	firstLine, _, _ := strings.Cut(d.Body, "\n")
	folder := filepath.Dir(path)
	return kit.Piece{
		Kind: kind, Name: strings.Join(strings.Fields(name), "-"), Path: path,
		Text:        strings.NewReplacer("${CLAUDE_SKILL_DIR}", folder, "${SKILL_DIR}", folder).Replace(d.Body),
		Description: chat.Head(cmp.Or(d.text("description"), strings.TrimLeft(firstLine, "# "), name), longest),
		Hint:        d.text("argument-hint"),
		Arguments:   d.list("arguments", " "),
		UserOnly:    strings.EqualFold(d.text("disable-model-invocation"), "true"),
		ModelOnly:   strings.EqualFold(d.text("user-invocable"), "false"),
	}
}
