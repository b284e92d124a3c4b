package sitemap

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

func withoutQuery(address string) string {
	before, _, _ := strings.Cut(address, "?")
	return before
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return path.Base(parsed.Path)
}

// staysHere is true for a control that does not lead off the site, to a file, or out of the session.
func staysHere(page *view.Page, e *view.Element) bool {
	address := addressOf(e)
	isFile := e.HasAttr("download") || asksForFile.MatchString(address) || !slices.Contains(pageEndings, path.Ext(pathOf(address)))
	if address != "" && (site.Of(address) != site.Of(page.URL) || isFile || guard.IsSignInAddress(address)) {
		return false
	}
	return !e.Disabled() && !e.IsField() && e.Name() != "" && !guard.SignsOut(e) && !guard.SignsIn(e) && !turnsList(page, e) &&
		e.Attr("target") == "" && !e.HasAttr("data-method") && !e.HasAttr("data-turbo-method") && !hasCommandIn(address)
}

// turnsList is true for a pager or a column's heading. A link in a heading cell that leads to another path is neither.
func turnsList(page *view.Page, e *view.Element) bool {
	return e.ChoosesRows() && (addressOf(e) == "" || e.IsPageNumber() || withoutQuery(addressOf(e)) == withoutQuery(page.URL))
}

var asksForFile = regexp.MustCompile(`[?&]\w+=(csv|tsv|txt|rss|atom|json|xml|pdf|xlsx?)(&|$)`)

var pageEndings = []string{"", ".", ".html", ".htm", ".php", ".asp", ".aspx", ".jsp", ".cgi", ".do", ".pl"}

// hasCommandIn is true for an address with a word such as "delete" or "logout". Opening it may do that.
func hasCommandIn(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return true
	}
	return slices.ContainsFunc(sense.Commands(path.Base(parsed.Path)+" "+parsed.RawQuery), func(command string) bool {
		return command != "add" && command != "book" && !sense.Leads(command)
	})
}

// LeadsOn is true for a link, or a part of the navigation, that only shows something.
func LeadsOn(page *view.Page, e *view.Element) bool {
	setting := page.SettingOf(e)
	if !staysHere(page, e) || !guard.Click(setting).Harmless() || setting.Submits || e.LeadsHere() {
		return false
	}
	isAnchor := strings.Contains(addressOf(e), "#") && !strings.Contains(addressOf(e), "#/") && !strings.HasPrefix(e.Attr("href"), "#")
	if isAnchor || slices.Contains(sense.Commands(e.Name()), "edit") { // to open an editor may lock its page
		return false
	}
	if addressOf(e) == "" {
		return e.InNavigation() && !e.IsIcon() && e.IsShort() && !e.OpensMenu() && onlyShows(e.Name()) && !guard.Alters(setting)
	}
	// A link such as "Archive" may be a command, unless it stands in the navigation, where it is a folder.
	return !guard.Alters(setting) && (sense.Leads(e.Name()) || !sense.IsCommand(e.Name())) || e.InNavigation() && !sense.IsCommand(e.Name())
}

// choosesLook matches the address of a link that switches the language or the theme, which would last.
var choosesLook = regexp.MustCompile(`(?i)lang|locale|i18n|theme|/[a-z]{2}([-_][a-z]{2,4})?/?$`)

// onlyLeadsOn is LeadsOn for a link in a closed menu, of which only the name and the address are known.
func onlyLeadsOn(page *view.Page, link view.FoldedLink) bool {
	address := link.Address
	isPlain := !strings.Contains(address, "?") && slices.Contains(pageEndings, path.Ext(pathOf(address))) && !hasCommandIn(address)
	leaves := site.Of(address) != site.Of(page.URL) || guard.IsSignInAddress(address) || guard.NamesSigningOut(link.Name)
	return isPlain && !leaves && !sense.IsCommand(link.Name) && !sense.Alters(link.Name) && !choosesLook.MatchString(address)
}

func onlyShows(label string) bool {
	return !slices.ContainsFunc(sense.Commands(label), func(command string) bool { return command != "open" })
}

// Adds is true for a control that brings up the form for a new record.
func Adds(page *view.Page, e *view.Element) bool {
	commands, setting := sense.Commands(e.Name()), page.SettingOf(e)
	hasOnlyAdd := len(commands) > 0 && !slices.ContainsFunc(commands, func(c string) bool { return c != "add" && c != "book" })
	endsForm := setting.Submits && setting.Posts && len(setting.Fields) > 0
	return hasOnlyAdd && commands[0] == "add" && e.IsShort() && staysHere(page, e) && !endsForm
}
