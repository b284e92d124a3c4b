package workflow

import (
	"net/url"
	"regexp"
	"strings"
)

// Landing escapes a value for the place in a text that follows what has been written so far.
type Landing func(before string, value any) string

func asText(_ string, value any) string { return Text(value) }

var braces = regexp.MustCompile(`\{\{+`)

// inTemplate is for a text that is filled in again for each row of a list. The value then comes out as it went in.
func inTemplate(_ string, value any) string { return strings.ReplaceAll(Text(value), "{", `{{"{"}}`) }

// besideSecret is for a text in which the tool looks for {{secret.NAME}}, which a value must not spell.
func besideSecret(before string, value any) string {
	last := before[max(0, len(before)-1):] // a brace there and one here would be a pair too
	return braces.ReplaceAllStringFunc(last+Text(value), func(run string) string { return run[:1] + strings.Repeat(" {", len(run)-1) })[len(last):]
}

func inAddress(before string, value any) string {
	switch text := Text(value); {
	case before == "": // the address itself, or its start
		return text
	case strings.Contains(before, "?"):
		return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
	default:
		return url.PathEscape(text)
	}
}

var stringLiteral = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|'(?:[^'\\\\]|\\\\.)*'|`[^`]*`")

// inCode makes a value a literal of a rule or a script, or a part of the one that it stands in.
func inCode(before string, value any) string {
	if !strings.ContainsAny(stringLiteral.ReplaceAllString(before, ""), "\"'`") {
		return Inline(value)
	}
	quoted := Inline(Text(value))
	return strings.NewReplacer(`\\`, `\\`, `\"`, `\u0022`, "'", `\u0027`, "`", `\u0060`, "$", `\u0024`).Replace(quoted[1 : len(quoted)-1])
}

var notInFileName = regexp.MustCompile(`[\\/:*?"<>|{}\x00-\x1f]|^\.+`)

// landings are by the name of the argument.
var landings = map[string]Landing{
	"url": inAddress, "urls": inAddress, "where": inCode, "function": inCode, "steps": inTemplate,
	"regex":    func(_ string, value any) string { return regexp.QuoteMeta(Text(value)) },
	"filename": func(_ string, value any) string { return notInFileName.ReplaceAllString(Text(value), "_") },
}
