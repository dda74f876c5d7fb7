package footprint

import (
	"runtime"
	"testing"
)

func TestOnlyASteadyStreamRunsOnOneCore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	Manage()
	for _, step := range []struct {
		onlyStream   bool
		times, cores int
	}{{true, steadyAfter - 1, 4}, {false, 1, 4}, {true, steadyAfter - 1, 4}, {true, 100, 1}, {false, 1, 4}} {
		for range step.times {
			Note(step.onlyStream)
		}
		if got := runtime.GOMAXPROCS(0); got != step.cores {
			t.Fatalf("after %+v there are %d cores", step, got)
		}
	}
}
