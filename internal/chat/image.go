package chat

import "bytes"

// MaxImage is the size in bytes of the largest image. The CLIs shrink a large one for their models.
const MaxImage = MaxPaste

// ImageType returns the media type of a PNG, JPEG, GIF or WebP image, or "" for anything else.
// It stands in for http.DetectContentType, which would link all of net/http into the program.
func ImageType(image []byte) string {
	has := func(at int, magic string) bool { return len(image) > at && bytes.HasPrefix(image[at:], []byte(magic)) }
	switch {
	case has(0, "\x89PNG\r\n\x1a\n"):
		return "image/png"
	case has(0, "\xff\xd8\xff"):
		return "image/jpeg"
	case has(0, "GIF87a"), has(0, "GIF89a"):
		return "image/gif"
	case has(0, "RIFF") && has(8, "WEBP"):
		return "image/webp"
	default:
		return ""
	}
}
