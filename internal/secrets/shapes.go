package secrets

import "strings"

// minKey is shorter than any key with a known prefix.
const minKey = 20

func inWord(b byte) bool   { return isLetter(b) || isDigit(b) || b == '_' || b == '-' }
func inBase64(b byte) bool { return isLetter(b) || isDigit(b) || b == '+' || b == '/' || b == '=' }
func inValue(b byte) bool  { return inWord(b) || b == '+' || b == '/' || b == '.' || b == '~' }

// skip returns the index of the first byte from at on that is not of a kind.
func skip(text string, at int, is func(byte) bool) int {
	for at < len(text) && is(text[at]) {
		at++
	}
	return at
}

// findShapes goes through the text word by word. The search from a word looks only a few words ahead, which keeps the time linear.
func findShapes(text string) (spans []span) {
	for at := 0; at < len(text); {
		if !inWord(text[at]) {
			at++
			continue
		}
		end := skip(text, at+1, inWord)
		if at > 0 && text[at-1] == '\\' && end > at+1 {
			at++ // It is the letter of an escape, as in JSON.
		}
		if found := shapeAt(text, at, end); found.end > found.start {
			spans, end = append(spans, found), max(end, found.end)
		}
		at = end
	}
	return spans
}

// shapeAt returns the secret that a word is or introduces, or an empty span.
func shapeAt(text string, start, end int) span {
	if strings.HasPrefix(text[end:], "://") {
		return urlPassword(text, end+len("://"))
	}
	if end-start < 2 {
		return span{}
	}
	if strings.HasSuffix(text[start:end], "-----BEGIN") {
		return keyBlock(text, end)
	}
	start = skip(text[:end], start, func(b byte) bool { return b == '-' }) // A diff or a flag puts dashes in front.
	word := text[start:end]
	switch {
	case len(word) >= minKey && isKey(word):
		return span{start, end}
	case strings.HasPrefix(word, "eyJ") && len(word) >= 12, word == "SG":
		return dotted(text, start, end)
	case word == "hooks" && strings.HasPrefix(text[start:], "hooks.slack.com/services/"):
		return valueAt(text, start+len("hooks.slack.com/services/"), minKey, isMixed)
	case len(word) < len("token") || end == len(text):
		return span{}
	case text[end] == ' ' && strings.EqualFold(word, "bearer"):
		return valueAt(text, end+1, 12, isToken)
	default:
		return assigned(text, word, end)
	}
}

// isKey knows the prefixes that vendors give their keys.
func isKey(word string) bool {
	const (
		// Nothing else begins like these.
		sure = `sk-ant- sk-proj- sk-svcacct- sk-or-v1- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_
			glpat- glrt- gldt- xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp- GOCSPX- pypi-AgE shpat_ shpss_ dop_v1_ doo_v1_ AGE-SECRET-KEY-1
			sntrys_ sntryu_ lin_api_ dckr_pat_ rubygems_ sb_secret_ tskey- glsa_ AIza`
		// A name in code might begin like these.
		likely = `sk- xai- gsk_ hf_ npm_ pplx- r8_ sbp_ nvapi- ntn_ dapi`
	)
	if len(word) == 20 && (strings.HasPrefix(word, "AKIA") || strings.HasPrefix(word, "ASIA")) {
		return strings.ToUpper(word) == word && !strings.ContainsAny(word, "_-")
	}
	if !strings.ContainsAny(word[:1], "srwgxGpdAlthn") { // These are the first letters of the prefixes.
		return false
	}
	after := func(prefixes string) (string, bool) {
		for prefix := range strings.FieldsSeq(prefixes) {
			if rest, found := strings.CutPrefix(word, prefix); found {
				return rest, true
			}
		}
		return "", false
	}
	if rest, found := after(sure); found {
		return isMixed(rest) || longestRun(rest) >= minKey
	}
	rest, _ := after(likely)
	return longestRun(rest) >= 16 && (looksRandom(rest) || isMixed(rest) && len(rest) >= 32)
}

// longestRun is the length of the longest part of a word between its dashes and underscores.
func longestRun(word string) (longest int) {
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' }) {
		longest = max(longest, len(part))
	}
	return longest
}

// dotted finds a key of three parts, such as a JSON Web Token.
func dotted(text string, start, end int) span {
	for range 2 {
		if !strings.HasPrefix(text[end:], ".") {
			return span{}
		}
		from := end + 1
		end = skip(text, from, inWord)
		if end-from < 8 {
			return span{}
		}
	}
	if !looksRandom(text[start:end]) {
		return span{}
	}
	return span{start, end}
}

// isToken tells what follows "Bearer" from the next word of a sentence, or a variable's name.
func isToken(value string) bool {
	return looksRandom(value) || strings.ContainsAny(value, "0123456789")
}

// assigned finds the value after a name that says that it is secret, as in API_KEY=… or "password": "…".
func assigned(text, name string, at int) span {
	isQuote := func(b byte) bool { return b == '"' || b == '\'' || b == '\\' || b == ' ' }
	sign := skip(text, at, isQuote)
	if sign == len(text) || text[sign] != '=' && text[sign] != ':' {
		return span{}
	}
	start := skip(text, sign+1, isQuote)
	if strings.EqualFold(name, "authorization") {
		scheme := skip(text, start, isLetter)
		if word := strings.ToLower(text[start:scheme]); (word == "basic" || word == "token") && strings.HasPrefix(text[scheme:], " ") {
			return valueAt(text, scheme+1, 8, func(value string) bool { return isToken(value) || word == "basic" && isMixed(value) })
		}
	} else if !isSecretName(name) {
		return span{}
	}
	return valueAt(text, start, 16, func(value string) bool {
		ofKind, _ := transitions(value) // A name in code has few.
		return ofKind >= 3 && !strings.Contains(value, ".") || len(value) == 40 && looksRandom(value)
	})
}

func isSecretName(name string) bool {
	const endings = `secret password passwd api_key api-key apikey access_key accesskey secret_key secretkey private_key
		access_token accesstoken refresh_token auth_token authtoken api_token private-token`
	if !strings.ContainsAny(name[len(name)-1:], "tdynTDYN") { // These are the last letters of the endings.
		return false
	}
	for ending := range strings.FieldsSeq(endings) {
		if len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending) {
			return true
		}
	}
	return strings.HasSuffix(name, "_TOKEN")
}

// valueAt returns the value that begins at an index, if it is long enough, is accepted and is no call of a function.
func valueAt(text string, start, shortest int, accept func(string) bool) span {
	end := skip(text, start, inValue)
	end = start + len(strings.TrimRight(text[start:end], "."))
	if end-start < shortest || strings.HasPrefix(text[end:], "(") || !accept(text[start:end]) {
		return span{}
	}
	return span{start, skip(text, end, func(b byte) bool { return b == '=' })}
}

// urlPassword finds the password in an address whose user begins at an index.
func urlPassword(text string, start int) span {
	end := skip(text, start, func(b byte) bool { return b > ' ' && !strings.ContainsRune("/\"'`<>\\", rune(b)) })
	colon, sign := strings.IndexByte(text[start:end], ':'), strings.LastIndexByte(text[start:end], '@')
	if colon < 0 || sign <= colon+1 {
		return span{}
	}
	password := text[start+colon+1 : start+sign]
	if isStandIn(password) {
		return span{}
	}
	return span{start + colon + 1, start + sign}
}

// isStandIn reports whether a password is a variable, a format verb, a mask or the word itself.
func isStandIn(password string) bool {
	switch password[0] {
	case '{', '[', '*':
		return true
	case '$':
		return !looksRandom(password)
	case '#':
		return strings.HasPrefix(password, "#{")
	case '%':
		return len(password) == len("%s") || strings.HasPrefix(password, "%(")
	default:
		return strings.EqualFold(password, "password") || strings.EqualFold(password, "pass")
	}
}

// keyBlock finds the lines of a private key, whose heading goes on at an index. Each line may
// have something in front, as in a diff or a listing, and the end may have been cut off.
func keyBlock(text string, at int) (block span) {
	const longestHeading, longestGap, shortestLine, wholeLine = 40, 160, 16, 40
	heading, _, closed := strings.Cut(text[at:min(at+longestHeading, len(text))], "-----")
	if !closed || !strings.Contains(heading, "PRIVATE KEY") {
		return span{}
	}
	at += len(heading) + len("-----")
	isWhole := false
	for last := at; at < len(text) && at-last < longestGap; {
		if strings.HasPrefix(text[at:], "-----END") && block.end > 0 {
			return span{block.start, block.end + len(strings.TrimRight(text[block.end:at], "-+\\rn\r\n \t"))}
		}
		if strings.HasPrefix(text[at:], "-----BEGIN") {
			break
		}
		end := skip(text, at, inBase64)
		endsLine := end == len(text) || strings.ContainsRune("\r\n\\\"' ", rune(text[end]))
		if end-at >= shortestLine && endsLine && (block.end > 0 || isMixed(text[at:end])) {
			if block.end == 0 {
				block.start = at
			}
			block.end, last, isWhole = end, end, isWhole || end-at >= wholeLine
		}
		if text[at] == '\\' {
			end = at + 2
		}
		at = max(end, at+1)
	}
	if !isWhole {
		return span{}
	}
	return block
}
