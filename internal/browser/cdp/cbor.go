package cdp

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"unicode/utf16"

	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// The browser's processes speak a dialect of CBOR (RFC 8949) to one another. It has 32-bit integers and
// doubles, maps and arrays of no stated length that sit in envelopes, and byte strings for UTF-16 text.
// These are the first bytes of its items; the low five bits of the first four hold a number, or its width.
const (
	cborInteger  = 0x00
	cborNegative = 0x20
	cborUTF16    = 0x40
	cborUTF8     = 0x60
	cborArray    = 0x9f
	cborMap      = 0xbf
	cborBinary   = 0xd6
	cborEnvelope = 0xd8
	cborFalse    = 0xf4
	cborTrue     = 0xf5
	cborNull     = 0xf6
	cborDouble   = 0xfb
	cborEnd      = 0xff

	kindBits  = 0xe0
	oneByte   = 24
	twoBytes  = 25
	fourBytes = 26
)

// envelope is followed by four bytes that give the size of its content.
const (
	envelope     = "\xd8\x18\x5a"
	envelopeSize = len(envelope) + 4
)

// maxNesting counts envelopes too. The browser's own values end at a thousand levels.
const maxNesting = 10_000

var errCBOR = errors.New("malformed CBOR")

// toJSON converts one item.
func toJSON(item []byte) ([]byte, error) {
	r := cborReader{rest: item, json: make([]byte, 0, len(item)+len(item)/4)}
	if r.item(0); r.broken || len(r.rest) > 0 {
		return nil, errCBOR
	}
	return r.json, nil
}

type cborReader struct {
	rest, json []byte
	broken     bool
}

func (r *cborReader) take(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.broken = true
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *cborReader) number(width uint64) (n uint64) {
	for _, b := range r.take(width) {
		n = n<<8 | uint64(b)
	}
	return n
}

// argument reads the number that an item's first byte holds or announces.
func (r *cborReader) argument(first byte) uint64 {
	n := first &^ kindBits
	if n < oneByte {
		return uint64(n)
	}
	return r.number(1 << (n - oneByte))
}

func (r *cborReader) item(depth int) {
	switch first := byte(r.number(1)); {
	case depth > maxNesting:
		r.broken = true
	case first&kindBits == cborInteger:
		r.json = strconv.AppendUint(r.json, r.argument(first), 10)
	case first&kindBits == cborNegative:
		r.json = strconv.AppendInt(r.json, -1-int64(r.argument(first)), 10)
	case first == cborDouble:
		r.double(math.Float64frombits(r.number(8)))
	case first == cborEnvelope:
		r.take(uint64(envelopeSize - 1))
		r.item(depth + 1)
	case first == cborArray:
		r.members(depth, '[', ']')
	case first == cborMap:
		r.members(depth, '{', '}')
	case first&kindBits == cborUTF8:
		r.quote(string(r.take(r.argument(first))))
	case first&kindBits == cborUTF16:
		data := r.take(r.argument(first))
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
		r.quote(string(utf16.Decode(units)))
	case first == cborBinary:
		data := r.take(r.argument(byte(r.number(1))))
		r.json = append(base64.StdEncoding.AppendEncode(append(r.json, '"'), data), '"')
	case first == cborFalse, first == cborTrue:
		r.json = strconv.AppendBool(r.json, first == cborTrue)
	case first == cborNull:
		r.json = append(r.json, "null"...)
	default:
		r.broken = true
	}
}

func (r *cborReader) members(depth int, open, shut byte) {
	r.json = append(r.json, open)
	for i := 0; !r.broken && len(r.rest) > 0 && r.rest[0] != cborEnd; i++ {
		if i > 0 {
			r.json = append(r.json, ',')
		}
		if open == '{' {
			kind := r.rest[0] & kindBits
			r.broken = kind != cborUTF8 && kind != cborUTF16
			r.item(depth + 1)
			r.json = append(r.json, ':')
		}
		r.item(depth + 1)
	}
	r.take(1)
	r.json = append(r.json, shut)
}

func (r *cborReader) quote(text string) {
	quoted, _ := jsonv2.Marshal(text, jsonv2.AllowInvalidUTF8(true)) // with that, no text fails
	r.json = append(r.json, quoted...)
}

func (r *cborReader) double(f float64) {
	switch size := math.Abs(f); {
	case f == float64(int32(f)): // as most lengths in a page are
		r.json = strconv.AppendInt(r.json, int64(f), 10)
	case size >= 1e-6 && size < 1e21: // where JavaScript writes no exponent
		r.json = strconv.AppendFloat(r.json, f, 'f', -1, 64)
	case size <= math.MaxFloat64:
		r.json = strconv.AppendFloat(r.json, f, 'e', -1, 64)
	default:
		r.json = append(r.json, "null"...)
	}
}

// fromJSON converts one value.
func fromJSON(value []byte) ([]byte, error) {
	var w cborWriter
	err := jsonv2.Unmarshal(value, &w)
	return w.cbor, err
}

type cborWriter struct{ cbor []byte }

func (w *cborWriter) UnmarshalJSONFrom(decoder *jsonv2.Decoder) error {
	var open []int // where the content of each unfinished envelope starts
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		switch token.Kind() {
		case '{':
			open = append(open, w.begin(cborMap))
		case '[':
			open = append(open, w.begin(cborArray))
		case '}', ']':
			start := open[len(open)-1]
			w.cbor, open = append(w.cbor, cborEnd), open[:len(open)-1]
			binary.BigEndian.PutUint32(w.cbor[start-4:], uint32(len(w.cbor)-start))
		case '"':
			text := token.String()
			w.head(cborUTF8, uint32(len(text)))
			w.cbor = append(w.cbor, text...)
		case '0':
			w.number(token.String())
		case 'f':
			w.cbor = append(w.cbor, cborFalse)
		case 't':
			w.cbor = append(w.cbor, cborTrue)
		default:
			w.cbor = append(w.cbor, cborNull)
		}
		if len(open) == 0 {
			return nil
		}
	}
}

func (w *cborWriter) begin(kind byte) (start int) {
	w.cbor = append(append(w.cbor, envelope...), 0, 0, 0, 0, kind)
	return len(w.cbor) - 1
}

func (w *cborWriter) head(kind byte, n uint32) {
	switch {
	case n < oneByte:
		w.cbor = append(w.cbor, kind|byte(n))
	case n <= math.MaxUint8:
		w.cbor = append(w.cbor, kind|oneByte, byte(n))
	case n <= math.MaxUint16:
		w.cbor = binary.BigEndian.AppendUint16(append(w.cbor, kind|twoBytes), uint16(n))
	default:
		w.cbor = binary.BigEndian.AppendUint32(append(w.cbor, kind|fourBytes), n)
	}
}

func (w *cborWriter) number(text string) {
	switch f, _ := strconv.ParseFloat(text, 64); { // one too large becomes infinite, as in JavaScript
	case f != float64(int32(f)):
		w.cbor = binary.BigEndian.AppendUint64(append(w.cbor, cborDouble), math.Float64bits(f))
	case f < 0:
		w.head(cborNegative, uint32(-1-f))
	default:
		w.head(cborInteger, uint32(f))
	}
}
