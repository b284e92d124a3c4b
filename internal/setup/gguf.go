package setup

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The numbers that the GGUF format gives to types of values, of tensors and of files.
const (
	ggufUint32   uint32 = 4
	ggufInt32    uint32 = 5
	ggufFloat32  uint32 = 6
	ggufBool     uint32 = 7
	ggufString   uint32 = 8
	ggufArray    uint32 = 9
	ggufF32      uint32 = 0
	ggufBF16     uint32 = 30
	ggufBF16File uint32 = 32
)

// ggufAlignment is the multiple of bytes at which a tensor begins.
const ggufAlignment = 32

// ggufHeader is all of a GGUF file that comes before the weights. Each setting and each tensor is a list of its fields.
func ggufHeader(settings, tensors [][]any) []byte {
	var header bytes.Buffer
	putGGUF(&header, []byte("GGUF"), uint32(3), uint64(len(tensors)), uint64(len(settings)))
	for _, fields := range slices.Concat(settings, tensors) {
		putGGUF(&header, fields...)
	}
	return append(header.Bytes(), make([]byte, -header.Len()&(ggufAlignment-1))...)
}

func putGGUF(to *bytes.Buffer, values ...any) {
	for _, value := range values {
		switch value := value.(type) {
		case string:
			putGGUF(to, uint64(len(value)), []byte(value))
		case []string:
			for _, text := range value {
				putGGUF(to, text)
			}
		default:
			_ = binary.Write(to, binary.LittleEndian, value) // a buffer takes everything
		}
	}
}
