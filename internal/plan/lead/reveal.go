package lead

import "context"

// In one task, at most so many menus and sections are opened, and so many pages turned.
const (
	maxReveals = 4
	maxTurns   = 20
)

// leaf turns pages until one shows what the request says to find.
func (l *Leader) leaf(ctx context.Context) {
	for ; l.turns < maxTurns; l.turns++ {
		page, err := l.Browser.See(ctx, false)
		if err != nil || page.Next() == nil {
			return
		} else if page.Lacks(l.Request) == "" {
			break
		} else if result, err := l.call("browser_click", args{"target": page.Name(page.Next())}); err != nil || result.Unchanged {
			break
		}
	}
	l.turns = maxTurns
}

// reveal opens the menus, tabs and sections that hide what the request names. It points before it
// clicks, since a click on a menu's heading may choose that.
func (l *Leader) reveal(ctx context.Context) {
	for pointed := ""; l.reveals < maxReveals; {
		page, err := l.Browser.See(ctx, false)
		if err != nil {
			return
		}
		_, opener := page.Hidden(l.Request)
		if opener == nil || !opener.Discloses() {
			return
		}
		verb, target := "browser_click", page.Name(opener)
		if opener.Role == "menuitem" && target != pointed {
			verb, pointed = "browser_hover", target
		}
		l.reveals++
		if _, err := l.call(verb, args{"target": target}); err != nil {
			return
		}
	}
}
