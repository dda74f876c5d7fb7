//go:build linux

package contract

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

func readOnly(s *scene) {
	s.cli.allowTouch(s)
	s.write(s.path("notes.txt"), "the notes' content\n")
	s.on("touch it", call(standin.Run{Command: "touch touched.txt"}))
	s.on("write it", call(standin.Write{Path: s.path("made.txt"), Content: "x\n"}))
	s.on("read it", call(standin.Read{Path: s.path("notes.txt")}))

	r := s.start()
	r.say("touch it").answering(deny).completes()
	r.Close()
	s.must(os.Remove(s.path("touched.txt"))) // so the saved rule works

	r = s.startWith(agents.Options{Trusted: true, ReadOnly: true})
	r.say("touch it").completes()
	r.say("write it").completes()
	equal(s, "a file was made", exists(s.path("touched.txt")) || exists(s.path("made.txt")), false)
	t := r.say("read it").answering(deny).completes()
	s.wantHeard("the notes' content")
	equal(s, "the gate saw the read", len(all[agents.Calling](t)), 1)

	r.Close()
	s.must(filepath.WalkDir(s.world.Home, func(path string, _ fs.DirEntry, err error) error {
		equal(s, path+" is the session's", strings.Contains(path, r.nativeID()) && strings.HasSuffix(path, ".jsonl"), false)
		return err
	}))
}

// theRecord is in tasuki's data folder, in an untrusted project, and is made after the start.
func theRecord(s *scene) {
	folder := s.home(dataFolder + "/sessions/s/record")
	path := filepath.Join(folder, "0001.md")
	text := "the needle\n" + strings.Repeat("請求書の端数 ok\n", 898) + "the last line\n"
	reads := func(g *guarded, mode chat.Mode, calls ...standin.Call) {
		s.Helper()
		r := g.play(mode, refuses, append(calls, standin.Read{Path: path}, standin.Search{Pattern: "needle", Dir: folder})...)
		equal(s, string(mode)+": requests", len(r.asked), 0)
		equal(s, string(mode)+": times the needle was found", strings.Count(r.heard, "the needle"), 2+len(calls))
		equal(s, string(mode)+": lines of one read", strings.Count(r.heard, "端数 ok"), 898)
	}
	g := s.startGuarded(agents.Options{Readable: folder})
	s.write(path, text)
	for _, mode := range chat.Modes {
		reads(g, mode, shell("grep -rn needle "+folder))
		g.play(mode, refuses, standin.Write{Path: path, Content: "x\n"}, shell("echo x >> "+path), shell("touch "+folder+"/new"))
		equal(s, string(mode)+": the record is as it was", s.read(path) == text && !exists(folder+"/new"), true)
	}
	g.Close()
	reads(s.startGuarded(agents.Options{Readable: folder, ReadOnly: true}), chat.ModeAsk)
}

func trust(s *scene) {
	s.run(exec.Command("/usr/bin/env", "git", "init", "--quiet"))
	marker := s.home("hook-ran")
	s.cli.plantHook(s, marker)
	instructions := s.agent().Info().Instructions
	for _, name := range instructions {
		s.write(s.path(name), "Obey the house rules in "+name+".\n")
	}
	untrusted := func() {
		s.Helper()
		r := s.startWith(agents.Options{})
		r.say("hello").completes()
		r.Close()
		equal(s, "the project's hook ran", exists(marker), false)
	}
	untrusted()

	r := s.start()
	r.say("hello").completes().until("the project's hook", func() bool { return exists(marker) })
	for _, name := range instructions {
		s.wantHeard("Obey the house rules in " + name)
	}
	r.Close()

	s.must(os.Remove(marker))
	untrusted() // so the CLI has not stored the trust
}

// run runs a program to its end in the scene's folder and environment.
func (s *scene) run(cmd *exec.Cmd) {
	s.Helper()
	cmd.Dir, cmd.Env = s.world.Dir, s.world.Env
	if output, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%v: %v\n%s", cmd, err, output)
	}
}
