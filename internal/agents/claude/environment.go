package claude

import (
	"os"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/process"
)

// scriptVariable names a script that the CLI runs in front of each of its shell commands.
const scriptVariable = "CLAUDE_ENV_FILE"

// withOwnVariables sets variables for the CLI alone. Its commands get the user's values back, so
// that a claude which one of them starts behaves as it would elsewhere. The caller removes the script.
func withOwnVariables(spec process.Spec, variables []string) (changed process.Spec, script string, err error) {
	var lines strings.Builder
	for _, variable := range append(slices.Clip(variables), scriptVariable) {
		name, _, _ := strings.Cut(variable, "=")
		if value := spec.Getenv(name); value != "" {
			lines.WriteString("export " + name + "=" + agents.ShellQuote(value) + "\n")
		} else {
			lines.WriteString("unset " + name + "\n")
		}
	}
	if userScript := spec.Getenv(scriptVariable); userScript != "" {
		quoted := agents.ShellQuote(userScript)
		lines.WriteString("if [ -f " + quoted + " ]; then . " + quoted + "; fi\n")
	}
	file, err := os.CreateTemp("", "tasuki-*.sh")
	if err != nil {
		return spec, "", err
	}
	defer file.Close()
	_, err = file.WriteString(lines.String())
	spec.Env = slices.Concat(spec.Env, variables, []string{scriptVariable + "=" + file.Name()})
	return spec, file.Name(), err
}
