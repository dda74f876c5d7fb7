package workspace

import (
	"cmp"
	"slices"
	"strings"
)

// sortedSet returns the items in order, each once.
func sortedSet[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func without(paths, unwanted []string) []string {
	gone := setOf(unwanted)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return gone[path] })
}

// firstOf returns up to most of the items. A most of 0 is no limit.
func firstOf[T any](all []T, most int) []T {
	if most == 0 || len(all) <= most {
		return all
	}
	return all[:most]
}

func lines(texts []string) string { return strings.Join(texts, "\n") + "\n" }

func splitNUL(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\x00"), "\x00")
}
