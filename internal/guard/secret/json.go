package secret

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// document is a decoded object or list of JSON, whose texts can be replaced.
type document struct {
	root any
	// fields are in the order of the lists, and within an object in that of its keys.
	fields  []field
	changed bool
}

// field is a string or a number in a document.
type field struct {
	// path is the keys that lead to it.
	path     []string
	text     string
	isNumber bool
	put      func(any)
}

func (f field) key() string {
	if len(f.path) == 0 {
		return ""
	}
	return f.path[len(f.path)-1]
}

// decode returns nil for a text that is no object or list. rename is applied to each key.
func decode(text string, rename func(string) string) *document {
	if text == "" || text[0] != '{' && text[0] != '[' || !json.Valid([]byte(text)) {
		return nil
	}
	d := &document{}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&d.root) != nil {
		return nil
	}
	d.collect(d.root, nil, nil, rename)
	return d
}

func (d *document) collect(value any, path []string, put func(any), rename func(string) string) {
	switch value := value.(type) {
	case string:
		d.fields = append(d.fields, field{path, value, false, put})
	case json.Number:
		d.fields = append(d.fields, field{path, value.String(), true, put})
	case []any:
		for i, item := range value {
			d.collect(item, path, func(other any) { value[i] = other }, rename)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			member, name := value[key], rename(key)
			if name != key {
				delete(value, key)
				value[name], d.changed = member, true
			}
			d.collect(member, append(slices.Clip(path), name), func(other any) { value[name] = other }, rename)
		}
	}
}

func (d *document) replace(f field, text string) {
	if text != f.text {
		f.put(text)
		d.changed = true
	}
}

// encode returns the document's text, which is the original if nothing has changed.
func (d *document) encode(original string) string {
	if !d.changed {
		return original
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(d.root) // what was decoded can be encoded
	return strings.TrimSpace(out.String())
}

// HideJSON is Hide for a text that may be JSON, which then stays valid.
func (m *Mask) HideJSON(text string) string {
	hidden := m.Hide(text)
	if hidden == text {
		return text
	}
	d := decode(text, m.hideKey)
	if d == nil {
		return hidden
	}
	for _, f := range d.fields {
		if !f.isNumber || len(f.text) >= minLoose {
			d.replace(f, m.Hide(f.text))
		}
	}
	return d.encode(text)
}

// hideKey leaves a short key alone, since that names a field of errand's own.
func (m *Mask) hideKey(key string) string {
	if len(key) < 2*minLoose {
		return key
	}
	return m.Hide(key)
}
