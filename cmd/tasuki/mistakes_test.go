package main

import "testing"

func TestAnUnsetVariableIsNoValueForAFlag(t *testing.T) {
	s := newSystem(t)
	for _, flag := range []string{"--resume", "--add-dir", "--worktree"} {
		s.says(flag+" needs a value", 2, "run", "--trust", flag+"=", "hello")
	}
	s.says("--add-dir needs a value", 2, "run", "--add-dir", ".", "--add-dir", " ", "hello")
	s.says("--model needs a value", 2, "run", "--model", "--worktree", "hello")
	s.says("--acp: hello", 0, "run", "--trust", "--agent", "qwen", "--model", "", "--effort", "", "--mode", "", "hello")
	s.says("--worktree[=NAME]  ", 0, "run", "--help")
}

func TestNoFlagIsCompletedWithFileNames(t *testing.T) {
	s := newSystem(t)
	for _, args := range [][]string{{"--model", ""}, {"run", "--effort", ""}, {"--worktree="}} {
		s.says("ShellCompDirectiveNoFileComp", 0, append([]string{"__complete"}, args...)...)
	}
}

func TestAMistakeInTheSettingsStopsOnlyWhatNeedsThem(t *testing.T) {
	s := newSystem(t)
	s.tasuki("run", "--trust", "--agent", "qwen", "hello")
	id := s.tasuki("sessions")[:4]
	s.write("data/config.toml", "mouse = 3")
	const mistake = "config.toml:1: mouse must be"
	for _, args := range [][]string{{"sessions"}, {"export", id}, {"wait", id}, {"stop", "--all"}} {
		s.says(mistake, 0, args...)
	}
	s.says(mistake, 2, "run", "hello")
}

func TestAKnownAgentThatIsNotOnPathIsNotInstalled(t *testing.T) {
	s := newSystem(t)
	const advice = "Gemini is not installed; install it with npm install -g @google/gemini-cli"
	s.says(advice, 2, "run", "--agent", "Gemini", "hello")
	s.write("data/config.toml", "agent = 'gemini'\nfallback = ['copilot']\n[agents.opencode]\nmodel = 'm'")
	s.says(advice, 1, "run", "--trust", "hello")
	s.want(s.tasuki("run", "--agent", "qwen", "hello"), "--acp: hello")
	s.says("npm install -g @github/copilot", 0, "doctor")
}

func TestDoctorLooksForTheNotifyCommand(t *testing.T) {
	s := newSystem(t)
	s.write("data/config.toml", "notify_command = ['absent', 'a']")
	s.says(`"absent" is not a program that can be run`, 0, "doctor")
	s.write("data/config.toml", "notify_command = 'qwen'")
	s.says("✓ Notify", 0, "doctor")
}
