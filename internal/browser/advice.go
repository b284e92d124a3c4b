package browser

// Advice names what on this machine limits a launched browser, or puts it at risk, each with its cure.
func (b *Browser) Advice() (advice []string) {
	if b.profile == nil {
		return nil
	}
	if isElevated() {
		advice = append(advice, "errand runs as an administrator, and so does its browser. "+
			"It is safer to start it from a terminal that was not opened with \"Run as administrator\".")
	}
	if b.profile.forgetsSession {
		advice = append(advice, lastWindowAdvice)
	}
	return advice
}
