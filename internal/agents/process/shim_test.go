package process

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestABatchFile(t *testing.T) {
	const node = "IF EXIST \"%dp0%\\node.exe\" (\r\n  SET \"_prog=%dp0%\\node.exe\"\r\n) ELSE (\r\n  SET \"_prog=node\"\r\n)\r\nendLocal & title %COMSPEC% & \"%_prog%\" "
	dir := t.TempDir()
	shim, target := filepath.Join(dir, "cli.CMD"), filepath.Join(dir, "node_modules", "@a", "cli")
	for _, c := range []struct {
		script, argument string
		want             []string // nil for a refusal
	}{
		{"SETLOCAL\r\n\"%dp0%\\node_modules\\@a\\cli\"   %*\r\n", `"&"`, []string{target}},
		{node + " \"%dp0%\\node_modules\\@a\\cli\" %*\r\n", `"&"`, []string{"node", target}},
		{node + "--no-warnings \"%dp0%\\node_modules\\@a\\cli\" %*\r\n", "%PATH%", []string{"node", "--no-warnings", target}},
		{"@own.exe %*\r\n", `--add-dir=C:\my work`, []string{shim}},
		{"@own.exe %*\r\n", `--add-dir=C:\R&D`, nil},
	} {
		if err := os.WriteFile(shim, []byte(c.script), 0o700); err != nil {
			t.Fatal(err)
		}
		got, problem := Spec{Command: shim, Args: []string{c.argument}}.Argv()
		if c.want == nil && (problem == nil || !strings.Contains(problem.Detail, shim)) {
			t.Errorf("%q: got %q and %v, want a refusal that names the file", c.argument, got, problem)
		}
		if c.want != nil && !slices.Equal(got, append(c.want, c.argument)) {
			t.Errorf("%q: got %q and %v, want %q", c.script, got, problem, c.want)
		}
	}
}
