package view

import "slices"

// maxPasswordFields bounds the fields that a tab remembers as those of passwords.
const maxPasswordFields = 100

// hidePasswords hides the text of each password field, since a snapshot holds it in clear. A field stays one when
// the page's "show password" button makes it plain text.
func (r *Refs) hidePasswords(p *Page) {
	for _, doc := range p.documents {
		for i := range doc.nodes {
			n := &doc.nodes[i]
			if n.tag != "input" {
				continue
			}
			known := slices.Contains(r.passwordFields, n.id())
			n.isPassword = known || n.inputType() == "password"
			if n.isPassword && !known {
				r.passwordFields = append(r.passwordFields[max(0, len(r.passwordFields)-maxPasswordFields):], n.id())
			}
			if n.isPassword && n.value != "" {
				n.value = hiddenSecret
			}
		}
	}
}
