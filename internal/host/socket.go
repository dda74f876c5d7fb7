package host

import (
	"net"
	"os"
	"path/filepath"
	"runtime"

	"tasuki/internal/store"
)

// maxSocketPath is below what every system takes: 104 bytes on macOS, and 108 elsewhere.
const maxSocketPath = 100

// Listen opens the socket of a session whose lock the caller holds, so any that is there is stale.
func Listen(s *store.Store, folder *store.Folder) (listener net.Listener, err error) {
	if _, err := s.HostsDir(); err != nil {
		return nil, err
	}
	_ = os.Remove(folder.SocketPath())
	err = withShortPath(folder.SocketPath(), func(path string) error {
		unix, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
		if err == nil {
			unix.SetUnlinkOnClose(false) // The lock removes it, while no other host can have made its own.
			listener = unix
		}
		return err
	})
	return listener, err
}

func dial(folder *store.Folder) (conn net.Conn, err error) {
	if _, err := os.Lstat(folder.SocketPath()); err != nil {
		return nil, err
	}
	err = withShortPath(folder.SocketPath(), func(path string) (err error) {
		conn, err = net.Dial("unix", path)
		return err
	})
	return conn, err
}

// withShortPath reaches a socket whose path is too long through a link to its
// folder, which lasts for the call. The socket itself stays in the private folder.
func withShortPath(path string, use func(path string) error) error {
	if len(path) <= maxSocketPath {
		return use(path)
	}
	parent := "/tmp" // TMPDIR may be just as long
	if runtime.GOOS == "windows" {
		parent = os.TempDir()
	}
	temp, err := os.MkdirTemp(parent, "tasuki-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	link := filepath.Join(temp, "hosts")
	if err := os.Symlink(filepath.Dir(path), link); err != nil {
		return err
	}
	return use(filepath.Join(link, filepath.Base(path)))
}
