package workspace

import (
	"time"

	"golang.org/x/sys/unix"
)

// birthTime returns when a file was made, or the zero time if that is not known.
func birthTime(path string) time.Time {
	var st unix.Stat_t
	if unix.Lstat(path, &st) != nil {
		return time.Time{}
	}
	return time.Unix(st.Btim.Unix())
}
