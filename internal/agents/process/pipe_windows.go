package process

import "os"

// A pipe is a CLI's output.
type pipe = os.File

func newPipe(file *os.File) (*pipe, error) { return file, nil }
