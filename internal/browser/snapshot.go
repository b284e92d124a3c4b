package browser

import (
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/domsnapshot"
)

// snapshotReply decodes a snapshot, and spares the work on its two largest parts.
type snapshotReply struct {
	Documents []struct {
		domsnapshot.DocumentSnapshot
		Layout struct {
			domsnapshot.LayoutTreeSnapshot
			Styles sharedStyles `json:"styles"`
		} `json:"layout"`
		TextBoxes struct{} `json:"textBoxes"` // of no use to a view
	} `json:"documents"`
	Strings []string `json:"strings"`
}

func (r *snapshotReply) result() *domsnapshot.CaptureSnapshotResult {
	result := &domsnapshot.CaptureSnapshotResult{Strings: r.Strings}
	for i := range r.Documents {
		d := &r.Documents[i]
		d.Layout.LayoutTreeSnapshot.Styles = d.Layout.Styles
		d.DocumentSnapshot.Layout = &d.Layout.LayoutTreeSnapshot
		result.Documents = append(result.Documents, &d.DocumentSnapshot)
	}
	return result
}

// sharedStyles are those of each box. A page has few that differ, so each is decoded and kept once.
type sharedStyles []domsnapshot.ArrayOfStrings

func (s *sharedStyles) UnmarshalJSONFrom(decoder *jsonv2.Decoder) error {
	known := map[string]domsnapshot.ArrayOfStrings{}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		var written jsonv2.Value
		if written, err = decoder.ReadValue(); err != nil {
			break
		}
		styles, seen := known[string(written)]
		if !seen {
			err = jsonv2.Unmarshal(written, &styles)
			known[string(written)] = styles
		}
		*s = append(*s, styles)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}
