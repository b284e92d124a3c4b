// Package textfile reads the text files that people write for errand.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize is the largest such file, in bytes. A storage state is the one that may come near it.
const maxSize = 64 << 20

// Read returns a file as UTF-8, also if an editor has saved it with a byte order mark or as UTF-16.
func Read(path string) ([]byte, error) {
	data, err := ReadRaw(path, maxSize)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}

// ReadRaw returns a file's bytes, and refuses more than a limit of whole megabytes. The file may be a pipe, which tells no size.
func ReadRaw(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s has more than %d MB, which is the most for such a file", path, limit>>20)
	}
	return data, err
}
