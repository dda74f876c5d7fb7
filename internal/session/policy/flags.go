package policy

import (
	"slices"
	"strings"
	"unicode"
)

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// operands returns the arguments that are not flags or their values, and the first flag that is not a known one.
// The known flags have no dashes, and one that takes a value ends in "=".
func operands(args []string, known string) (found []string, unknown string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch long, isLong := strings.CutPrefix(arg, "--"); {
		case arg == "--":
			return append(found, args[i+1:]...), ""
		case !isFlag(arg):
			found = append(found, arg)
		case isLong:
			name, _, hasValue := strings.Cut(long, "=")
			takesValue := listed(known, name+"=")
			if len(name) < 2 || !takesValue && !listed(known, name) {
				return nil, arg
			}
			if takesValue && !hasValue {
				i++
			}
		default:
			// After the flags that take no value, one that does may follow, with its value attached or in the next argument.
			letters := strings.TrimLeftFunc(arg[1:], func(r rune) bool { return unicode.IsDigit(r) || listed(known, string(r)) })
			if letters != "" && !listed(known, letters[:1]+"=") {
				return nil, arg
			}
			if len(letters) == 1 {
				i++
			}
		}
	}
	return found, ""
}

// hasFlag reports whether a short flag has one of the letters, or a long one spells or abbreviates one of the names.
func hasFlag(args []string, letters, names string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		long, isLong := strings.CutPrefix(arg, "--")
		if !isLong {
			return isFlag(arg) && strings.ContainsAny(arg, letters)
		}
		long, _, _ = strings.Cut(long, "=")
		return long != "" && slices.ContainsFunc(strings.Fields(names), func(name string) bool { return strings.HasPrefix(name, long) })
	})
}
