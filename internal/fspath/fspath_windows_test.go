package fspath

import "testing"

func TestAbsolute(t *testing.T) {
	for path, want := range map[string]string{
		`src/a.go`: `D:\shop\src\a.go`, `C:\a`: `C:\a`, `\a`: `D:\a`, `/a`: `D:\a`, `C:a`: `C:a`, `~\a`: `C:\Users\u\a`,
	} {
		if got := Absolute(`D:\shop`, ExpandHome(`C:\Users\u`, path)); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
