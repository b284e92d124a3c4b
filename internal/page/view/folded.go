package view

import "slices"

// FoldedLink is a link of a page's navigation that a closed menu hides.
type FoldedLink struct{ Name, Address string }

// FoldedLinks leaves out those that a script handles, or that fetch a file.
func (p *Page) FoldedLinks() (links []FoldedLink) {
	for n := range p.root.all() {
		if n.live || n.isText() || n.webLink() == "" || n.closest((*node).isNavigation) == nil {
			continue
		}
		if slices.ContainsFunc([]string{"onclick", "download", "target", "data-method", "data-turbo-method", "hreflang", "lang"}, n.has) {
			continue
		}
		name := ""
		for inner := range n.all() {
			if inner.isText() {
				name += inner.text
			}
		}
		if name = clean(name); name != "" && len(name) <= maxHint {
			links = append(links, FoldedLink{name, n.webLink()})
		}
	}
	return links
}
