package lead

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/skills/session"
)

// mailVerbs are the steps of browser_each that a request may ask for, each with the words that ask for it.
var mailVerbs = []struct {
	name  string
	words *regexp.Regexp
}{
	{"mark_read", regexp.MustCompile(`(?i)\bmark\b.*\bread\b|[标设].{0,4}已读`)},
	{"mark_unread", regexp.MustCompile(`(?i)\bmark\b.*\bas unread\b|[标设].{0,2}为未读`)},
	{"star", regexp.MustCompile(`(?i)\b(star|flag)\b|\bas (starred|flagged)\b|([标加打].{0,3})(星|旗)`)},
	{"unstar", regexp.MustCompile(`(?i)\bun(star|flag)\b|取消.*(星|旗)标`)},
	{"delete", regexp.MustCompile(`(?i)\b(delete|trash)\b|删`)},
	{"archive", regexp.MustCompile(`(?i)(^|\b(and|then|please) |[.,;] )archive\b|归档|存档`)},
	{"move", regexp.MustCompile(`(?i)\bmove\b|移动?[到至入]`)},
	{"reply", regexp.MustCompile(`(?i)\b(reply|respond)\b|回复|答复`)},
}

// unruly are the words of a request that no rule below can honour: dates, exceptions, counts and other deeds.
var unruly = regexp.MustCompile(`(?i)\d|\b(older|newer|old|latest|last|first|newest|oldest|before|after|since|today|yesterday|week|month|year|except|unless|but|not|don't|never|if|` +
	`forward|draft|attachments?|schedule|click|press)\b|点击|之前|之后|以前|以后|今天|昨天|[本上这]个?[周月]|最[新近早后]|第一|除了|除非|不要|如果|转发|草稿|附件`)

func verbsOf(request string) (verbs []string) {
	request = sense.Unquoted(request)
	for _, verb := range mailVerbs {
		if verb.words.MatchString(request) && !unruly.MatchString(request) && !sense.Asks(request, true) {
			verbs = append(verbs, verb.name)
		}
	}
	return verbs
}

// rule is one thing to do to some messages, as the model writes it.
type rule struct {
	Do      string `json:"do"`
	Sender  string `json:"sender"`
	Subject string `json:"subject"`
	State   string `json:"state"`
	Kind    string `json:"kind"`
	Text    string `json:"text"`
}

const rulesJob = `Turn a request about a mailbox into rules, one for each thing to do. sender and subject are words that they contain. ` +
	`kind is a yes/no question, only for a sort of mail that has to be judged. text is a reply or a folder. Leave empty what the request does not say.
Request: Archive unread mail from Tom Reed.
{"rules":[{"do":"archive","sender":"Tom Reed","subject":"","state":"unread","kind":"","text":""}]}
Request: 把标题含“报销”的邮件移到“财务”，再删掉所有社交网站的提醒，好友私信不算。
{"rules":[{"do":"move","sender":"","subject":"报销","state":"any","kind":"","text":"财务"},{"do":"delete","sender":"","subject":"","state":"any","kind":"Is this a notification from a social network, and not a private message from a friend?","text":""}]}`

// obey has the model write a request as rules, and carries them out if they hold all that it quotes.
func (l *Leader) obey(ctx context.Context, verbs []string, letters []letter) (finding string) {
	var reply struct{ Rules []rule }
	if _, err := l.Browser.Consult(ctx, rulesJob, "Request: "+l.Request, map[string]any{"rules": rulesSchema(l.Request, verbs, letters)}, &reply); err != nil {
		return ""
	}
	senders := sendersIn(l.Request, letters)
	if len(reply.Rules) == 1 && len(senders) == 1 && reply.Rules[0].Sender == "" && !conjunction.MatchString(sense.Unquoted(l.Request)) {
		reply.Rules[0].Sender = senders[0] // which can only make the rule narrower
	}
	if !sound(reply.Rules, verbs, senders, l.Request) || !l.wantsRules(ctx, reply.Rules, verbs) {
		return ""
	}
	var told []string
	for _, r := range reply.Rules {
		result, err := l.call("browser_each", r.args())
		if err != nil {
			return strings.Join(told, "\n")
		}
		tally := session.ReplyOf(result).Text
		told = append(told, fmt.Sprintf("%s: %s", strings.ReplaceAll(r.Do, "_", " "), strings.ReplaceAll(tally, "\n", " ")))
	}
	l.finish(strings.Join(told, "\n"))
	return ""
}

// rulesSchema holds a rule's words to those that the request shares with the mailbox, or quotes.
func rulesSchema(request string, verbs []string, letters []letter) json.RawMessage {
	senders, subjects, texts := []string{""}, []string{""}, []string{""}
	quoted := sense.Quoted(request)
	for _, m := range letters {
		senders = append(senders, sense.CommonPhrase(sense.Unquoted(request), m.sender))
		subjects = append(subjects, sense.CommonPhrase(sense.Unquoted(request), m.subject))
	}
	for _, part := range quoted {
		inSender := slices.ContainsFunc(letters, func(m letter) bool { return sense.Holds(m.sender, part) })
		inSubject := slices.ContainsFunc(letters, func(m letter) bool { return sense.Holds(m.subject, part) })
		if inSender || !inSubject {
			senders = append(senders, part)
		}
		if inSubject || !inSender {
			subjects = append(subjects, part)
		}
	}
	oneOf := func(values []string) string {
		listed, _ := json.Marshal(slices.Compact(slices.Sorted(slices.Values(values)))) // texts always encode
		return `{"type":"string","enum":` + string(listed) + `}`
	}
	text := oneOf(texts)
	if slices.Contains(verbs, "reply") || slices.Contains(verbs, "move") {
		text = `{"type":"string"}`
	}
	// It is written out because the order of the fields is the order in which the model thinks.
	return json.RawMessage(fmt.Sprintf(`{"type":"array","minItems":1,"maxItems":%d,"items":{"type":"object","additionalProperties":false,`+
		`"required":["do","sender","subject","state","kind","text"],"properties":{"do":%s,"sender":%s,"subject":%s,"state":%s,"kind":{"type":"string"},"text":%s}}}`,
		2*len(verbs), oneOf(verbs), oneOf(senders), oneOf(subjects), oneOf(statesOf(request)), text))
}

var stateWords = map[string]*regexp.Regexp{
	"unread":  regexp.MustCompile(`(?i)\bunread\b|未读`),
	"read":    regexp.MustCompile(`(?i)\b(all|the|every|already|have|my) read\b|^read\b|已读的?邮件|读过`),
	"starred": regexp.MustCompile(`(?i)\b(starred|flagged)\b|[星旗]标的?邮件`),
}

func statesOf(request string) []string {
	states := []string{"any"}
	for state, words := range stateWords {
		if words.MatchString(request) {
			states = append(states, state)
		}
	}
	return states
}

// sound is false for rules that do other things than a request asks, leave out something that it
// quotes or names, invent a text, or would delete, move or answer every message.
func sound(rules []rule, verbs, senders []string, request string) bool {
	var used, done, states []string
	for _, r := range rules {
		used, done, states = append(used, r.Sender, r.Subject, r.Text, r.Kind), append(done, r.Do), append(states, r.State)
		hasText := r.Do == "reply" || r.Do == "move"
		if !slices.Contains(verbs, r.Do) || hasText && !sense.Holds(request, r.Text) || r.where()+r.Kind == "" && (hasText || r.Do == "delete") {
			return false
		}
	}
	if stateWords["unread"].MatchString(request) && !slices.Contains(states, "unread") && !slices.Contains(done, "mark_unread") && !slices.Contains(done, "mark_read") {
		return false
	}
	if bySubject.MatchString(sense.Unquoted(request)) && !slices.ContainsFunc(rules, func(r rule) bool { return r.Subject+r.Kind != "" }) {
		return false
	}
	named := slices.Concat(sense.Quoted(request), senders)
	for _, match := range fromWhom.FindAllStringSubmatch(sense.Unquoted(request), -1) {
		named = append(named, match[1])
	}
	return len(rules) > 0 && !slices.ContainsFunc(named, func(part string) bool { return !sense.Holds(strings.Join(used, "\n"), part) })
}

var (
	fromWhom    = regexp.MustCompile(`\b(?:from|by) (\p{Lu}[\w@.-]*\w)`)
	beforeName  = regexp.MustCompile(`(?i)(\b(from|by)( the)? |来自|发件人.{0,4})$`)
	afterName   = regexp.MustCompile(`^('s\b|’s\b| ?(发来|发的|的))`)
	bySubject   = regexp.MustCompile(`(?i)\b(subject|titled?)\b|标题|主题`)
	conjunction = regexp.MustCompile(`(?i)\b(and|or|also)\b|[,;，；、和或及与]`)
)

// sendersIn lists the senders of a mailbox that a request names as such, in any script and with no quotation marks.
func sendersIn(request string, letters []letter) (named []string) {
	request = sense.Unquoted(request)
	for _, m := range letters {
		phrase := sense.CommonPhrase(request, m.sender)
		if at := sense.Index(request, phrase); at != nil && (beforeName.MatchString(request[:at[0]]) || afterName.MatchString(request[at[1]:])) {
			named = append(named, request[at[0]:at[1]])
		}
	}
	named = slices.Compact(slices.Sorted(slices.Values(named)))
	// Another sender may share a part of the name.
	return slices.DeleteFunc(slices.Clone(named), func(part string) bool {
		return slices.ContainsFunc(named, func(whole string) bool { return whole != part && strings.Contains(whole, part) })
	})
}

// args are those of browser_each, less the empty ones, which a saved workflow would keep.
func (r rule) args() args {
	given := func(all args) args {
		maps.DeleteFunc(all, func(_ string, value any) bool { return value == "" })
		return all
	}
	return given(args{"where": r.where(), "question": r.Kind, "steps": []args{given(args{"do": r.Do, "text": r.Text})}})
}

func (r rule) where() string {
	var parts []string
	if r.Sender != "" {
		parts = append(parts, "sender contains "+strconv.Quote(r.Sender))
	}
	if r.Subject != "" {
		parts = append(parts, "subject contains "+strconv.Quote(r.Subject))
	}
	if state := map[string]string{"unread": "unread", "read": "not unread", "starred": "starred"}[r.State]; state != "" {
		parts = append(parts, state)
	}
	return strings.Join(parts, " and ")
}
