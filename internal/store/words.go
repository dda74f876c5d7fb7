package store

import (
	"bytes"
	"iter"
	"strings"
	"unicode"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// MaxQueryWords is the most words that a search takes.
const MaxQueryWords = 256

// words splits text at spaces, with letter case and full and half width evened out.
func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(cells.Fold(text), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	})
}

func queryWords(query string) (all [][]byte, err error) {
	for word := range words(query) {
		if all = append(all, []byte(word)); len(all) > MaxQueryWords {
			return nil, i18n.StoreLongQuery.Err(MaxQueryWords)
		}
	}
	return all, nil
}

// A passage is the distinct words of a stretch of a session. A word of a query has
// no space in it, so it is somewhere in the passage exactly if it is in that text.
// That finds parts of words, and Japanese, with no tokenizer.
type passage struct {
	bytes.Buffer
	seen map[string]bool
}

func (p *passage) add(text string) {
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	for word := range words(text) {
		if !p.seen[word] {
			p.seen[word] = true
			p.WriteString(word)
			p.WriteByte(' ')
		}
	}
}

func (p *passage) addBlock(b *chat.Block) {
	if b.Kind != chat.BlockUser && b.Kind != chat.BlockReply && b.Kind != chat.BlockOpinion {
		return
	}
	p.add(chat.Flatten(b.Segments))
	p.add(b.Question)
	p.add(b.Text)
}
