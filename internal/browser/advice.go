package browser

import "fmt"

// Advice names what on this machine limits a launched browser, or puts it at risk, each with its cure.
func (b *Browser) Advice() (advice []string) {
	if b.profile == nil {
		return nil
	}
	if b.isConfined() {
		advice = append(advice, fmt.Sprintf("The browser is the %s, which is confined. Logins, downloads and uploads work, "+
			"but a file:// address may not. For those, install Chrome or Edge from its maker's package.", b.profile.sandbox))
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
