package chat

import "unsafe"

// Size is about how many bytes of memory the record takes.
func (r Record) Size() int {
	size := int(unsafe.Sizeof(r)) + len(r.Text)
	for _, segment := range r.Segments {
		size += len(segment.Text)
	}
	if r.Tool != nil {
		size += len(r.Tool.Target) + len(r.Tool.Input)
		for _, change := range r.Tool.Changes {
			size += len(change.Diff)
		}
	}
	return size
}
