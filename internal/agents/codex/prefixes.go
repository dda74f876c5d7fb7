package codex

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
)

// maxAlternatives is how many commands one rule may stand for.
const maxAlternatives = 1000

// prefixRules makes a rule for each choice of the alternatives in a prefix.
func prefixRules(words [][]string, decision string) (made []chat.Rule) {
	effect := map[string]chat.RuleEffect{"allow": chat.RuleAllow, "prompt": chat.RuleAsk, "forbidden": chat.RuleDeny}[decision]
	prefixes := []string{""}
	for _, alternatives := range words {
		var longer []string
		for _, prefix := range prefixes {
			for _, word := range alternatives {
				longer = append(longer, prefix+word+" ")
			}
		}
		prefixes = longer[:min(len(longer), maxAlternatives)]
	}
	for _, prefix := range prefixes {
		if effect != "" && prefix != "" {
			made = append(made, chat.Rule{Text: prefix + "(" + decision + ")", Effect: effect, Kind: chat.RuleCommand, Pattern: chat.LiteralPattern(prefix) + "*"})
		}
	}
	return made
}

// commandRules reads the calls of prefix_rule in a .rules file. The file is a Starlark
// program, and only literal arguments are read. Any other call might allow anything.
func commandRules(source string) (found []chat.Rule) {
	const token = `(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+|\S`
	tokens := slices.DeleteFunc(regexp.MustCompile(token).FindAllString(source, -1), func(t string) bool { return t[0] == '#' })
	for i, t := range tokens {
		if t != "prefix_rule" {
			continue
		}
		arguments := callArguments(tokens[i+1:])
		words, literal := prefixWords(arguments["pattern"])
		decision, known := "allow", true
		if given := arguments["decision"]; given != nil {
			decision, known = unquote(strings.Join(given, ""))
		}
		if literal && known {
			found = append(found, prefixRules(words, decision)...)
		} else if !known || decision == "allow" {
			found = append(found, chat.Rule{Text: "prefix_rule(…)", Effect: chat.RuleAllow, Kind: chat.RuleCommand, Pattern: "*"})
		}
	}
	return found
}

// callArguments returns the tokens of each argument of the call that the tokens begin with.
func callArguments(tokens []string) map[string][]string {
	arguments, positional := map[string][]string{}, []string{"pattern", "decision"}
	depth, start := 0, 1
	for i, t := range tokens {
		if depth == 1 && (t == "," || t == ")") {
			switch argument := tokens[start:i]; {
			case len(argument) > 2 && argument[1] == "=":
				arguments[argument[0]] = argument[2:]
			case len(argument) > 0 && len(positional) > 0:
				arguments[positional[0]], positional = argument, positional[1:]
			}
			start = i + 1
		}
		switch t {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			break
		}
	}
	return arguments
}

// prefixWords reads a list such as ["git", ["push", "tag"]].
func prefixWords(tokens []string) (words [][]string, literal bool) {
	depth := 0
	for _, t := range tokens {
		word, isString := unquote(t)
		switch {
		case t == "[":
			depth++
			if depth == 2 {
				words = append(words, nil)
			}
		case t == "]":
			depth--
		case t == ",":
		case isString && depth == 1:
			words = append(words, []string{word})
		case isString && depth == 2 && len(words) > 0:
			words[len(words)-1] = append(words[len(words)-1], word)
		default:
			return nil, false
		}
	}
	return words, len(words) > 0
}

func unquote(token string) (string, bool) {
	if inner, single := strings.CutPrefix(token, "'"); single && strings.HasSuffix(inner, "'") {
		token = `"` + strings.NewReplacer(`\\`, `\\`, `\'`, "'", `\"`, `\"`, `"`, `\"`).Replace(inner[:len(inner)-1]) + `"`
	}
	text, err := strconv.Unquote(token)
	return text, err == nil
}
