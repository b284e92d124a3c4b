package view

// InPane is true for a list that a frame or a scrolling box holds, so that a picture of the whole page may lack rows.
func (l *List) InPane() bool {
	if len(l.Rows) == 0 {
		return false
	}
	last := l.Rows[len(l.Rows)-1].node
	return last.closest(func(n *node) bool {
		return n.is("iframe", "frame") || n.laidOut && n.clips() && n.box.bottom()+speck < last.box.bottom()
	}) != nil
}
