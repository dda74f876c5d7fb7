//go:build unix

package fspath

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReal(t *testing.T) {
	dir := Canonical(t.TempDir())
	t.Chdir(dir)
	for _, folder := range []string{"in", "out/deep"} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"in/away": "../out/deep", "in/dangling": filepath.Join(dir, "out/new"), "in/loop": "loop"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		dir + "/in/new/file":        dir + "/in/new/file",
		dir + "/in/away/new":        dir + "/out/deep/new",
		dir + "/in/away/../x":       dir + "/out/x",
		dir + "/in/new/../away/./x": dir + "/out/deep/x",
		dir + "/in/dangling":        dir + "/out/new",
		dir + "/in/loop/x":          "/",
		"in/away/..":                dir + "/out",
		"":                          "",
	} {
		if got := Real(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
		if got := RealAll([]string{dir + "/in/new", dir + "/in/away/other", path})[2]; got != want {
			t.Errorf("%s among others: got %s, want %s", path, got, want)
		}
	}
}

func TestShorten(t *testing.T) {
	for path, want := range map[string]string{
		"/shop": ".", "/shop/src/a.go": "src/a.go", "/shopping/a.go": "/shopping/a.go", "/shop/../a.go": "/shop/../a.go", "a.go": "a.go",
	} {
		if got := Shorten("/shop", path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	if Within("", "a.go") {
		t.Error("a file is within a folder that has no name")
	}
}
