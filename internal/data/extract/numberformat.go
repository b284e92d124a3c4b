//go:build !js

package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/nfp"
	iso "golang.org/x/text/currency"
)

// numberKind is what a number format makes of a cell's number.
type numberKind int

const (
	// amount is a quantity, which its format only rounds, groups, scales or gives a unit.
	amount numberKind = iota
	percentage
	// padded is a fraction with leading zeros, as 03.50.
	padded
	// code is a name, of which the format's zeros and signs are a part, as INV-0042.
	code
	// marked is a number with a text beside it that may be a unit or part of a name, as 42A or No. 42.
	marked
	// label is a word that stands for a number, as Yes for 1.
	label
	calendarDay
	// clock is a time of day, or a length of time.
	clock
)

// numberFormat is a cell's format, as in ECMA-376 part 1, 18.8.31. Its zero value is General.
type numberFormat struct {
	// sections are for numbers, which choose one by their sign or by its condition.
	sections []*section
	// text is for a cell that holds text. It may be nil.
	text *section
}

// section is one of the parts of a format that semicolons divide.
type section struct {
	kind numberKind
	// tokens are those that show something. All fixed text is a literal.
	tokens []nfp.Token
	// operator and operand are its condition, if it has one.
	operator string
	operand  float64
	// zeros and decimals count the digits that are always shown before and after the point.
	zeros, decimals int
	// unit is an amount's currency or measure, or the text of a marked number.
	unit string
}

// builtInFormat is the format that a workbook names by a number alone, or one of the same kind. Those that are not
// here are plain amounts. The numbers from 27 to 36, and from 50, are those of East Asia and Thailand.
func builtInFormat(id int) string {
	known := map[int]string{
		2: "0.00", 9: "0%", 10: "0.00%", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "hh:mm", 21: "hh:mm:ss",
		32: "hh:mm", 33: "hh:mm:ss", 34: "hh:mm", 35: "hh:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0",
		55: "hh:mm", 56: "hh:mm:ss", 67: "0%", 68: "0.00%", 75: "hh:mm", 76: "hh:mm:ss", 78: "mm:ss", 79: "[h]:mm:ss",
		80: "mm:ss.0",
	}
	isDate := 14 <= id && id <= 22 || 27 <= id && id <= 36 || 50 <= id && id <= 58 || 71 <= id && id <= 81
	if known[id] == "" && isDate {
		return "yyyy-mm-dd"
	}
	return known[id]
}

const (
	// maxFormat is the longest format that a spreadsheet takes, in bytes.
	maxFormat = 4 * 255
	// quotedSemicolon stands in for one that is text, at which the parser would divide sections.
	quotedSemicolon = "\ue000"
)

var quotedText = regexp.MustCompile(`"[^"]*"|\\.`)

func parseNumberFormat(text string) *numberFormat {
	format := &numberFormat{}
	if len(text) > maxFormat {
		return format
	}
	text = quotedText.ReplaceAllStringFunc(text, strings.NewReplacer(";", quotedSemicolon).Replace)
	parser := nfp.NumberFormatParser()
	for _, parsed := range parser.Parse(strings.ReplaceAll(text, "G/通用格式", "General")) {
		if s := newSection(parsed.Items); parsed.Type == nfp.TokenSectionText {
			format.text = s
		} else {
			format.sections = append(format.sections, s)
		}
	}
	// Beside figures, a dash or a word is only another way to show zero, and "Cr" another way to show a sign.
	hasFigures := slices.ContainsFunc(format.sections, func(s *section) bool { return s.kind != label && s.tokens != nil })
	for _, s := range format.sections {
		if s.unit = format.sections[0].unit; s.kind == label && hasFigures && s.operator != "=" {
			s.kind = amount
		}
	}
	if only := format.sections; len(only) == 1 && only[0].kind == amount && only[0].fill("") == "+" {
		only[0].kind = marked // with no section for a minus, the plus is a telephone number's
	}
	return format
}

var generalSection = &section{}

// section returns the one that shows a number.
func (f *numberFormat) section(number float64) *section {
	switch {
	case len(f.sections) == 0:
		return generalSection
	case slices.ContainsFunc(f.sections, func(s *section) bool { return s.operator != "" }):
		if i := slices.IndexFunc(f.sections, func(s *section) bool { return s.takes(number) }); i >= 0 {
			return f.sections[i]
		}
		return generalSection
	case number < 0 && len(f.sections) > 1:
		return f.sections[1]
	case number == 0 && len(f.sections) > 2:
		return f.sections[2]
	}
	return f.sections[0]
}

// takes is true if a number meets the section's condition, or it has none.
func (s *section) takes(number float64) bool {
	relation := string("<=>"[1+cmp.Compare(number, s.operand)])
	return s.operator == "" || strings.Contains(s.operator, relation)
}

func isDigits(token nfp.Token) bool {
	switch token.TType {
	case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder:
		return true
	}
	return token.TType == nfp.TokenTypeGeneral
}

func (s *section) has(types ...string) bool {
	return slices.ContainsFunc(s.tokens, func(token nfp.Token) bool { return slices.Contains(types, token.TType) })
}

func newSection(tokens []nfp.Token) *section {
	s := &section{}
	isPoint := func(token nfp.Token) bool { return token.TType == nfp.TokenTypeDecimalPoint }
	points := len(slices.DeleteFunc(slices.Clone(tokens), func(token nfp.Token) bool { return !isPoint(token) }))
	// A time has digits only for the fraction of its seconds. Beside other digits, the m of "0 m" is no month.
	first := slices.IndexFunc(tokens, isDigits)
	isNumber := first == 0 || first > 0 && !isPoint(tokens[first-1])
	for _, token := range tokens {
		switch token.TType {
		case nfp.TokenTypeCondition:
			s.operator = partOf(token, nfp.TokenTypeOperator)
			s.operand, _ = strconv.ParseFloat(partOf(token, nfp.TokenTypeOperand), 64)
			continue
		case nfp.TokenTypeColor, nfp.TokenTypeAlignment, nfp.TokenTypeRepeatsChar, nfp.TokenTypeSwitchArgument,
			nfp.TokenTypeUnknown:
			continue
		case nfp.TokenTypeCurrencyLanguage:
			s.unit = cmp.Or(s.unit, partOf(token, nfp.TokenSubTypeCurrencyString))
			token = nfp.Token{TType: nfp.TokenTypeLiteral, TValue: partOf(token, nfp.TokenSubTypeCurrencyString)}
		}
		if token.TType == nfp.TokenTypeDateTimes && isNumber || isPoint(token) && points > 1 {
			token.TType = nfp.TokenTypeLiteral
		}
		token.TValue = strings.ReplaceAll(token.TValue, quotedSemicolon, ";")
		s.tokens = append(s.tokens, token)
	}
	s.classify()
	return s
}

func partOf(token nfp.Token, kind string) string {
	for _, part := range token.Parts {
		if part.Token.TType == kind {
			return part.Token.TValue
		}
	}
	return ""
}

// classify sets the section's kind.
func (s *section) classify() {
	switch {
	case slices.ContainsFunc(s.tokens, isOfDate):
		s.kind = calendarDay
	case s.has(nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes):
		if s.kind = clock; s.clockUnits() == "m" && !s.has(nfp.TokenTypeElapsedDateTimes) {
			s.kind = calendarDay // with no hours or seconds beside it, m is a month
		}
	case s.has(nfp.TokenTypeExponential, nfp.TokenTypeFraction):
		s.kind = amount
	case slices.ContainsFunc(s.tokens, isDigits):
		s.classifyDigits(s.layout())
	case strings.ContainsFunc(s.fill(""), isLetterOrSymbol):
		s.kind = label
	}
}

func isLetterOrSymbol(r rune) bool { return unicode.IsLetter(r) || unicode.Is(unicode.So, r) }

// isOfDate is true for the code of a year, an era, a day or a weekday.
func isOfDate(token nfp.Token) bool {
	text := strings.ToLower(token.TValue)
	return token.TType == nfp.TokenTypeDateTimes && text != "" && strings.Trim(text, "yebgrda") == ""
}

// layout is a section's digits, and the fixed text before, among and after them.
type layout struct {
	prefix, inner, suffix string
	// whole is the placeholders before the point.
	whole               string
	hasPoint, isGrouped bool
	// isScaled is true if it shows thousands or millions.
	isScaled bool
}

func (s *section) layout() (l layout) {
	hasDigits := false
	for _, token := range s.tokens {
		switch {
		case isDigits(token):
			hasDigits, l.inner, l.suffix = true, l.inner+l.suffix, ""
			l.isGrouped, l.isScaled = l.isGrouped || l.isScaled, false
			if l.hasPoint {
				s.decimals += strings.Count(token.TValue, "0")
			} else {
				l.whole += token.TValue
			}
		case token.TType == nfp.TokenTypeDecimalPoint:
			l.hasPoint = true
		case token.TType == nfp.TokenTypeThousandsSeparator:
			l.isScaled = true
		case hasDigits:
			l.suffix += token.TValue
		default:
			l.prefix += token.TValue
		}
	}
	s.zeros = strings.Count(l.whole, "0")
	// Some formats spell their groups out, as # ##0.00 or the Indian ##\,##\,##0.
	if l.inner != "" && strings.Trim(l.inner, " \u00a0\u202f,.'’") == "" && strings.HasSuffix(l.whole, "##0") {
		l.inner, l.isGrouped = "", true
	}
	return l
}

func (s *section) classifyDigits(l layout) {
	const signs = " \u00a0()+-−▲▼△▽↑↓"
	prefix, suffix := strings.Trim(l.prefix, signs), strings.Trim(l.suffix, signs)
	// A unit follows its number directly or after a space. The end of a code is joined on, as in 42-A or 42/2030.
	hasEnding := suffix != "" && strings.ContainsAny(l.suffix[:1], "-_/.#@")
	switch {
	case s.has(nfp.TokenTypePercent):
		s.kind = percentage
	case l.isScaled:
		s.kind = amount
	case suffix == "%":
		s.kind = code
	case l.isGrouped || s.unit != "" || (isCurrency(prefix) || isCurrency(suffix)) && (l.hasPoint || s.zeros < 2):
		s.unit = cmp.Or(s.unit, prefix, suffix)
	case l.inner != "" || hasEnding || s.zeros > 1 && !l.hasPoint:
		s.kind = code
	case prefix != "" || suffix != "" && !l.hasPoint && strings.HasPrefix(l.suffix, suffix):
		s.kind, s.unit = marked, cmp.Or(prefix, suffix)
	case s.zeros > 1 && suffix == "":
		s.kind = padded
	default:
		s.unit = suffix
	}
}

func isCurrency(text string) bool {
	_, unknown := iso.ParseISO(text)
	hasSign := strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	return unknown == nil || hasSign || currencyCodes[text] != ""
}

// fill is the section's fixed text, with a text in the place of each @.
func (s *section) fill(text string) string {
	var out strings.Builder
	for _, token := range s.tokens {
		switch token.TType {
		case nfp.TokenTypeLiteral:
			out.WriteString(token.TValue)
		case nfp.TokenTypeTextPlaceHolder:
			out.WriteString(text)
		}
	}
	return out.String()
}

// spell writes a number's digits, such as 42 or 1.5, into the section's places. Unlike a spreadsheet, it drops none.
func (s *section) spell(digits string) string {
	whole, fraction, _ := strings.Cut(digits, ".")
	if s.zeros > 0 {
		whole = strings.TrimLeft(whole, "0")
	}
	if fraction += strings.Repeat("0", max(0, s.decimals-len(fraction))); fraction != "" {
		fraction = "." + fraction
	}
	point := slices.IndexFunc(s.tokens, func(token nfp.Token) bool { return token.TType == nfp.TokenTypeDecimalPoint })
	if point < 0 {
		point = len(s.tokens)
	}
	first, text := slices.IndexFunc(s.tokens, isDigits), ""
	for i, token := range slices.Backward(s.tokens) {
		switch {
		case token.TType == nfp.TokenTypeLiteral:
			text = token.TValue + text
		case isDigits(token) && (i < point || i == first):
			taken := whole[max(0, len(whole)-len(token.TValue)):]
			if i == first {
				taken = whole
			}
			whole = whole[:len(whole)-len(taken)]
			if token.TType == nfp.TokenTypeZeroPlaceHolder && i < point {
				taken = strings.Repeat("0", max(0, len(token.TValue)-len(taken))) + taken
			}
			text, fraction = taken+fraction+text, ""
		}
	}
	return text
}
