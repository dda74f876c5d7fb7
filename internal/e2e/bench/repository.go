//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tasuki/internal/e2e/standin"
)

// repository makes the project one, with so many files of that content committed.
func (s *stage) repository(files int, content string) {
	for i := range files {
		path := filepath.Join(s.Dir, sourceFile(i))
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte(content), 0o600))
	}
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "Start"}} {
		execute(s.command("/usr/bin/git", args...))
	}
}

func sourceFile(i int) string { return fmt.Sprintf("services/part%d/handler_%d.go", i/100, i) }

// source is a Go file of so many functions.
func source(functions int) string {
	var text strings.Builder
	text.WriteString("package shop\n")
	for n := range functions {
		fmt.Fprintf(&text, "\n// %s\nfunc total%d(items []Item) (total int) {\n\tfor _, item := range items {\n%s\n\t}\n\treturn total\n}\n", words(8), n, sumLine(n))
	}
	return text.String()
}

func sumLine(function int) string { return fmt.Sprintf("\t\ttotal += item.Prices[%d]", function) }

// edit changes one function of a source file.
func (s *stage) edit(file, function int) standin.Edit {
	old := sumLine(function)
	return standin.Edit{Path: filepath.Join(s.Dir, sourceFile(file)), Old: old, New: fmt.Sprintf("\t\t// %s\n%s * item.Count", words(6), old)}
}

// wantMade fails the measure if an edit was refused, which would be quicker.
func wantMade(edit standin.Edit) {
	if !strings.Contains(read(edit.Path), edit.New) {
		panic("the edit was not made in " + edit.Path)
	}
}
