package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
)

// A document is a TOML file with the mistakes found in it. It is an error that
// is put into words when shown, since the file itself may choose the language.
type document struct {
	path     string
	data     []byte
	root     *table
	mistakes []mistake
}

type mistake struct {
	line    int
	message func() string
}

func (d *document) err() error {
	if len(d.mistakes) == 0 {
		return nil
	}
	slices.SortStableFunc(d.mistakes, func(a, b mistake) int { return cmp.Compare(a.line, b.line) })
	return d
}

func (d *document) Error() string {
	lines := make([]string, len(d.mistakes))
	for i, m := range d.mistakes {
		lines[i] = fmt.Sprintf("%s:%d: %s", d.path, m.line, m.message())
	}
	return strings.Join(lines, "\n")
}

// line finds the first line that sets the key or a key below it, or else the inline table around it.
func (d *document) line(key []string) int {
	var (
		parser  unstable.Parser
		section []string
		around  = 1
	)
	for parser.Reset(d.data); parser.NextExpression(); {
		node, line := parser.Expression(), 0
		var path []string
		for parts := node.Key(); parts.Next(); {
			path, line = append(path, string(parts.Node().Data)), parser.Shape(parts.Node().Raw).Start.Line
		}
		if node.Kind == unstable.KeyValue {
			path = slices.Concat(section, path)
		} else {
			section = path
		}
		if shared := min(len(path), len(key)); slices.Equal(path[:shared], key[:shared]) {
			around = line
			if shared == len(key) {
				break
			}
		}
	}
	return around
}

// A table hands out the values of a TOML table by type, and notes what is wrong with them.
type table struct {
	doc    *document
	path   []string
	values map[string]any
	known  []string // The keys that have been looked up. Any other is a mistake.
}

func parseTOML(path string, data []byte) *table {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Bytes that are not text are replaced, and never an error.
	doc := &document{path: path, data: data}
	doc.root = &table{doc: doc}
	if err := toml.Unmarshal(data, &doc.root.values); err != nil {
		doc.root.values, doc.mistakes = nil, []mistake{doc.syntaxMistake(err)}
	}
	return doc.root
}

// syntaxMistake names a character outside ASCII itself, since the parser names only its first byte.
func (d *document) syntaxMistake(err error) mistake {
	line, column := 1, 1
	if located, is := errors.AsType[*toml.DecodeError](err); is {
		line, column = located.Position()
	}
	lines := bytes.Split(d.data, []byte("\n"))
	text := lines[min(line, len(lines))-1]
	if char, size := utf8.DecodeRune(text[min(column-1, len(text)):]); size > 1 {
		return mistake{line, func() string { return i18n.SettingsCharacter.F(char, char) }}
	}
	return mistake{line, func() string { return i18n.SettingsSyntax.F(strings.TrimPrefix(err.Error(), "toml: ")) }}
}

func (t *table) pathTo(key string) []string { return append(slices.Clip(t.path), key) }

func (t *table) dotted(key string) string { return strings.Join(t.pathTo(key), ".") }

func (t *table) keys() []string { return slices.Sorted(maps.Keys(t.values)) }

func (t *table) note(key string, message func() string) {
	t.doc.mistakes = append(t.doc.mistakes, mistake{t.doc.line(t.pathTo(key)), message})
}

func (t *table) fail(key string, text i18n.Text, args ...any) {
	t.note(key, func() string { return text.F(args...) })
}

func (t *table) mustBe(key string, kind func() string) {
	t.note(key, func() string {
		message := i18n.SettingsWrongType.F(t.dotted(key), kind())
		if t.belongsAtTop(key) {
			return i18n.SettingsOrMisplaced.F(message, key)
		}
		return message
	})
}

// belongsAtTop reports whether a key of this table names a setting of the top level, as one that was
// appended to the file does. It is for use in a message, by when all of the top level has been looked up.
func (t *table) belongsAtTop(key string) bool {
	return t != t.doc.root && slices.Contains(t.doc.root.known, key)
}

// reject notes a key that has no place in this table. The message is for one that has none at the top either.
func (t *table) reject(key string, message func() string) {
	t.note(key, func() string {
		if t.belongsAtTop(key) {
			return i18n.SettingsMoveUp.F(key, strings.Join(t.path, "."))
		}
		return message()
	})
}

// get returns the key's value, or the fallback if it has none or one of another kind.
func get[T any](t *table, key string, fallback T, kind func() string) T {
	t.known = append(t.known, key)
	value, set := t.values[key]
	if typed, right := value.(T); right {
		return typed
	}
	if set {
		t.mustBe(key, kind)
	}
	return fallback
}

func (t *table) text(key string) string { return get(t, key, "", i18n.SettingsText.String) }

func (t *table) table(key string) *table {
	return &table{doc: t.doc, path: t.pathTo(key), values: get[map[string]any](t, key, nil, i18n.SettingsTable.String)}
}

func (t *table) number(key string, fallback, least, most int) int {
	kind := func() string { return i18n.SettingsNumber.F(least, most) }
	n := get(t, key, int64(fallback), kind)
	if n < int64(least) || n > int64(most) {
		t.mustBe(key, kind)
		return fallback
	}
	return int(n)
}

// list returns nil only if the key has no list: an empty one unbinds an action.
func (t *table) list(key string) []string {
	items := get[[]any](t, key, nil, i18n.SettingsList.String)
	if items == nil {
		return nil
	}
	texts := make([]string, len(items))
	for i, item := range items {
		var isText bool
		texts[i], isText = item.(string)
		if !isText {
			t.mustBe(key, i18n.SettingsList.String)
			return nil
		}
	}
	return texts
}

// name returns which of the names the key holds, in any letter case and width, or "".
func (t *table) name(key string, names ...string) string {
	if value := t.text(key); value != "" {
		return t.match(key, value, names)
	}
	return ""
}

func (t *table) match(key, value string, names []string) string {
	if name := cells.Fold(value); slices.Contains(names, name) {
		return name
	}
	if nearest := Nearest(value, names); nearest != "" {
		t.fail(key, i18n.SettingsNearName, t.dotted(key), value, nearest, strings.Join(names, ", "))
	} else {
		t.fail(key, i18n.SettingsWrongName, t.dotted(key), value, strings.Join(names, ", "))
	}
	return ""
}

// rejectOthers notes each key that has not been looked up.
func (t *table) rejectOthers() {
	for _, key := range t.keys() {
		if slices.Contains(t.known, key) {
			continue
		}
		t.reject(key, func() string {
			if nearest := Nearest(key, t.known); nearest != "" {
				return i18n.SettingsNearKey.F(t.dotted(key), nearest)
			}
			return i18n.SettingsUnknownKey.F(t.dotted(key))
		})
	}
}

// rejectKeysOf notes and drops the keys that belong below another table's header, unless this table has them too.
func (t *table) rejectKeysOf(header string, keys ...string) {
	for _, key := range t.keys() {
		if slices.Contains(keys, key) && !slices.Contains(t.known, key) {
			t.fail(key, i18n.SettingsMoveDown, key, header)
			delete(t.values, key)
		}
	}
}
