package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// A delimiter is a run of stars or underscores, with what stands around it.
//
// Agents write paths, globs and formulas outside code spans, where CommonMark would eat their
// stars: src/**/*.go, 2*3*4, __init__.py. So emphasis has to open at the start of a word
// and close at the end of one. In doubt the marks show, which loses nothing.
type delimiter struct {
	mark   byte
	length int
	before []byte // the rest of the line, on each side
	after  []byte
}

func parseEmphasis(block text.Reader, _ int, processor parser.DelimiterProcessor, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	source := block.Source()[:segment.Start]
	d := delimiterAt(source[bytes.LastIndexByte(source, '\n')+1:], line)
	node := parser.NewDelimiter(d.opens(), d.closes(), d.length, d.mark, processor)
	node.Value = text.NewSingleLineValueFromSegment(segment.WithStop(segment.Start+d.length), block.Decoder())
	block.Advance(d.length)
	pc.PushDelimiter(node)
	return node
}

func delimiterAt(before, rest []byte) delimiter {
	after := bytes.TrimLeft(rest, string(rest[0]))
	return delimiter{mark: rest[0], length: len(rest) - len(after), before: before, after: after}
}

// neighbours returns the characters on each side. The end of the line counts as a space.
func (d delimiter) neighbours() (last, next rune) {
	last, next = ' ', ' '
	if len(d.before) > 0 {
		last, _ = utf8.DecodeLastRune(d.before)
	}
	if len(d.after) > 0 {
		next, _ = utf8.DecodeRune(d.after)
	}
	return last, next
}

func (d delimiter) bold() bool { return d.mark == '*' && d.length > 1 }

func (d delimiter) opens() bool {
	last, next := d.neighbours()
	switch {
	case unicode.IsSpace(next) || !d.startsWord(last, next) || d.unpacks():
		return false
	case d.mark == '_' && d.length > 1: // __init__ is a name, and __two words__ are bold.
		word, _, _ := bytes.Cut(d.after, []byte(" "))
		return !bytes.Contains(word, []byte("__"))
	case !d.bold(): // *.go, *_test.go and *) are not the start of anything.
		return !isSeparator(next) && !strings.ContainsRune("._,)]}{=", next)
	case isSeparator(next) || next == '.': // **/etc/hosts** is bold, and **/build/** is a glob.
		at := bytes.IndexByte(d.after, '*')
		if at < 0 {
			return false
		}
		closer := delimiterAt(d.after[:at], d.after[at:])
		inside, outside := closer.neighbours()
		return closer.length == d.length && closer.closes() && !isSeparator(inside) && !isSeparator(outside)
	default:
		return true
	}
}

// unpacks reports whether the stars are those of *args or **kwargs, which no rule of punctuation tells from emphasis.
func (d delimiter) unpacks() bool {
	name := d.after[:len(d.after)-len(bytes.TrimLeftFunc(d.after, unicode.IsLower))]
	known := d.length == 1 && slices.Contains([]string{"args", "argv", "varargs"}, string(name)) ||
		d.length == 2 && slices.Contains([]string{"kwargs", "kwds", "kw"}, string(name))
	return d.mark == '*' && known && !bytes.HasPrefix(d.after[len(name):], []byte("*"))
}

func (d delimiter) startsWord(last, next rune) bool {
	switch {
	case unicode.IsSpace(last) || strings.ContainsRune(`"'~|>`, last):
		return true
	case last == '*' || last == '_': // One kind may open inside the other, as in **_both_**.
		word := d.before[bytes.LastIndexAny(d.before, " \t(")+1:]
		return string(word) == "**" || string(word) == "_"
	case unicode.In(last, unicode.Ps, unicode.Pi) || last > unicode.MaxASCII && unicode.In(last, unicode.P, unicode.So):
		return last != '{'
	case !d.bold():
		return false
	case last == '/': // as in **yes**/**no**
		return bytes.HasSuffix(d.before, []byte("**/")) && unicode.IsLetter(next)
	default: // Japanese has no spaces to show where a word starts: これは**「重要」**です.
		return unspaced(last) || unspaced(next) || strings.ContainsRune(":-,;", last) && unicode.IsLetter(next)
	}
}

func (d delimiter) closes() bool {
	last, next := d.neighbours()
	switch {
	case unicode.IsSpace(last), d.unpacks(), next == '.' && len(d.after) > 1 && isWordByte(d.after[1]): // as in *.go
		return false
	case d.bold(): // x**2 and 2**(n-1) are powers.
		power := last < utf8.RuneSelf && isWordByte(byte(last)) && (next == '(' || next >= '0' && next <= '9')
		return !power && (!isSeparator(last) || !isSeparator(next))
	case d.mark == '_' && d.length > 1 && bytes.Contains(d.before[bytes.LastIndexByte(d.before, ' ')+1:], []byte("__")):
		return false
	case isSeparator(last) || last == '^' || last == '_':
		return false
	default:
		return unicode.IsSpace(next) || strings.ContainsRune(`.,:;!?)]"'_~|<-`, next) || bytes.HasPrefix(d.after, []byte("**")) ||
			next > unicode.MaxASCII && unicode.IsPunct(next)
	}
}

// isSeparator reports whether r parts the folders of a path.
func isSeparator(r rune) bool { return r == '/' || r == '\\' || r == rune(maskOf('\\')) }

func isWordByte(c byte) bool {
	return c == '_' || c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
}

// unspaced reports whether r is a letter or a mark of Chinese, Japanese or Korean.
func unspaced(r rune) bool {
	return r >= '、' && r <= 'ヿ' || r >= '！' && r <= 'ﾟ' || unicode.In(r, unicode.Han, unicode.Hangul)
}
