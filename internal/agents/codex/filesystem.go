package codex

import (
	"cmp"
	"maps"
)

// flatten folds a profile into one with those that it extends. Extends is then one of Codex's own, or "".
func flatten(profiles map[string]profile, name string) profile {
	flat := profile{Extends: name, Roots: map[string]bool{}}
	for range len(profiles) { // More steps would be a cycle, which Codex refuses.
		parent, found := profiles[flat.Extends]
		if !found {
			break
		}
		flat.Extends, flat.Filesystem = parent.Extends, overlay(parent.Filesystem, flat.Filesystem)
		maps.Copy(flat.Roots, parent.Roots)
	}
	return flat
}

// overlay merges two filesystems. Where both have a path, top wins.
func overlay(base, top filesystem) filesystem {
	merged := filesystem{}
	maps.Copy(merged, base)
	for key, value := range top {
		if nested, isNested := value.(filesystem); isNested {
			under, _ := merged[key].(filesystem)
			if access, isPlain := merged[key].(string); isPlain {
				under = filesystem{".": access}
			}
			value = overlay(under, nested)
		}
		merged[key] = value
	}
	return merged
}

// withAccess changes the access of each entry, and drops those for which change returns "".
func withAccess(entries filesystem, change func(access string) string) filesystem {
	changed := filesystem{}
	for key, value := range entries {
		switch value := value.(type) {
		case string:
			if access := change(value); access != "" {
				changed[key] = access
			}
		case filesystem:
			if nested := withAccess(value, change); len(nested) > 0 {
				changed[key] = nested
			}
		case float64: // The one number says how deep patterns are searched.
			if change("read") != "" {
				changed[key] = int(value)
			}
		}
	}
	return changed
}

// onlyDenials, withoutDenials and withoutWrites are changes for withAccess.
func onlyDenials(access string) string {
	return map[string]string{"deny": "deny", "none": "deny"}[access]
}

func withoutDenials(access string) string {
	return map[string]string{"read": "read", "write": "write"}[access]
}

func withoutWrites(access string) string { return cmp.Or(onlyDenials(access), "read") }
