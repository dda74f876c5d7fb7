package transcript

import (
	"fmt"
	"strings"
	"testing"

	"tasuki/internal/chat"
)

const (
	mixed = "## Step %[1]d\n\nThe total is **rounded** before tax is added, so `invoice%[1]d` is off by one. " +
		"Rounding last fixes it, and the other callers keep their results.\n\n- first point\n- second point\n\n" +
		"```go\nfunc total%[1]d(items []Item) int {\n\treturn round(sum(items) * %[1]d) // last\n}\n```\n\n"

	frameBytes = 117 // 35 KB over 10 s, at 30 frames a second
)

// shapes are replies of about 1 MB.
func shapes() map[string]string {
	return map[string]string{
		"mixed":    repeat(mixed, 1, 3600),
		"fence":    "```go\n" + repeat("\tx%[1]d := f(%[1]d, \"text\") // note\n", 1, 28_000),
		"table":    "| name | n | note |\n|---|--:|---|\n" + repeat("| row | %d | some **text** |\n", 1, 33_000),
		"list":     repeat("- item %d, with some text\n", 1, 36_000),
		"line":     repeat("word%d ", 1, 110_000),
		"japanese": repeat("第%d章では、請求書の合計を丸める処理を説明します。", 1, 14_000),
	}
}

func streamInto(m *Model, reply *chat.Block, text string) {
	for text != "" {
		chunk := chat.Head(text, frameBytes)
		stream(reply, chunk)
		view(m, noon)
		text = text[len(chunk):]
	}
}

// BenchmarkStream shows 16 KB, frame by frame, near the start of a reply and at its end.
func BenchmarkStream(b *testing.B) {
	const size = 16 << 10
	for name, text := range shapes() {
		for _, from := range []int{0, len(text) - size - 3} {
			b.Run(fmt.Sprintf("%s/from=%d", name, from), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					reply := said("")
					reply.Append(chat.Head(text, from))
					m := open(120, 40, reply)
					view(m, noon)
					b.StartTimer()
					streamInto(m, reply, chat.Head(text[len(reply.Text):], size))
				}
			})
		}
	}
}

// BenchmarkReply35KB is the whole cost of showing a typical reply. Its code is new each time.
func BenchmarkReply35KB(b *testing.B) {
	for n := 0; b.Loop(); n += 120 {
		reply := said("")
		streamInto(open(120, 40, reply), reply, repeat(mixed, n, n+119))
	}
}

func BenchmarkReopenAndResize(b *testing.B) {
	for name, text := range shapes() {
		b.Run(name+"/reopen", func(b *testing.B) {
			for b.Loop() {
				view(open(120, 40, said(text)), noon)
			}
		})
		b.Run(name+"/resize", func(b *testing.B) {
			m := open(120, 40, said(text))
			view(m, noon)
			for i := 0; b.Loop(); i++ {
				m.SetSize(80+i%40, 40)
				view(m, noon)
			}
		})
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, n := range []int{20, 10_000} {
		b.Run(fmt.Sprintf("blocks=%d", n), func(b *testing.B) {
			blocks := exchanges(n / 2)
			m := open(120, 40, blocks...)
			for i := 0; b.Loop(); i++ {
				m.SetBlocks(blocks)
				m.Scroll(i%2*6 - 3)
				view(m, noon)
			}
		})
	}
}

func BenchmarkFindNothing(b *testing.B) {
	m := open(120, 40, append(exchanges(5000), user("", chat.Paste(1, strings.Repeat("a line of a log\n", 1<<16))))...)
	for b.Loop() {
		m.Find("absent", true)
	}
}

// BenchmarkEdits shows a turn of 200 edits, each of new code, as they come.
func BenchmarkEdits(b *testing.B) {
	for n := 0; b.Loop(); n += 200 {
		m := open(120, 40)
		var blocks []*chat.Block
		for i := n; i < n+200; i++ {
			context := repeat(" \tx := f(%d) // a line of code\n", 3*i, 3*i+2)
			blocks = append(blocks, numbered(int64(i), edited(fmt.Sprintf("@@ -1,7 +1,7 @@\n%s-\treturn a\n+\treturn b\n%[1]s", context)))...)
			m.SetBlocks(blocks)
			view(m, noon)
		}
	}
}

func BenchmarkFrameWithARunOfReads(b *testing.B) {
	for _, n := range []int{20, 10_000} {
		b.Run(fmt.Sprintf("reads=%d", n), func(b *testing.B) {
			blocks := make([]*chat.Block, n)
			for i := range blocks {
				blocks[i] = read(fmt.Sprint(i), "")
			}
			m := open(120, 40, blocks...)
			for b.Loop() {
				view(m, noon)
			}
		})
	}
}
