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
	write := func(text string, style theme.Style) { out.WriteString(style.Paint(cells.Clean(text))) }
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
			} else { // a single tilde is a range or a home folder
				write("~", style)
				t.spans(out, n, style, inLink)
				write("~", style)
			}
		case *ast.AutoLink:
			label := with(style, theme.Underline).Paint(cells.Clean(n.Label.Value(t.bytes)))
			out.WriteString(hyperlink(n.Destination.Value(t.bytes), label, inLink))
		case *ast.Link:
			out.WriteString(t.link(n, n.Destination.Value(t.bytes), style, inLink))
		case *ast.Image:
			out.WriteString(t.link(n, n.Destination.Value(t.bytes), style, inLink))
		}
	}
}

// with adds a style once, however deep the emphasis nests.
func with(style, added theme.Style) theme.Style {
	if strings.Contains(string(style), string(added)) {
		return style
	}
	return style.And(added)
}

// link shows the target beside the label, so that a label cannot pass for another address.
func (t tree) link(n ast.Node, target string, style theme.Style, inLink bool) string {
	var label strings.Builder
	t.spans(&label, n, with(style, theme.Underline), true)
	if shown := cells.Line(target); shown != "" && shown != cells.Plain(label.String()) {
		if label.Len() > 0 {
			label.WriteByte(' ')
		}
		label.WriteString(theme.Dim.Paint("(" + shown + ")"))
	}
	return hyperlink(target, label.String(), inLink)
}

// hyperlink makes a label open a web or mail address. Other targets could start a program.
func hyperlink(target, label string, inLink bool) string {
	scheme, _, _ := strings.Cut(strings.ToLower(target), ":")
	safe := scheme == "http" || scheme == "https" || scheme == "mailto"
	if !safe || inLink || scheme == target || len(target) > maxLinkBytes || target != cells.Line(target) {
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
