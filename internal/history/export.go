package history

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
)

// A Format is a form of export. It is also the file's extension.
type Format string

// The formats.
const (
	Markdown Format = "md"
	JSON     Format = "json"
)

// ParseFormat reads a format's name in any letter case.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); format == Markdown || format == JSON {
		return format, nil
	}
	return "", i18n.StoreBadFormat.Err(name)
}

// An exporter writes the parts of one format. Errors of writing stay in the bufio.Writer.
type exporter struct {
	head           func(*bufio.Writer, chat.Summary) error
	block          func(*bufio.Writer, *chat.Block) error
	between, after string
}

// Export writes a session out, in bounded memory. It writes nothing for a session
// that is missing, unreadable or without messages, and fails instead. It returns
// how many damaged lines of the journal it left out.
func Export(w io.Writer, folder *store.Folder, format Format) (skipped int, err error) {
	format, err = ParseFormat(string(format))
	if err != nil {
		return 0, err
	}
	e := exporter{head: markdownHead, block: markdownBlock}
	if format == JSON {
		e = exporter{head: jsonHead, block: jsonBlock, between: ",\n", after: "\n]}\n"}
	}
	err = e.write(w, folder, folder.BlocksCounting(&skipped))
	return skipped, err
}

func (e exporter) write(w io.Writer, folder *store.Folder, blocks iter.Seq2[*chat.Block, error]) error {
	out, begun := bufio.NewWriterSize(w, 64<<10), false
	for b, err := range blocks {
		if err != nil {
			return err
		}
		if begun {
			_, err = out.WriteString(e.between)
		} else {
			begun, err = true, e.head(out, folder.Summary())
		}
		if err != nil {
			return err
		}
		if err := e.block(out, b); err != nil {
			return err
		}
	}
	if !begun {
		return i18n.StoreNoMessages.Err(folder.ID)
	}
	if _, err := out.WriteString(e.after); err != nil {
		return err
	}
	return out.Flush()
}

func markdownHead(out *bufio.Writer, s chat.Summary) error {
	_, err := out.WriteString(harmless(fmt.Sprintf("# %s\n\nSession %s in %s, last changed %s.\n\n",
		escape(s.Title), s.ID, escape(s.Dir), s.Updated.Format("2006-01-02 15:04 MST"))))
	return err
}

func markdownBlock(out *bufio.Writer, b *chat.Block) error {
	_, err := out.WriteString(harmless(b.Markdown()))
	return err
}

// escape keeps a line of plain text from being read as Markdown.
func escape(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\n", " ") {
		if strings.ContainsRune("\\`*_[]<>&#~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// harmless shows control codes as their pictures, such as ␛, since an export is often printed on a terminal.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return '␀' + r
		default:
			return unicode.ReplacementChar
		}
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func jsonHead(out *bufio.Writer, s chat.Summary) error {
	object, err := marshal(s)
	if err == nil {
		_, err = fmt.Fprintf(out, "%s,\"blocks\":[\n", bytes.TrimSuffix(object, []byte("}")))
	}
	return err
}

func jsonBlock(out *bufio.Writer, b *chat.Block) error {
	object, err := marshal(b)
	if err == nil {
		_, err = out.Write(object)
	}
	return err
}

func marshal(value any) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(data.Bytes()), err
}
