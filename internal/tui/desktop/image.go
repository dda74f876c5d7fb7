package desktop

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

// maxDropped is the length in bytes of the longest path, with every byte escaped.
const maxDropped = 3 * 4096

// maxImages is how many images may be dropped at once.
const maxImages = 100

// ImagePaths returns the ways in which a paste can be read as the paths of images: as one, and as
// several with white space between them. It does not touch the disk; IsImage tells which is meant.
func ImagePaths(pasted, dir string) (readings [][]string) {
	if path, ok := ImagePath(pasted, dir); ok {
		readings = append(readings, []string{path})
	}
	if paths := splitImagePaths(pasted, dir); len(paths) > 1 {
		readings = append(readings, paths)
	}
	return readings
}

// splitImagePaths reads a paste as paths of images with white space between them. It returns nil if any of it is something else.
func splitImagePaths(pasted, dir string) (paths []string) {
	pasted = strings.TrimSpace(pasted) + " "
	pathStart, wordStart := 0, 0
	for at := 0; at < len(pasted) && at-pathStart <= maxDropped && len(paths) < maxImages; at++ {
		if pasted[at] != ' ' && pasted[at] != '\n' {
			continue
		}
		// The last word is tried first, or ordinary text would be read again for each of its words.
		_, mayEndPath := ImagePath(strings.Trim(pasted[wordStart:at], `'"`), dir)
		wordStart = at + 1
		if !mayEndPath {
			continue
		}
		if path, ok := ImagePath(pasted[pathStart:at], dir); ok {
			paths, pathStart = append(paths, path), at+1
		}
	}
	if pathStart < len(pasted) {
		return nil
	}
	return paths
}

// IsImage reports whether ReadImage would take a file.
func IsImage(path string) bool {
	_, err := ReadImage(path)
	return err == nil
}

// ImagePath reads a paste as the path of an image that was dropped on the
// terminal: bare, quoted, backslash-escaped, under ~ or a file URL. It does not
// touch the disk; ReadImage tells whether the file is an image.
func ImagePath(pasted, dir string) (path string, ok bool) {
	if len(pasted) > maxDropped {
		return "", false
	}
	path = unquote(strings.TrimSpace(pasted))
	if strings.Contains(path, "://") {
		address, err := url.Parse(path)
		if err != nil || !isLocalFile(address) {
			return "", false
		}
		path = address.Path
		if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" { // On Windows, the path of file:///C:/a is C:/a.
			path = rest
		}
	}
	extensions := []string{".png", ".jpg", ".jpeg", ".gif", ".webp"}
	if strings.Contains(path, "\n") || !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return "", false
	}
	return filepath.Clean(fspath.Absolute(dir, fspath.ExpandOwnHome(path))), true
}

func isLocalFile(address *url.URL) bool {
	return address.Scheme == "file" && (address.Host == "" || address.Host == "localhost")
}

// unquote undoes the quoting that terminals give a dropped path. A bare path may have a space or an apostrophe.
func unquote(path string) string {
	last := len(path) - 1
	if last > 0 && path[0] == '\'' && path[last] == '\'' {
		return strings.ReplaceAll(path[1:last], `'\''`, "'")
	}
	if last > 0 && path[0] == '"' && path[last] == '"' {
		path = path[1:last]
	}
	if runtime.GOOS == "windows" {
		return path
	}
	var bare strings.Builder
	for i := 0; i < len(path); i++ {
		if path[i] == '\\' && i+1 < len(path) {
			i++
		}
		bare.WriteByte(path[i])
	}
	return bare.String()
}

// ReadImage returns the content of a PNG, JPEG, GIF or WebP file.
func ReadImage(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, i18n.DesktopImageUnreadable.Err(err)
	case !info.Mode().IsRegular():
		return nil, i18n.DesktopNotAnImage.Err(path)
	case info.Size() > chat.MaxImage:
		return nil, i18n.DesktopImageTooLarge.Err(chat.MaxImage >> 20)
	}
	image, err := os.ReadFile(path)
	if err != nil {
		return nil, i18n.DesktopImageUnreadable.Err(err)
	}
	if !isImageData(image) {
		return nil, i18n.DesktopNotAnImage.Err(path)
	}
	return image, nil
}

// isImageData reports whether data starts as a PNG, JPEG, GIF or WebP does.
func isImageData(data []byte) bool { return chat.ImageType(data) != "" }
