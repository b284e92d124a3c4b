package record

import (
	"net/url"
	"regexp"
	"slices"

	"errand/internal/guard/secret"
	"errand/internal/page/view"
)

// parameterInAddress captures the name and the value.
var parameterInAddress = regexp.MustCompile(`[?&]([^\s?&=#]+)=([^\s&#"]+)`)

func (r *recording) notePasswordField(e *view.Element) {
	if name := url.QueryEscape(e.Attr("name")); !slices.Contains(r.passwordParameters, name) {
		r.passwordParameters = append(r.passwordParameters, name)
	}
}

// hideParameters masks a password that a form has put into an address. The recording knows only its field's name.
func (r *recording) hideParameters(text string) string {
	return parameterInAddress.ReplaceAllStringFunc(text, func(parameter string) string {
		match := parameterInAddress.FindStringSubmatch(parameter)
		if !slices.Contains(r.passwordParameters, match[1]) {
			return parameter
		}
		return parameter[:len(parameter)-len(match[2])] + secret.Reference(secret.NameFor(r.URL()))
	})
}
