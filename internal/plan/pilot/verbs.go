package pilot

import (
	"regexp"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/guard/site"
	"errand/internal/skills/ask"
	"errand/tool"
)

// Offers reports whether the agent may use one of the browser's tools now.
func (p *Pilot) Offers(t *tool.Tool) bool {
	switch {
	case belongings[t.Name] != nil:
		return p.ByExtension && belongings[t.Name].MatchString(p.said)
	case slices.Contains(occasionalTools, t.Name) && !slices.Contains(p.offered, t.Name) && t.Usable():
		p.offered = append(p.offered, t.Name) // and it stays: with native calls, each change to the list makes the server read the whole prompt again
	}
	return slices.Contains(p.offered, t.Name) || slices.Contains(agentTools, t.Name) || t.Name == ask.AskTool
}

// belongings are the tools for the person's own browser, each with the words of a task that may need it.
var belongings = map[string]*regexp.Regexp{
	"browser_bookmarks":        regexp.MustCompile(`(?i)bookmark|favou?rites|书签|收藏`),
	"browser_history":          regexp.MustCompile(`(?i)\b(my|brows\w+) history|\b(I|was) (visited|read|saw|reading|looking at)\b|历史记录|浏览记录|(访问|浏览|看)过`),
	"browser_download_history": regexp.MustCompile(`(?i)\bdownloads\b|\bI download|下载(过|记录|的|了)`),
	"browser_notify":           regexp.MustCompile(`(?i)\b(notify|alert) me|notification|通知我|提醒我`),
	"browser_arrange_tab":      regexp.MustCompile(`(?i)\b((un)?pin|move)\b.*\btab\b|(固定|移动).*标签|标签.*(固定|移)`),
	"browser_evaluate":         regexp.MustCompile(`(?i)\b(javascript|js|(run|use|with) (a|this) script)\b|脚本`),
	"browser_clipboard":        regexp.MustCompile(`(?i)clipboard|\b(copy|copied|paste)\b|剪贴板|复制|粘贴`),
}

// idle are the tools on which a small model that has lost its way spends its steps, each with the
// words of a task that may need it.
var idle = map[string]*regexp.Regexp{
	"browser_navigate":        regexp.MustCompile(`(?i)://|\w\.[a-z]{2,}|localhost|\b(visit|reload|refresh|url|website|site)\b|访问|前往|刷新|网址|网站`),
	"browser_navigate_back":   regexp.MustCompile(`(?i)\b(back|return|previous|each|every)\b|返回|后退|上一|每`),
	"browser_take_screenshot": regexp.MustCompile(`(?i)screen ?shot|picture|image|capture|snapshot|photo|截图|截屏|图片|拍`),
	"browser_wait_for":        regexp.MustCompile(`(?i)\b(wait|until|once|appears?|finish\w*|ready)\b|等|直到|出现|完成后`),
	"browser_hover":           regexp.MustCompile(`(?i)hover|mouse|point at|tooltip|悬停|鼠标`),
	"browser_press_key":       regexp.MustCompile(`(?i)\b(keyboard|shortcut|esc(ape)?|ctrl|arrow)\b|\b(press|hit) (the )?(enter|return|tab|space|\S+ key)|按键|回车|快捷键`),
	"browser_scroll":          regexp.MustCompile(`(?i)\bscroll (up|down|to|through)|\bbottom\b|滚动|底部`),
	"browser_find":            regexp.MustCompile(`(?i)\b(on|in) th(is|e) page\b|本页|页面[上中里]`),
	"browser_tabs":            regexp.MustCompile(`(?i)\b(new|other|another|browser|this) (tab|window)|标签页|窗口`),
	"browser_each":            regexp.MustCompile(`(?i)\b(all|every|each|any|those|these|ones|them|messages|mails|rows|items)\b|所有|每|全部|都|邮件`),
	"browser_extract":         regexp.MustCompile(`(?i)\b(collect|export|extract|save|all|every|how many|count|total|sum|compare|csv|xlsx|json|spreadsheet)\b|收集|导出|保存|所有|全部|多少|统计|合计|对比|比较`),
	"browser_compare":         regexp.MustCompile(`(?i)compar|differ|match|missing|against|对比|比较|比对|核对|差异|不同`),
	"browser_data":            regexp.MustCompile(`(?i)\b(collect|export|extract|save|sort|filter|all|every|how many|count|total|sum|average|most|least|csv|xlsx|json|spreadsheet)\b|收集|导出|保存|排序|筛选|所有|全部|多少|统计|合计|平均|最`),
	"browser_mail_report":     regexp.MustCompile(`(?i)\b(report|digest|week(ly)?)\b|周报|报告|汇总`),
	"browser_invitation":      regexp.MustCompile(`(?i)invit|calendar|\.ics|邀请|日历|日程`),
	"browser_ocr":             regexp.MustCompile(`(?i)picture|image|photo|scan|chart|图|照片|扫描`),
}

// suggests keeps those out of a constrained model's choices, unless the task or the page calls for them,
// or the model has got nowhere without them.
func (p *Pilot) suggests(t *tool.Tool) bool {
	if t.Name == "done" || t.Name == "give_up" {
		begun := p.steps > 0 || sense.Asks(p.Request, false) || len(sense.Commands(p.Request)) == 0
		return p.setbacks > 0 || begun && !p.Skills.Hints.Unfinished()
	}
	words := idle[t.Name]
	if words == nil || words.MatchString(p.Request+"\n"+p.said) {
		return true
	}
	switch t.Name {
	case "browser_wait_for":
		return p.Skills.Busy()
	case "browser_navigate":
		return site.Of(p.Skills.URL()) == ""
	case "browser_tabs":
		tabs, _ := p.Skills.AllTabs()
		return len(tabs) > 1
	case "browser_hover", "browser_press_key", "browser_scroll", "browser_find", "browser_navigate_back":
		return p.setbacks >= manySetbacks
	}
	return false
}

// manySetbacks is how many steps of a task fail or change nothing before the plain verbs are taken not to be enough.
const manySetbacks = 2
