package markdown

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

const maxLinkBytes = 2048

// inline styles the text in parent. Its line breaks stay line breaks.
func (t tree) inline(parent ast.Node, style theme.Style) string {
	var out strings.Builder
	t.spans(&out, parent, style, false)
	return out.String()
}

func (t tree) spans(out *strings.Builder, parent ast.Node, style theme.Style, inLink bool) {
	// Text is cleaned again, as an entity such as &#27; may have become a control.
	write := func(text string, style theme.Style) { out.WriteString(style.Paint(cells.Clean(unmask(text)))) }
	for n := range parent.Children() {
		switch n := n.(type) {
		case *ast.Text:
			write(n.Value.Value(t.bytes), style)
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			write(n.Value.Value(t.bytes), style.And(theme.Code))
		case *ast.RawHTML:
			if tag := n.Value.Str(t.bytes); strings.EqualFold(strings.TrimRight(tag, " />"), "<br") {
				out.WriteByte('\n')
			} else {
				write(tag, style)
			}
		case *ast.Emphasis:
			t.spans(out, n, with(style, theme.Italic), inLink)
		case *ast.Strong:
			t.spans(out, n, with(style, theme.Bold), inLink)
		case *gfm.Strikethrough:
			if strings.HasPrefix(t.source[max(n.Pos(), 0):], "~~") {
				t.spans(out, n, with(style, theme.Strike), inLink)
			} else { // A single tilde is a range or a home folder.
				write("~", style)
				t.spans(out, n, style, inLink)
				write("~", style)
			}
		case *ast.AutoLink:
			target, label := unmask(n.Destination.Value(t.bytes)), n.Label.Value(t.bytes)
			if !opensSafely(target) && strings.HasPrefix(t.source[max(n.Pos(), 0):], "<") && !strings.Contains(label, "@") {
				write("<"+label+">", style) // as in Vec<std::string>
			} else {
				out.WriteString(hyperlink(target, with(style, theme.Underline).Paint(cells.Clean(unmask(label))), inLink))
			}
		case *ast.Link:
			out.WriteString(t.link(n, unmask(n.Destination.Value(t.bytes)), style, inLink))
		case *ast.Image:
			out.WriteString(t.link(n, unmask(n.Destination.Value(t.bytes)), style, inLink))
		}
	}
}

// with adds a style once, however deep the emphasis nests.
func with(style, added theme.Style) theme.Style {
	if style != "" && style.Has(added) {
		return style
	}
	return style.And(added)
}

// link shows the target beside the label, so that a label cannot pass for another address.
func (t tree) link(n ast.Node, target string, style theme.Style, inLink bool) string {
	var label strings.Builder
	at := max(n.Pos(), 0)
	followsName := at > 0 && (isWordByte(t.source[at-1]) || strings.ContainsRune("])", rune(t.source[at-1])))
	if followsName {
		// It is an index and a call, as in handlers[kind](event).
		opener, _, _ := strings.Cut(t.source[at:], "[")
		t.spans(&label, n, style, inLink)
		return style.Paint(opener+"[") + label.String() + style.Paint("]("+cells.Line(target)+")")
	}
	t.spans(&label, n, with(style, theme.Underline), true)
	if shown := cells.Line(target); shown != "" && shown != cells.Plain(label.String()) {
		if label.Len() > 0 {
			label.WriteByte(' ')
		}
		label.WriteString(theme.Dim.Paint("(" + shown + ")"))
	}
	return hyperlink(target, label.String(), inLink)
}

// opensSafely reports whether a target is a web or mail address. Any other could start a program.
func opensSafely(target string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(target), ":")
	return found && (scheme == "http" || scheme == "https" || scheme == "mailto")
}

// hyperlink makes a label open its target, if that is safe.
func hyperlink(target, label string, inLink bool) string {
	if !opensSafely(target) || inLink || len(target) > maxLinkBytes || target != cells.Line(target) {
		return label
	}
	var ascii strings.Builder
	for _, c := range []byte(target) {
		if c <= ' ' || c > '~' {
			fmt.Fprintf(&ascii, "%%%02X", c)
		} else {
			ascii.WriteByte(c)
		}
	}
	return cells.Link(ascii.String(), label)
}
