package store

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"tasuki/internal/i18n"
)

const (
	folderMode = 0o700
	fileMode   = 0o600

	tries     = 4
	retryStep = 15 * time.Millisecond // so the waits are 15, 30 and 45 ms

	byteOrderMark = "\uFEFF"
	damagedSuffix = ".damaged-"
)

// A handle is what the store uses of an *os.File.
type handle interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Sync() error
	Stat() (fs.FileInfo, error)
}

// disk is the way to every file of ours. Tests swap its parts to make them fail.
type disk struct {
	openFile func(path string, flag int) (handle, error)
	rename   func(from, to string) error
	sleep    func(time.Duration)
}

func realDisk() *disk {
	return &disk{
		openFile: func(path string, flag int) (handle, error) { return openShared(path, flag) },
		rename:   os.Rename,
		sleep:    time.Sleep,
	}
}

// retry outlasts a scanner or a sync tool that holds a file for a moment.
func (d *disk) retry(op func() error) error {
	for try := 1; ; try++ {
		err := op()
		if err == nil || errors.Is(err, ErrMissing) || try == tries {
			return err
		}
		d.sleep(time.Duration(try) * retryStep)
	}
}

// A source is an open file whose reads are retried.
type source struct {
	handle
	disk *disk
	path string
	info fs.FileInfo // as it was when opened

	damaged int  // lines that scan has skipped
	torn    bool // scan has met a last line with no newline
}

// open is the one way to read a file. It fails with ErrMissing or *UnreadableError.
func (d *disk) open(path string, flag int) (*source, error) {
	src := &source{disk: d, path: path}
	err := d.retry(func() (err error) {
		src.handle, err = d.openFile(path, flag)
		if err != nil {
			if errors.Is(err, fs.ErrNotExist) && absent(path) {
				return ErrMissing
			}
			return err
		}
		src.info, err = src.Stat()
		if err == nil && !src.info.Mode().IsRegular() {
			err = i18n.StoreNotAFile.Err()
		}
		if err != nil {
			src.Close()
		}
		return err
	})
	switch {
	case err == nil:
		return src, nil
	case errors.Is(err, ErrMissing):
		return nil, err
	default:
		return nil, &UnreadableError{path, err}
	}
}

// openToWrite creates a file only if it is truly missing.
func (d *disk) openToWrite(path string) (*source, error) {
	flag := os.O_RDWR
	if absent(path) {
		flag |= os.O_CREATE
	}
	src, err := d.open(path, flag)
	if errors.Is(err, ErrMissing) { // It is the folder that is missing.
		err = &UnreadableError{path, fs.ErrNotExist}
	}
	return src, err
}

// absent tells a missing file from a link to a drive that is not mounted.
func absent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) || isImpossibleName(err)
}

// ReadAt fills p or fails: callers never read past the size that they saw.
func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	err := s.disk.retry(func() error {
		_, err := s.handle.ReadAt(p, offset)
		return err
	})
	if err != nil {
		return 0, &UnreadableError{s.path, err}
	}
	return len(p), nil
}

func (d *disk) read(path string) ([]byte, error) {
	src, err := d.open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	data := make([]byte, src.info.Size())
	_, err = src.ReadAt(data, 0)
	return data, err
}

// ReadFile reads a whole file with the store's retries. It fails with ErrMissing or *UnreadableError.
func ReadFile(path string) ([]byte, error) { return realDisk().read(path) }

// load reads a whole JSON file. With any error it gives the zero value.
func load[T any](d *disk, path string) (T, error) {
	var value, zero T
	data, err := d.read(path)
	if err != nil {
		return zero, err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), &value); err != nil {
		return zero, &damagedError{path, err}
	}
	return value, nil
}

// rewrite is the one save path of a whole JSON file. It reads the file first, so
// that an unreadable one is never written over and a damaged one is kept.
func rewrite[T any](d *disk, path string, change func(*T) error) error {
	value, err := load[T](d, path)
	if isDamaged(err) {
		err = d.quarantine(path, damagedSuffix)
	}
	if err != nil && !errors.Is(err, ErrMissing) {
		return notSaved(path, err)
	}
	if err := change(&value); err != nil {
		return err
	}
	var data bytes.Buffer
	if err := encode(&data, value); err != nil {
		return notSaved(path, err)
	}
	return d.replace(path, &data)
}

// encode appends one line of JSON, or nothing if it fails.
func encode(to *bytes.Buffer, value any) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// quarantine moves a file out of the way, under a name that keeps it for the user.
func (d *disk) quarantine(path, suffix string) error {
	kept := path + suffix + time.Now().UTC().Format("20060102T150405-") + rand.Text()[:4]
	return d.retry(func() error { return d.rename(path, kept) })
}

// replace puts a whole file in place by temp file, sync and rename. The caller
// holds a lock, so the temp file's name is fixed and a crash leaves at most one.
func (d *disk) replace(path string, content io.Reader) error {
	temp := path + ".tmp"
	err := d.create(temp, content)
	if err == nil {
		err = d.retry(func() error { return d.rename(temp, path) })
	}
	if err != nil {
		os.Remove(temp)
		return notSaved(path, err)
	}
	syncFolder(filepath.Dir(path))
	return nil
}

func (d *disk) create(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	file, err := d.openFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	if _, err = io.Copy(io.NewOffsetWriter(file, 0), content); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// syncFolder makes a new name outlast a power cut, where the system has a way to.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
