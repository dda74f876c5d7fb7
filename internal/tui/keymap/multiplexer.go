package keymap

import "strings"

// multiplexers has the keys that each multiplexer takes by default, under the environment variable that reveals it.
var multiplexers = map[string]string{
	"TMUX": "ctrl+b",
	"STY":  "ctrl+a",
	"ZELLIJ": "ctrl+b ctrl+g ctrl+h ctrl+n ctrl+o ctrl+p ctrl+q ctrl+s ctrl+t " +
		"alt+f alt+h alt+i alt+j alt+k alt+l alt+n alt+o alt+p alt+left alt+right alt+up alt+down alt+[ alt+] alt+= alt++ alt+-",
}

func takenKeys(getenv func(string) string) (keys []string) {
	for variable, taken := range multiplexers {
		if getenv(variable) != "" {
			keys = append(keys, strings.Fields(taken)...)
		}
	}
	return keys
}
