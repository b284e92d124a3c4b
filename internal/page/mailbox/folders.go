package mailbox

import (
	"slices"
	"strings"

	"errand/internal/page/view"
)

var (
	archiveFolder = label(`<archive-folder>`)
	moveToNamed   = vocabulary.Regexp(`(?i)^<move-to>\s*`)
)

// Destination is the name of the folder that a control's label, or an option, may move a message to.
func Destination(label string) string {
	if Commands["archive"].Button.MatchString(label) {
		return "Archive"
	}
	return strings.TrimRight(moveToNamed.ReplaceAllString(label, ""), ".…")
}

// folders lists the controls of a page that may open a folder.
func folders(page *view.Page) []*view.Element {
	list := page.ListOfAtLeast(1)
	hasRecords := list != nil && len(list.Rows[0].Fields) > 1 // or else it is the folders themselves
	return slices.DeleteFunc(page.Controls(true), func(e *view.Element) bool {
		opens := slices.Contains([]string{"link", "treeitem", "tab", "clickable", "button"}, e.Role)
		return !opens || !e.IsShort() || e.InDialog() || hasRecords && list.Holds(e)
	})
}

// IsFolder is true for a control that stands beside the inbox, and is of the same kind.
func IsFolder(page *view.Page, e *view.Element) bool {
	if !e.Beside(Inbox) {
		return false
	}
	inboxes := slices.DeleteFunc(page.Controls(true), func(other *view.Element) bool {
		return !Inbox.MatchString(other.Name())
	})
	return len(inboxes) == 0 || slices.ContainsFunc(inboxes, func(inbox *view.Element) bool { return inbox.Role == e.Role })
}

// Folder returns the control that opens the folder of that name, or nil. A button of the same name is the command,
// unless it stands beside the inbox.
func Folder(page *view.Page, name string) *view.Element {
	if name == "" {
		return nil
	}
	var found []*view.Element
	for _, e := range folders(page) {
		same := strings.EqualFold(e.Caption(), name) || strings.EqualFold(e.Name(), name)
		called := same || archiveFolder.MatchString(name) && archiveFolder.MatchString(e.Caption())
		leads := e.Role == "treeitem" || e.Role == "tab" || e.Role == "link" && e.Link() != "" && e.Attr("href") != "#"
		if called && (leads || IsFolder(page, e)) && !page.SettingOf(e).InMenu() {
			found = append(found, e)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// OpenFolder is the name of the folder that the page shows, or empty. other is any other folder's control.
func OpenFolder(page *view.Page, other *view.Element) string {
	var siblings []*view.Element
	nearest := 0
	for _, e := range folders(page) {
		named := slices.Contains(strings.FieldsFunc(page.Title, isTitleBreak), e.Caption())
		if e == other || e.Role != other.Role || !e.IsCurrent() && !named {
			continue
		}
		if nearness := e.Nearness(other); nearness > nearest {
			siblings, nearest = nil, nearness
		}
		if e.Nearness(other) == nearest {
			siblings = append(siblings, e)
		}
	}
	if len(siblings) != 1 {
		return ""
	}
	return siblings[0].Caption()
}

func isTitleBreak(r rune) bool { return strings.ContainsRune(" -–—|·:()", r) }
