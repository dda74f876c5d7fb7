package secrets

import (
	"encoding/binary"
	"slices"
	"strings"
)

// minValue is the length of the shortest value that is masked.
const minValue = 12

// secretEndings end the names of variables whose values are masked even if they do not look generated.
var secretEndings = []string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASS", "PWD", "SALT"}

// envValues returns the values in a .env file that look generated. A line that is commented out may hold a live one.
func envValues(text string) (values []string) {
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		if strings.Trim(value, `="'`) == "" { // The line may continue a value from the line before.
			name, value = "", name
		}
		value = strings.TrimSpace(value)
		if value != "" && (value[0] == '"' || value[0] == '\'') {
			if end := strings.LastIndexByte(value, value[0]); end > 0 {
				value = value[1:end]
			}
		}
		name = strings.ToUpper(strings.TrimSpace(name))
		hasSecretName := slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
		for _, part := range valueParts(value) {
			isVariable := strings.HasPrefix(part, "$")
			isPassword := hasSecretName && isMixed(part) && !isVariable
			if len(part) >= minValue && (looksRandom(part) || isPassword) {
				values = append(values, part)
			}
		}
	}
	return values
}

// valueParts takes apart a value that is a list, JSON or an address. An address's host is no secret.
func valueParts(value string) (parts []string) {
	for _, field := range splitAt(strings.ReplaceAll(value, `\n`, " "), " \t\"'") {
		_, address, isAddress := strings.Cut(field, "://")
		if !isAddress {
			parts = append(parts, field)
			continue
		}
		authority, rest, _ := strings.Cut(address, "/")
		user := authority[:max(strings.LastIndexByte(authority, '@'), 0)]
		parts = append(parts, splitAt(user+"/"+rest, ":/?&=")...)
	}
	return parts
}

// splitAt returns the parts of a text between any of the separators, and leaves out empty ones.
func splitAt(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// The text is probed for eight bytes at every fifth place, so that one probe falls within any value.
const (
	probeSize = 8
	stride    = minValue - probeSize + 1
)

// A valueIndex finds many values in one pass.
type valueIndex struct {
	maybe   [1 << 16]bool // by a probe's hash, to spare most probes the map
	byProbe map[uint64][]placed
}

// A placed value has a probe's bytes at an offset.
type placed struct {
	value  string
	offset int
}

func probe(text string, at int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[at : at+probeSize]))
}

func hash(probe uint64) uint16 { return uint16(probe * 0x9e3779b97f4a7c15 >> 48) }

// indexValues returns nil if there are none.
func indexValues(values []string) *valueIndex {
	if len(values) == 0 {
		return nil
	}
	index := &valueIndex{byProbe: map[uint64][]placed{}}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		for offset := range stride {
			key := probe(value, offset)
			index.maybe[hash(key)] = true
			index.byProbe[key] = append(index.byProbe[key], placed{value, offset})
		}
	}
	return index
}

func (x *valueIndex) find(text string) (spans []span) {
	for at := 0; at+probeSize <= len(text); at += stride {
		key := probe(text, at)
		if !x.maybe[hash(key)] {
			continue
		}
		for _, p := range x.byProbe[key] {
			if start := at - p.offset; start >= 0 && strings.HasPrefix(text[start:], p.value) {
				spans = append(spans, span{start, start + len(p.value)})
			}
		}
	}
	return spans
}
