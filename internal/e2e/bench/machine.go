//go:build linux

package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"
)

func machine() string {
	return fmt.Sprintf("%s, %d cores, %.0f GB, Linux %s, %s. A small write with its sync takes %s. Load at the start: %s.",
		field(read("/proc/cpuinfo"), "model name"), runtime.NumCPU(), amount(read("/proc/meminfo"), "MemTotal")/(1<<20),
		strings.TrimSpace(read("/proc/sys/kernel/osrelease")), runtime.Version(), number(syncMS(), " ms"), load())
}

// syncMS times what the journal does before a message goes out, on the disk that holds the worlds.
func syncMS() float64 {
	file := must(os.CreateTemp("/var/tmp", "tasuki-"))
	defer os.Remove(file.Name())
	defer file.Close()
	return median(each(make([][200]byte, 15), func(record [200]byte) float64 {
		began := time.Now()
		must(file.Write(record[:]))
		check(file.Sync())
		return ms(time.Since(began))
	}))
}

func load() string { return strings.Fields(read("/proc/loadavg"))[0] }
