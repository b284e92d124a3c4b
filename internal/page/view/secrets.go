package view

import (
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"
)

// Exposure is a node that holds a secret, with what it should hold instead.
type Exposure struct {
	Address    `json:"-"`
	Text       *string           `json:"text,omitempty"`
	Value      *string           `json:"value,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
}

// fetching are the attributes whose change would make the page fetch something.
var fetching = []string{"src", "srcset", "srcdoc", "href", "data", "poster", "style"}

// Exposures lists the nodes that hold a part of what spans finds in a text. The capture must not have been censored.
func (c *Capture) Exposures(spans func(string) [][2]int) (all []Exposure) {
	strs := &document{strings: c.Snapshot.Strings}
	for _, source := range c.Snapshot.Documents {
		nodes := source.Nodes
		at := func(i int) Address { return Address{cdp.FrameID(strs.text(source.FrameID)), nodes.BackendNodeID[i]} }
		// A secret may be spread over several nodes.
		var whole strings.Builder
		for i, kind := range nodes.NodeType {
			if kind == textNode {
				whole.WriteString(strs.text(nodes.NodeValue[i]))
			}
		}
		found, offset := spans(whole.String()), 0
		for i, kind := range nodes.NodeType {
			if text := strs.text(nodes.NodeValue[i]); kind == textNode {
				if masked := maskSpans(text, offset, found); masked != text {
					all = append(all, Exposure{Address: at(i), Text: &masked})
				}
				offset += len(text)
			}
			for pair := range slices.Chunk(nodes.Attributes[i], 2) {
				name, text := strs.text(domsnapshot.StringIndex(pair[0])), strs.text(domsnapshot.StringIndex(pair[1]))
				if masked := maskSpans(text, 0, spans(text)); masked != text && !slices.Contains(fetching, name) {
					all = append(all, Exposure{Address: at(i), Attributes: map[string]string{name: masked}})
				}
			}
		}
		for _, values := range []*domsnapshot.RareStringData{nodes.InputValue, nodes.TextValue} {
			for i := 0; values != nil && i < len(values.Index); i++ {
				text := strs.text(values.Value[i])
				if masked := maskSpans(text, 0, spans(text)); masked != text {
					all = append(all, Exposure{Address: at(int(values.Index[i])), Value: &masked})
				}
			}
		}
	}
	for _, frame := range c.Frames {
		all = append(all, frame.Exposures(spans)...)
	}
	return all
}

// maskSpans hides the spans in a text that begins at an offset of the one in which they were found.
func maskSpans(text string, offset int, spans [][2]int) string {
	for _, span := range slices.Backward(spans) {
		if start, end := max(0, span[0]-offset), span[1]-offset; end > 0 && start < len(text) {
			text = text[:start] + hiddenSecret + text[min(end, len(text)):]
		}
	}
	return text
}
