package composer

import "strings"

// A Mode is what vim keys do.
type Mode int

// The modes.
const (
	Insert Mode = iota
	Normal
	Visual
	VisualLines
)

// A Vim edits a Model by vim's commands. In insert mode, its owner types into the Model directly.
type Vim struct {
	// Above and Below are called for a step past the first or the last line.
	Above, Below func()

	m       *Model
	mode    Mode
	pending []string // The keys of a command that is not whole yet.
	anchor  int      // The end of a visual mode's selection that the cursor is not at.
	// A run of j and k keeps to a column, counted in characters. It holds for as long as the cursor is at the offset columnAt.
	column, columnAt int

	register   fragment
	linewise   bool     // The register holds whole lines, without the last line break.
	lastFind   command  // The keys ; and , repeat it.
	lastChange command  // The key . repeats it.
	typed      fragment // What was typed in the insert mode that lastChange began.

	// These are from when insert mode began: the command that began it, the cursor, and the length of the text.
	insertBy               command
	insertAt, lengthBefore int
}

// NewVim returns vim keys for a Model, in insert mode.
func NewVim(m *Model) *Vim {
	v := &Vim{m: m, Above: func() {}, Below: func() {}, columnAt: -1}
	v.Reset()
	return v
}

// Mode returns the mode.
func (v *Vim) Mode() Mode { return v.mode }

// Pending returns the keys of the command that is being typed.
func (v *Vim) Pending() string { return strings.Join(v.pending, "") }

// Reset goes to insert mode, as for a new message.
func (v *Vim) Reset() {
	v.Release()
	v.beginChange()
	v.insert(command{}, v.m.cursor)
}

// Release leaves the Model as it is without vim keys.
func (v *Vim) Release() {
	v.pending, v.m.selected = nil, span{}
	v.m.history.endGroup()
}

// Escape drops the command that is being typed, or else goes to normal mode.
func (v *Vim) Escape() {
	switch {
	case v.pending != nil:
		v.pending = nil
	case v.mode == Insert:
		v.endInsert()
	default:
		v.mode = Normal
	}
	v.Settle()
}

// Key takes one character outside insert mode.
func (v *Vim) Key(key string) {
	v.Settle()
	v.pending = append(v.pending, key)
	c, whole := parse(v.pending, v.mode != Normal)
	if !whole {
		return
	}
	v.pending = nil
	if v.mode == Normal {
		v.run(c)
	} else {
		v.runVisual(c)
	}
	v.Settle()
}

// Settle keeps the cursor on a character outside insert mode, and marks the selection. Call it after anything else has moved it.
func (v *Vim) Settle() {
	m := v.m
	if v.mode != Insert && m.cursor == m.lineEnd(m.cursor) && !m.emptyLine(m.cursor) {
		m.move(m.before(m.cursor))
	}
	m.selected = span{}
	if v.mode == Visual || v.mode == VisualLines {
		m.selected = v.selection().span
	}
}

// shorthands are the commands that stand for an operator and a motion.
var shorthands = map[string]struct{ operator, name string }{
	"x": {"d", "l"}, "X": {"d", "h"}, "D": {"d", "$"}, "C": {"c", "$"}, "s": {"c", "l"}, "S": {"c", "c"}, "Y": {"y", "y"},
}

func (v *Vim) run(c command) {
	m := v.m
	if long, isShorthand := shorthands[c.name]; isShorthand && c.operator == "" {
		c.operator, c.name = long.operator, long.name
	}
	switch {
	case c.operator != "" || isOneOf(c.name, "iaIAoOpPrJ~"):
		v.change(c)
	case c.name == "v":
		v.mode, v.anchor = Visual, m.cursor
	case c.name == "V":
		v.mode, v.anchor = VisualLines, m.cursor
	case c.name == "u":
		for range c.times() {
			m.Undo()
		}
	case c.name == ".":
		v.repeat(c.count)
	case c.name == "k" && m.lineStart(m.cursor) == 0:
		v.Above()
	case c.name == "j" && m.lineEnd(m.cursor) == len(m.text):
		v.Below()
	default:
		v.moveBy(c)
	}
}

func (v *Vim) moveBy(c command) {
	to, _, found := v.motion(c)
	if found {
		v.m.move(to)
	}
}

// beginChange makes all that follows, an insert too, one step of Undo.
func (v *Vim) beginChange() {
	v.m.lastStep = other
	v.m.history.beginGroup()
}

func (v *Vim) change(c command) {
	rev := v.m.rev
	v.beginChange()
	if c.operator == "" {
		v.edit(c)
	} else {
		target, found := v.target(c)
		if found {
			v.operate(c, target)
		}
	}
	if v.mode != Insert {
		v.m.history.endGroup()
	}
	if v.m.rev != rev {
		v.lastChange = c
	}
}

func (v *Vim) repeat(count int) {
	c, typed := v.lastChange, v.typed
	if count > 0 {
		c.count = count
	}
	v.change(c)
	if v.mode == Insert {
		v.m.replace(v.m.cursor, v.m.cursor, typed, other)
		v.endInsert()
	}
}

func (v *Vim) insert(by command, at int) {
	v.m.move(at)
	v.mode, v.insertBy, v.insertAt, v.lengthBefore = Insert, by, at, len(v.m.text)
}

// endInsert keeps what was typed for a repeat, if the cursor has stayed at its end.
func (v *Vim) endInsert() {
	m, by, typed := v.m, v.insertBy, fragment{}
	if added := len(m.text) - v.lengthBefore; added > 0 && m.cursor == v.insertAt+added {
		typed = m.slice(v.insertAt, m.cursor)
	}
	if by.name != "" {
		v.lastChange, v.typed = by, typed
	}
	if isOneOf(by.name, "oO") {
		typed = lineBreak.plus(typed)
	}
	if by.operator == "" { // A count repeats the text, as in 3i.
		m.replace(m.cursor, m.cursor, typed.repeated(by.times()-1), other)
	}
	m.history.endGroup()
	v.mode = Normal
	m.move(max(m.before(m.cursor), m.lineStart(m.cursor)))
}

func (v *Vim) selection() target {
	m := v.m
	v.anchor = m.glyphAt(min(v.anchor, len(m.text))).start // The text may have changed by other means.
	from, to := min(v.anchor, m.cursor), max(v.anchor, m.cursor)
	if v.mode == VisualLines {
		return m.lines(from, to)
	}
	return target{span: span{from, m.after(to)}}
}

// visualOperators has the operator that each key stands for in a visual mode.
var visualOperators = map[string]string{"d": "d", "x": "d", "c": "c", "s": "c", "y": "y", "<": "<", ">": ">", "~": "~", "u": "u", "U": "U", "p": "p", "P": "p"}

func (v *Vim) runVisual(c command) {
	m := v.m
	keysMode, isModeKey := map[string]Mode{"v": Visual, "V": VisualLines}[c.name]
	switch operator := visualOperators[c.name]; {
	case operator != "":
		selected := v.selection()
		v.mode = Normal
		v.beginChange()
		v.operate(command{operator: operator}, selected)
		if v.mode != Insert {
			m.history.endGroup()
		}
	case isModeKey && keysMode == v.mode:
		v.mode = Normal
	case isModeKey:
		v.mode = keysMode
	case c.name == "o":
		v.anchor, m.cursor = m.cursor, v.anchor
	case isOneOf(c.name, "ia"):
		if object, found := v.object(c); found && object.to > object.from {
			v.anchor = object.from
			m.move(m.before(object.to))
		}
	default:
		v.moveBy(c)
	}
}
