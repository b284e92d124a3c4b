package guard

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/tool"
)

// vocabulary holds the words for an effect. English needs word boundaries, and Chinese has none.
func vocabulary(english, chinese string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(` + english + `)\b|` + chinese)
}

// The gravest effect comes first: "Pay and send" pays.
var effects = []struct {
	effect tool.Effect
	words  *regexp.Regexp
}{
	{tool.Pay, vocabulary(`pay|buy|purchase|donate|place (your |the |my )?order|(confirm|complete|submit|make) (your |the |a )?(order|payment|booking|transfer)|transfer (money|funds)`,
		`支付|付款|购买|下单|提交订单|确认订单|转账|充值|捐款`)},
	{tool.Credentials, vocabulary(`(change|update|reset|set|save) (your |my |the |a )?(new )?password`, `(修改|更改|重置|设置)密码`)},
	{tool.Delete, vocabulary(`delete|remove|erase|discard|destroy|purge|expunge|to (the )?(trash|bin)|^trash$|^empty|clear all|(close|deactivate) (my |your )?account`,
		`删除|移除|清空|丢弃|销毁|注销账`)},
	{tool.Send, vocabulary(`send|resend|submit|post|publish|tweet|repost|invite`, `发送|提交|发布|发表|发帖|寄出`)},
}

var (
	// places hold things and do nothing: "Sent", "Deleted items", "Purchase history".
	places      = vocabulary(`history|methods?|settings|options`, `已\p{Han}+|记录|方式|设置$`)
	bins        = vocabulary(`trash|bin|deleted?`, `回收站|垃圾箱|废纸篓|删除`)
	affirmative = vocabulary(`ok|okay|yes|confirm|continue|proceed|accept|sure`, `确定|确认|^是|继续|^好`)
	negative    = vocabulary(`^cancel$|^no|^don.?t|^keep|^back|^close$`, `^取消|^否|^不|^返回|^关闭$`)
	harmless    = vocabulary(`search|find|filter|look ?up|log ?in|sign ?in|log ?on|^go$|preview`, `搜索|查找|查询|检索|筛选|登录|登入|预览`)
	messageBox  = vocabulary(`message|comment|reply|chat|post|say`, `消息|评论|回复|留言|聊天`)
	cardNumber  = vocabulary(`cc-number|card number`, `卡号`)
	oldPassword = vocabulary(`current|old`, `当前|旧|原`)
)

// effectOf is the effect that a text speaks of.
func effectOf(text string) tool.Effect {
	for _, known := range effects {
		if known.words.MatchString(text) {
			return known.effect
		}
	}
	return tool.Interact
}

// commandOf is the effect of a label that reads as an order. A link's text is often a
// subject or a title, in which "send" is only a word.
func commandOf(label string) tool.Effect {
	words := strings.Fields(label)
	if len(words) == 0 || len(words) > 4 || strings.EqualFold(label, "trash") {
		return tool.Interact
	}
	if strings.ContainsFunc(label, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		if utf8.RuneCountInString(label) > 8 {
			return tool.Interact
		}
		return effectOf(label)
	}
	for _, known := range effects {
		if at := known.words.FindStringIndex(label); at != nil && (at[0] == 0 || known.effect == tool.Delete && len(words) <= 3) {
			return known.effect
		}
	}
	return tool.Interact
}
