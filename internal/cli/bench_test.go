package cli

import (
	"os"
	"strings"
	"testing"

	"tasuki/internal/agents/acp"
)

// BenchmarkLoad is what the settings and the known agents add to every start, with a PATH of twenty folders.
func BenchmarkLoad(b *testing.B) {
	b.Setenv("PATH", strings.Repeat(b.TempDir()+string(os.PathListSeparator), 19)+b.TempDir())
	b.Setenv("TASUKI_HOME", b.TempDir())
	for b.Loop() {
		p := program{Wiring: Wiring{Optional: acp.Known()}}
		p.load("/shop")
	}
}
